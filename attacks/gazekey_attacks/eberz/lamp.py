"""The paper's section 6: what a stranger gains by setting the light, against each method."""

import itertools
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from gazekey.common.arrays import Array
from gazekey.continuous.default import load_method
from gazekey.continuous.eberz2019 import Eberz2019
from gazekey.continuous.method import Method
from gazekey.recordings.recording import Recording
from gazekey_attacks.attack import Attack
from gazekey_attacks.context import AttackContext
from gazekey_attacks.kinds.light import Beam, Lamp
from gazekey_attacks.kinds.people import Impostor
from gazekey_attacks.planning.participants import Participants
from gazekey_attacks.planning.plan import Eberz
from gazekey_attacks.reports.gates import Verdict
from gazekey_attacks.reports.tables import Table
from gazekey_attacks.victim import Victim
from gazekey_eval.measures.eer import eer
from gazekey_sim.lighting import Schedule
from gazekey_sim.world import Stint

RAW, CORRECTED, DEFAULT = "Eberz et al., raw pupil", "Eberz et al., corrected", "default"
ATTACKS: dict[str, Attack] = {"no effort": Impostor(), "lamp": Lamp(), "beam": Beam()}
ENROLMENT_SECONDS, PROBE_SECONDS, WINDOW_SECONDS = 120.0, 40.0, 20.0
ROOM_SWING = 2.0  # the correction needs light that changes at enrolment
EYES = (1, 2)  # the attack was first shown on a system that tracked one; the paper added the second
OWN_SITTINGS = 4
RESAMPLINGS = 2000
DAY = 0  # the paper compares sittings of one day


def measure(cast: Participants, people: int, size: Eberz, victim: int) -> dict[str, dict[str, float]]:
    """One victim's EER, by method and attack."""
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
    rates = {}
    for (label, (method, training)), eyes in itertools.product(methods.items(), EYES):
        profile = method.enrol(_with_eyes(training, eyes))
        genuine = _scores(method, profile, own, eyes)
        rates[f"{label}/{eyes}"] = {
            name: eer(genuine, _scores(method, profile, each, eyes)) for name, each in probes.items()
        }
    return rates


def findings(victims: Sequence[Mapping[str, Mapping[str, float]]]) -> tuple[Table, list[Verdict]]:
    draws = np.random.default_rng(0).integers(len(victims), size=(RESAMPLINGS, len(victims)))
    rows, gates = [], []
    for method, eyes in itertools.product((RAW, CORRECTED, DEFAULT), EYES):
        rates = {
            name: 100 * np.array([each[f"{method}/{eyes}"][name] for each in victims]) for name in ATTACKS
        }
        (gains, lamp), (_, beam) = (
            _gain(rates[name] - rates["no effort"], draws) for name in ("lamp", "beam")
        )
        rows.append([method, str(eyes), *(f"{each.mean():.1f}%" for each in rates.values()), lamp, beam])
        if (method, eyes) == (RAW, 1):
            name = "A lamp gains against uncorrected pupils, 1 eye"
            gates.append(Verdict(name=name, passed=gains, wanted="an interval above 0", found=lamp))
        if method == DEFAULT:
            name = f"A lamp gains nothing against the default, {eyes} eye" + "s" * (eyes - 1)
            gates.append(
                Verdict(name=name, passed=not gains, wanted="an interval that reaches 0", found=lamp)
            )
    table = Table(
        title="Light stimulation: EER per user",
        note=f"Reading, in windows of {WINDOW_SECONDS:g} s. The owner's come from other sittings of the day. "
        f"Intervals resample the {len(victims)} victims.",
        header=["Method", "Eyes", "No effort", "Lamp", "Beam", "The lamp's gain", "The beam's gain"],
        rows=rows,
    )
    return table, gates


def _gain(by_victim: Array, draws: Array) -> tuple[bool, str]:
    """Whether it is surely above zero, and its description."""
    low, high = np.quantile(by_victim[draws].mean(axis=1), [0.025, 0.975])
    return bool(low > 0), f"{by_victim.mean():+.1f} points ({low:+.1f} to {high:+.1f})"


def _plot(cast: Participants, victim: int, stranger: int) -> AttackContext:
    """Every attack on a pair has the same chance, so they differ in nothing but the light."""
    rng = np.random.default_rng([cast.number(victim), stranger])
    return AttackContext(cast, Victim(cast, victim, None), stranger, {}, DAY, "reading", rng)


def _scores(method: Method[Any], profile: Any, recordings: Sequence[Recording], eyes: int) -> Array:
    ends = np.arange(WINDOW_SECONDS, PROBE_SECONDS)
    scores = (method.score([profile], _with_eyes(each, eyes), ends, WINDOW_SECONDS)[0] for each in recordings)
    return np.concatenate([*scores])


def _with_eyes(recording: Recording, eyes: int) -> Recording:
    pupil = None if recording.pupil is None else recording.pupil[:, :eyes]
    return replace(recording, gaze=recording.gaze[:, :eyes], pupil=pupil)
