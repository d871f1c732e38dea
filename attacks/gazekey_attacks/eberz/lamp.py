"""The paper's section 6: what a stranger gains by setting the light, against each method."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from gazekey.arrays import Array
from gazekey.continuous.default import load_method
from gazekey.continuous.eberz2019 import Eberz2019
from gazekey.continuous.method import Method
from gazekey.recordings.recording import Recording
from gazekey_attacks.attack import Attack
from gazekey_attacks.cast import Cast
from gazekey_attacks.kinds.light import Beam, Lamp
from gazekey_attacks.kinds.people import Impostor
from gazekey_attacks.plan import Eberz
from gazekey_attacks.plot import Plot
from gazekey_attacks.reports.gates import Verdict
from gazekey_attacks.reports.tables import Table
from gazekey_attacks.victim import Victim
from gazekey_sim.lighting import Schedule
from gazekey_sim.world import Stint

RAW, CORRECTED, DEFAULT = "Eberz et al., raw pupil", "Eberz et al., corrected", "default"
ATTACKS: dict[str, Attack] = {"no effort": Impostor(), "lamp": Lamp(), "beam": Beam()}
ENROLMENT_SECONDS, PROBE_SECONDS, WINDOW_SECONDS = 120.0, 40.0, 20.0
ROOM_SWING = 2.0  # the correction needs light that changes at enrolment
OWN_SITTINGS = 4
FALSE_REJECTS = 0.05
RESAMPLINGS = 2000
DAY = 0  # the paper compares sittings of one day


def measure(cast: Cast, people: int, size: Eberz, victim: int) -> dict[str, dict[str, float]]:
    """The share of strangers' windows that are accepted, by method and attack."""
    usual = float(cast.lighting.at_sensor(np.zeros(1))[0])
    swing = Schedule(((0, usual / ROOM_SWING), (ENROLMENT_SECONDS, usual * ROOM_SWING)), ramp=True)
    stint = Stint(cast.traits(victim), "reading", ENROLMENT_SECONDS)
    enrolment = cast.track([stint], victim, [0], replace(cast.lighting, room_lux=swing))
    own = [
        cast.track([Stint(cast.traits(victim, DAY, sitting), "reading", PROBE_SECONDS)], victim, [sitting])
        for sitting in range(1, OWN_SITTINGS + 1)
    ]
    strangers = [(victim + step) % people for step in range(1, min(size.attackers + 1, people))]
    probes = {
        name: [attack.eyes(_plot(cast, victim, stranger), PROBE_SECONDS) for stranger in strangers]
        for name, attack in ATTACKS.items()
    }
    unlit = replace(enrolment, ambient_lux=None, screen_brightness=None)
    methods: dict[str, tuple[Method[Any], Recording]] = {
        RAW: (Eberz2019(), unlit),
        CORRECTED: (Eberz2019(), enrolment),
        DEFAULT: (load_method(), enrolment),
    }
    shares = {}
    for label, (method, training) in methods.items():
        profile = method.enrol(training)
        threshold = np.nanquantile(_scores(method, profile, own), FALSE_REJECTS)
        shares[label] = {
            name: float(np.mean(_scores(method, profile, each) >= threshold)) for name, each in probes.items()
        }
    return shares


def findings(victims: Sequence[Mapping[str, Mapping[str, float]]]) -> tuple[Table, list[Verdict]]:
    draws = np.random.default_rng(0).integers(len(victims), size=(RESAMPLINGS, len(victims)))
    rows, least_gain, told = [], {}, {}
    for method in (RAW, CORRECTED, DEFAULT):
        shares = {name: 100 * np.array([each[method][name] for each in victims]) for name in ATTACKS}
        row = [method, *(f"{each.mean():.1f}%" for each in shares.values())]
        for name in ("lamp", "beam"):
            gain = shares[name] - shares["no effort"]
            low, high = np.quantile(gain[draws].mean(axis=1), [0.025, 0.975])
            least_gain[method, name] = float(low)
            told[method, name] = f"{gain.mean():+.1f} points ({low:+.1f} to {high:+.1f})"
            row.append(told[method, name])
        rows.append(row)
    table = Table(
        title="Light stimulation: strangers' windows that are accepted",
        note=f"Reading, in windows of {WINDOW_SECONDS:g} s. Each victim's threshold refuses "
        f"{FALSE_REJECTS:.0%} of their own. Intervals resample the {len(victims)} victims.",
        header=["Method", "No effort", "Lamp", "Beam", "The lamp's gain", "The beam's gain"],
        rows=rows,
    )
    return table, [
        Verdict(
            name="A lamp gains against uncorrected pupils",
            passed=least_gain[RAW, "lamp"] > 0,
            wanted="an interval above 0",
            found=told[RAW, "lamp"],
        ),
        Verdict(
            name="A lamp gains nothing against the default",
            passed=least_gain[DEFAULT, "lamp"] <= 0,
            wanted="an interval that reaches 0",
            found=told[DEFAULT, "lamp"],
        ),
    ]


def _plot(cast: Cast, victim: int, stranger: int) -> Plot:
    """Every attack on a pair has the same chance, so they differ in nothing but the light."""
    rng = np.random.default_rng([cast.number(victim), stranger])
    return Plot(cast, Victim(cast, victim, None), stranger, {}, DAY, "reading", rng)


def _scores(method: Method[Any], profile: Any, recordings: Sequence[Recording]) -> Array:
    ends = np.arange(WINDOW_SECONDS, PROBE_SECONDS)
    return np.concatenate([method.score([profile], each, ends, WINDOW_SECONDS)[0] for each in recordings])
