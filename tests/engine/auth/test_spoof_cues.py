"""The whole login, on made-up samples. Each subject differs from the owner in one physical fact."""

from dataclasses import dataclass, replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gazekey.auth.challenge.dots import NOT_RECOGNISED, RECOGNISED
from gazekey.auth.challenge.freshness import choose_with
from gazekey.auth.liveness.reflection import Echo
from gazekey.auth.login import OUTDATED, UNMET, Cue, Login
from gazekey.auth.tints import GREEN, VIOLET, Tints
from gazekey.common.outcome import Status
from gazekey.common.sample import CUES, Need, Relief, Sample
from gazekey.common.stimulus import Dot, Hint, Tint
from support.eyes import AREA, DISTANCE, LOOK, face_at, follower

DELAY, DEPTH_MM = 0.08, 3.0
NEW_LOOK = replace(LOOK, echo=Echo(DELAY, 0.95), eye_depth_mm=DEPTH_MM)


@dataclass(frozen=True)
class Subject:
    delay: float = DELAY
    lit: float = 0.05  # by the screen, as skin is
    veil: float = 0.0  # by the screen, promptly, as glass is
    colourless: bool = False
    turn_deg: float = 14.0
    nose: float = 0.75
    depth_mm: float = DEPTH_MM
    turned_face: float = 0.0  # its distance from the owner's


def log_in(subject, seed=0, *, look=NEW_LOOK, fps=30, cues=False, seen=None):
    """`seen` stands in for the times of the tints that the subject's colour follows."""
    rng = np.random.default_rng(seed)
    login = Login([look], AREA, choose=choose_with(np.random.default_rng([seed, 1])), cues=cues)
    events, dots, tints, asked, frame = [], [], [], np.inf, 0.0

    def greenness(now, delay):
        return sum(
            (-1) ** (n + 1) * np.clip((now - sent - delay) / 0.02, 0, 1)
            for n, sent in enumerate(seen or tints)
        )

    while login.outcome is None:
        now = min(frame, login.due)
        if now == frame:
            frame, need = frame + 1 / fps, login.needs(now)
            turn = subject.turn_deg * np.sin(3 * max(now - asked - look.timing.opens - 0.15 - 0.75 * cues, 0))
            colour = subject.lit * greenness(now, subject.delay) + subject.veil * greenness(
                now, DELAY
            ) * np.array([1, 0.2])
            gazing = Need.GAZE in need
            sample = Sample(
                now,
                1,
                DISTANCE,
                np.array([turn, 0]),
                cues=np.pad(follower(now, dots), (0, CUES - 2)) if gazing else None,
                embedding=face_at(subject.turned_face * (abs(turn) > 1)) if Need.FACE in need else None,
                colour=colour + rng.normal(0, 0.002, 2)
                if Need.COLOUR in need and not subject.colourless
                else None,
                iris_mm=subject.depth_mm * np.radians(turn) + rng.normal(0, 0.1) if gazing else None,
                relief=Relief(turn, subject.nose * turn) if gazing and Need.RELIEF in need else None,
            )
            login.see(sample)
        for event in login.advance(now):
            events.append(event)
            dots += [(now, event)] * isinstance(event, Dot)
            tints += [now + rng.uniform(-0.008, 0.008)] * isinstance(event, Tint)
            asked = now if event is Hint.SHAKE else asked
    return login.outcome, events


@settings(max_examples=20)
@given(st.integers(0, 10**6), st.sampled_from([25, 30, 60]), st.sampled_from([DELAY, DELAY - 0.04]))
def test_the_owner_passes_also_on_a_faster_display(seed, fps, delay):
    outcome, events = log_in(Subject(delay=delay), seed, fps=fps)
    assert (outcome.status, outcome.message) == (Status.MATCH, RECOGNISED)
    assert {Hint.SHAKE, VIOLET, GREEN} <= set(events)


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize(
    ("subject", "cue"),
    [
        pytest.param(Subject(lit=0), Cue.LIGHT, id="sunlight, or a plain tablet"),
        pytest.param(Subject(colourless=True), Cue.LIGHT, id="colour filtered away"),
        pytest.param(Subject(delay=DELAY + 0.04), Cue.PROMPT, id="a relit tablet"),
        pytest.param(Subject(lit=0, veil=0.05), Cue.SKIN, id="a glossy tablet"),
        pytest.param(Subject(delay=DELAY + 0.04, lit=0.02, veil=0.05), Cue.SKIN, id="both"),
        pytest.param(Subject(turn_deg=2), Cue.RELIEF, id="a flat print"),
        pytest.param(Subject(nose=0.3, turn_deg=25), Cue.RELIEF, id="a bent print"),
        pytest.param(Subject(turned_face=1.1), Cue.RELIEF, id="a look-alike for the shake"),
        pytest.param(Subject(depth_mm=DEPTH_MM + 4.5), Cue.EYES, id="a mask"),
        pytest.param(Subject(depth_mm=DEPTH_MM - 10), Cue.EYES, id="painted eyes"),
    ],
)
def test_each_cue_alone_refuses_and_says_why(subject, cue, seed):
    outcome, _ = log_in(subject, seed)
    assert (outcome.status, outcome.message) == (Status.NO_MATCH, UNMET[cue])


def test_a_stranger_cannot_do_the_shake():
    assert log_in(Subject(turned_face=1.3))[0].message == NOT_RECOGNISED


@settings(max_examples=20)
@given(st.integers(0, 10**6))
def test_the_light_of_another_login_is_refused(seed):
    assert log_in(Subject(), seed, seen=tint_times(seed + 1, 10))[0].status is Status.NO_MATCH


def tint_times(seed, seconds):
    tints, now = Tints(choose_with(np.random.default_rng(seed))), 0.0
    while now < seconds:
        tints.advance(now)
        now = tints.due
    return tints.shown


@given(st.integers(0, 10**6))
def test_no_second_holds_three_whole_flashes(seed):
    times = np.array(tint_times(seed, 30))
    assert (times[5:] - times[:-5]).min() >= 1 - 1e-9  # a flash is two changes


@pytest.mark.parametrize("tint", [VIOLET, GREEN])
def test_no_tint_is_near_a_saturated_red(tint):
    linear = (np.array(tint) / 255) ** 2.2
    assert linear[0] / linear.sum() < 0.5  # WCAG's limit is 0.8


def test_a_look_from_before_the_cues_still_logs_in_and_asks_for_a_new_one():
    outcome, _ = log_in(Subject(), look=LOOK)
    assert (outcome.status, outcome.message) == (Status.MATCH, OUTDATED)


@pytest.mark.parametrize("subject", [Subject(lit=0), Subject(lit=0, veil=0.05), Subject(nose=0)])
def test_such_a_look_gets_the_cues_that_need_no_enrolment(subject):
    assert log_in(subject, look=LOOK)[0].status is Status.NO_MATCH


def test_a_colourless_camera_serves_a_look_that_it_enrolled():
    assert log_in(Subject(colourless=True), look=replace(NEW_LOOK, echo=None))[0].status is Status.MATCH


def test_text_cues_show_no_tint_and_keep_the_shake():
    outcome, events = log_in(Subject(lit=0), cues=True)
    assert outcome.status is Status.MATCH
    assert not any(isinstance(event, Tint) for event in events)
    assert log_in(Subject(nose=0), cues=True)[0].message == UNMET[Cue.RELIEF]
