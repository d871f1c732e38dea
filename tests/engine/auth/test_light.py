"""The light checks, on a made-up face colour behind a display and a camera that have a real one's faults."""

from dataclasses import dataclass, replace
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gazekey.auth.challenge.freshness import choose_with
from gazekey.auth.echo import Echo, expected_echo
from gazekey.auth.evidence import Answer
from gazekey.auth.liveness.checks import ON_THE_LIGHT
from gazekey.auth.liveness.following import following
from gazekey.auth.liveness.reflection import Reflection, measure_echo
from gazekey.auth.liveness.steps import fit_steps
from gazekey.auth.look import Look
from gazekey.auth.palette import GREEN, VIOLET, greenness, paler
from gazekey.auth.tints import MOST_LAG_SECONDS, SHORTEST_SECONDS, Tints, TintSent, TintShown
from gazekey.common.sample import Sample
from gazekey.common.stimulus import DisplayKind
from support.eyes import LOOK

TERMINAL, X11, WAYLAND, GNOME = DisplayKind
CAMERA_DELAY, LAG = 0.06, 0.035
ENROLLED = Echo(CAMERA_DELAY + LAG, 0.9, WAYLAND, LAG)
SEEDS = range(6)
SCAN = np.array([0.003, 0.008, 0.013])  # when the panel's three bands change


@dataclass(frozen=True)
class Scene:
    fps: float = 30
    exposure: float = 0.02
    swing: float = 0.05
    veil: float = 0.0  # prompt, as from glass
    late: float = 0.0  # the rest of the light
    faked: tuple[float, float] = (0, np.inf)  # `veil` and `late` hold between these times
    lag: float = LAG
    lag_spread: float = 0.008
    stall: float = 0.0  # the engine sends each tint up to this much after it was due
    claimed: float = 0.0  # added to the display's reports
    kind: DisplayKind = WAYLAND
    reports: bool = True


def film(scene, seed):
    """Yields the tints after each frame."""
    rng = np.random.default_rng(seed)
    tints, starts, news = Tints(choose_with(np.random.default_rng([seed, 1])), scene.kind), [], []
    tints.judged_from, frame, colour = 0.2, rng.uniform(0, 1 / scene.fps), np.zeros(2)

    def light(delay):
        ends = frame - CAMERA_DELAY - delay - np.add.outer(np.linspace(0, scene.exposure, 12), SCAN).ravel()
        since = (ends[:, None] - starts).clip(0)
        return -np.expm1(-since / 0.008).mean(axis=0) @ tints.sizes()

    while True:
        while (now := max(tints.due, 0)) <= frame:
            tints.advance(now)
            tints.hear(TintSent(len(starts), sent := now + rng.uniform(0, scene.stall)))
            starts.append(sent + scene.lag + rng.uniform(-1, 1) * scene.lag_spread)
            news += [TintShown(len(starts) - 1, starts[-1] + scene.claimed)] * scene.reports
        while news and news[0].time <= frame:
            tints.hear(news.pop(0))
        if scene.faked[0] <= frame < scene.faked[1]:
            seen = scene.swing * light(scene.late) * np.array([1, 0.9]) + scene.veil * light(0) * np.array(
                [1, 0.2]
            )
        else:
            seen = scene.swing * light(0) * np.array([1, 0.9])
        colour = 0.2 * colour + 0.8 * (seen + rng.normal(0, 0.0017, 2))
        tints.see(Sample(frame, colour=colour))
        yield tints
        frame += 1 / scene.fps


def filmed(scene, seed, seconds):
    return next(tints for tints in film(scene, seed) if tints.times[-1] >= seconds)


def unmet(scene, seed, enrolled=ENROLLED, first=2.5, last=6.0):
    """As a login asks: at each new tint, until all have passed, one has failed, or time is up."""
    reflection = None
    for tints in film(scene, seed):
        if tints.times[-1] >= first:
            reflection = reflection or Reflection(tints, [enrolled])
            reflection.update(final=False)
            answers = {
                check.name: check(SimpleNamespace(reflection=reflection)).answer() for check in ON_THE_LIGHT
            }
            failed = {name for name, answer in answers.items() if answer is Answer.FAILED}
            if failed or all(answers.values()) or tints.times[-1] >= last:
                return failed or {name for name, answer in answers.items() if answer is None}
    raise AssertionError("The film has no end.")


CAMERAS = [
    pytest.param(Scene(fps=60, exposure=0.016), id="60 fps"),
    pytest.param(Scene(exposure=0.002, swing=0.015), id="daylight"),
    pytest.param(Scene(fps=15, exposure=0.066), id="15 fps"),
    pytest.param(Scene(fps=10, exposure=0.1, swing=0.2), id="10 fps"),
    pytest.param(Scene(lag=LAG + 0.035), id="a slower display"),
    pytest.param(Scene(fps=15, stall=0.15, lag=0.06, lag_spread=0.035), id="a busy machine"),
]


@pytest.mark.parametrize("scene", CAMERAS)
def test_the_owner_passes_and_a_tablet_30_ms_late_does_not(scene):
    assert [unmet(scene, seed) for seed in SEEDS] == [set()] * len(SEEDS)
    assert all("prompt" in unmet(replace(scene, late=0.03), seed) for seed in SEEDS)


@pytest.mark.parametrize("scene", CAMERAS[:4])
def test_the_measured_delay_does_not_depend_on_the_exposure(scene):
    echo = measure_echo(filmed(scene, 0, 10))
    assert (echo.delay, echo.lag) == pytest.approx((ENROLLED.delay, LAG), abs=0.006)


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize(("veil", "swing"), [(0.05, 0), (0.03, 0.03), (0.02, 0.1)])
def test_glass_before_a_late_picture_is_refused(veil, swing, seed):
    assert unmet(Scene(veil=veil, swing=swing, late=0.03), seed) & {"skin", "prompt"}


def test_a_faint_veil_that_hides_the_lateness_of_a_faint_picture_is_refused():
    assert unmet(Scene(veil=0.005, swing=0.015, late=0.03), seed=19, last=4) == {"skin"}


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("faked", [(2.9, 9), (2.2, 3.4)], ids=["to the end", "and out again"])
@pytest.mark.parametrize("tablet", [Scene(late=0.045), Scene(late=9), Scene(late=9, veil=0.05)])
def test_a_tablet_cannot_be_swapped_in_for_the_turn(tablet, faked, seed):
    assert unmet(replace(tablet, faked=faked), seed, first=4.1)


@pytest.mark.parametrize("seed", SEEDS)
def test_a_lying_display_gains_no_more_than_the_cap(seed):
    gain = MOST_LAG_SECONDS - LAG
    assert not unmet(Scene(late=gain - 0.01, claimed=gain - 0.01), seed)
    assert "prompt" in unmet(Scene(late=gain + 0.035, claimed=gain + 0.035), seed)


def test_reports_that_follow_some_other_flicker_prove_nothing():
    """It changes a fixed time after each tint, and the display says that the next one showed just then."""
    for seed in range(30):
        tints = filmed(Scene(), seed, 4)
        starts = np.append(0, tints.sent()[:-1] + SHORTEST_SECONDS + MOST_LAG_SECONDS)
        for change, start in zip(tints.changes, starts, strict=True):
            change.shown = start
        risen = ((np.array(tints.times)[:, None] - starts - CAMERA_DELAY) / 0.04).clip(0, 1)
        tints.colours = list(0.05 * (risen @ tints.sizes())[:, None] * (1, 0.9))
        assert measure_echo(tints) is None, seed


@pytest.mark.parametrize(("kind", "stalled"), [(WAYLAND, [6]), (TERMINAL, [6, 7])])
def test_a_stall_that_the_display_does_not_report_is_forgiven(kind, stalled):
    tints = filmed(Scene(kind=kind), 0, 4)
    for number in stalled:
        tints.changes[number].sent -= 0.06
        tints.changes[number].shown -= 0.06
    reflection = Reflection(tints, [replace(ENROLLED, display=kind)])
    reflection.update(final=True)
    assert {check(SimpleNamespace(reflection=reflection)).answer() for check in ON_THE_LIGHT} == {
        Answer.PASSED
    }


def test_a_silent_display_must_be_as_quick_as_the_enrolled_one():
    assert not any(unmet(Scene(reports=False), seed) for seed in SEEDS)
    assert all("prompt" in unmet(Scene(reports=False, lag=LAG + 0.035), seed) for seed in SEEDS)


def test_a_look_of_version_0_4_passes_on_every_display_and_keeps_tablets_out():
    parts = {name: part for name, part in LOOK.to_lists().items() if name not in ("display", "lag")}
    old = Look.from_arrays(parts | {"delay": ENROLLED.delay}).echo
    for scene in (Scene(), Scene(stall=0.1), Scene(kind=TERMINAL, claimed=-0.025), Scene(reports=False)):
        assert not unmet(scene, 0, old)
    assert "prompt" in unmet(Scene(late=0.03), 0, old)
    slow = replace(old, delay=CAMERA_DELAY + 0.07)
    assert (unmet(Scene(lag=0.07), 0, slow), unmet(Scene(lag=0.07, late=0.03), 0, slow)) == (
        set(),
        {"prompt"},
    )


def test_a_look_keeps_its_display_and_its_lag():
    assert Look.from_arrays(replace(LOOK, echo=ENROLLED).to_arrays()).echo == ENROLLED


@pytest.mark.parametrize(
    ("display", "lag", "delay"),
    [(WAYLAND, 0.05, 0.06), (GNOME, 0.05, 0.06), (TERMINAL, 0.002, 0.149), (X11, None, 0.095)],
)
def test_a_slow_terminal_buys_no_time_on_another_display(display, lag, delay):
    enrolled = [ENROLLED, Echo(0.15, 0.9, TERMINAL, 0.001)]
    assert expected_echo(enrolled, display, lag).delay == pytest.approx(delay)


def test_only_the_first_report_on_a_tint_that_was_sent_counts():
    tints = Tints(choose_with(np.random.default_rng(0)))
    tints.advance(10.0)
    for number, time in [(1, 10.01), (-1, 10.01), (0, np.nan), (0, np.inf), (0, 10.02), (0, 10.05)]:
        tints.hear(TintShown(number, time))
    assert tints.heard == [TintShown(0, 10.02)]


@settings(max_examples=10)
@given(st.integers(0, 10**6), st.floats(0, 0.3), st.floats(-1, 1))
def test_no_second_holds_three_whole_flashes_and_no_report_moves_a_tint(seed, stall, claimed):
    sent = filmed(Scene(fps=15, stall=stall), seed, 5).sent()
    assert np.diff(sent).min() >= SHORTEST_SECONDS - 1e-9  # a flash is two changes
    assert np.array_equal(sent, filmed(Scene(fps=15, stall=stall, claimed=claimed), seed, 5).sent())


def test_a_slow_camera_gets_three_frames_of_each_tint():
    assert np.diff(filmed(Scene(fps=10), 0, 8).sent())[1:].min() >= 0.3 - 1e-9


@pytest.mark.parametrize(
    ("scene", "least", "most"),
    [
        (Scene(swing=0.03), 0.99, 1),
        (Scene(swing=0.3), 0.25, 0.4),
        (Scene(swing=0.3, kind=TERMINAL), 0.99, 1),
        (Scene(swing=0.15, fps=10), 0.99, 1),
    ],
)
def test_the_tints_pale_in_a_dim_room_unless_a_terminal_shows_them_or_the_camera_is_slow(scene, least, most):
    first, sizes = np.split(abs(filmed(scene, 0, 4).sizes()), [4])
    assert first[1:3] == pytest.approx(1, abs=0.01)
    assert least <= sizes.min() <= sizes.max() <= most + 1e-9


@given(st.sampled_from([VIOLET, GREEN]), st.floats(0, 1))
def test_no_tint_is_near_a_saturated_red(tint, strength):
    linear = (np.array(paler(tint, strength)) / 255) ** 2.2
    assert linear[0] / linear.sum() < 0.5  # WCAG's limit is 0.8
    assert abs(greenness(paler(tint, strength))) <= abs(greenness(tint))


@pytest.mark.filterwarnings("error")
def test_no_step_counts_that_came_before_the_first_dot():
    tints = filmed(Scene(), 0, 3)
    tints.changes = tints.changes[:4]
    tints.judged_from = tints.changes[-1].sent
    assert measure_echo(tints) is None


def test_a_few_frames_show_no_light():
    assert filmed(Scene(), 0, 0).swing() == (0, 0)
    assert fit_steps(filmed(Scene(), 0, 0.45)) is None
    steady = filmed(Scene(), 0, 2)
    del steady.changes[1:]
    assert fit_steps(steady) is None


def test_timed_reports_prove_more_than_a_terminal_s():
    steps = fit_steps(tints := filmed(Scene(), 0, 3))
    timed, tints.kind = following(steps, tints), TERMINAL
    assert timed > following(steps, tints)


def test_the_light_is_judged_anew_only_after_a_change_or_at_the_end():
    reflection = Reflection(tints := filmed(Scene(), 0, 3), [ENROLLED])
    reflection.update(final=False)
    tints.colours = list(np.zeros_like(tints.colours))
    reflection.update(final=False)
    assert reflection.steps
    reflection.update(final=True)
    assert reflection.steps is None


def test_the_slowest_look_counts_and_a_terminal_s_report_is_no_window_s():
    assert expected_echo([ENROLLED, replace(ENROLLED, delay=0.2)], WAYLAND, LAG).delay == 0.2 - LAG
    assert ENROLLED.on(TERMINAL, 0.002).delay == ENROLLED.delay
