import numpy as np
import pytest

from gazekey.common.stimulus import NO_VEIL
from gazekey.watch.light_check import GREEN, PULSES, LightCheck
from gazekey.watch.proofs import LIGHT_EVIDENCE

TIMES = np.arange(0, 5, 1 / 15)


def run(pulse, colour_of, rng):
    """`colour_of` gets the frame's number, and how green the screen was 0.2 s before."""
    check, screen, veils = LightCheck(0.5, lambda count: pulse), [0, 0, 0], []
    for number, time in enumerate(TIMES):
        for veil in check.see(time, colour_of(number, screen[-3]) + rng.normal(0, 0.003, 2), np.zeros(2)):
            veils.append((time, veil))
        last = veils[-1][1] if veils else NO_VEIL
        screen.append(0 if last == NO_VEIL else 1 if last[:3] == GREEN else -1)
        if check.is_done:
            return check.evidence(), veils
    pytest.fail("it never ended")


def evidences(colour_of, step=25):
    return np.array(
        [run(pulse, colour_of, np.random.default_rng(0))[0] for pulse in range(0, len(PULSES), step)]
    )


def test_skin_answers():
    assert np.median(evidences(lambda number, green: 0.03 * green * np.ones(2))) > LIGHT_EVIDENCE


@pytest.mark.parametrize("leak", [0, 0.3])
def test_glass_that_mirrors_the_screen_does_not(leak):
    assert evidences(lambda number, green: 0.1 * green * np.array([1, leak])).max() < 10


def test_a_recording_of_an_answer_scores_one_on_average_over_all_pulses():
    filmed = []
    run(
        123,
        lambda number, green: filmed.append(0.03 * green * np.ones(2)) or filmed[-1],
        np.random.default_rng(0),
    )
    found = evidences(lambda number, green: filmed[number], step=1)
    assert found.mean() <= 1 + 1e-9
    assert 0 < (found >= LIGHT_EVIDENCE).mean() <= 1 / LIGHT_EVIDENCE


def test_a_camera_without_colour_gives_no_evidence():
    check = LightCheck(0.5, lambda count: 0)
    for time in TIMES:
        check.see(time, None, np.zeros(2))
    assert check.evidence() == 0


@pytest.mark.parametrize("pulse", [0, len(PULSES) - 1])
def test_a_pulse_is_three_changes_within_a_second_and_a_half_and_no_red(pulse):
    times, veils = zip(
        *run(pulse, lambda number, green: np.zeros(2), np.random.default_rng(0))[1], strict=True
    )
    assert (len(veils), veils[-1]) == (3, NO_VEIL)
    assert min(np.diff(times)) > 0.19
    assert times[-1] - times[0] < 1.5
    assert all(veil.red / sum(veil[:3]) < 0.8 for veil in veils[:2])
