"""When each tint is due, and what is noted of it."""

import subprocess
import sys

import pytest

from gazekey.auth.tints import SHORTEST_SECONDS, WAITS, Tints, TintSent, TintShown
from gazekey.common.stimulus import DisplayKind

DRAWN = 20


@pytest.fixture
def tints():
    tints = Tints(lambda chances, kind: DRAWN, DisplayKind.WAYLAND)
    tints.advance(0.0)
    return tints


def test_a_tint_that_left_late_is_held_as_long_and_keeps_its_secret_wait(tints):
    tints.hear(TintSent(0, 0.1))
    assert tints.due == pytest.approx(0.1 + SHORTEST_SECONDS + WAITS[DRAWN])
    tints.advance(tints.due)
    assert [change.wait for change in tints.changes] == pytest.approx([WAITS[-1], WAITS[DRAWN]])


def test_a_late_note_on_an_earlier_tint_does_not_move_the_next(tints):
    tints.advance(tints.due)
    due = tints.due
    tints.hear(TintSent(0, 0.05))
    assert (tints.due, tints.changes[0].sent) == (due, 0.05)


def test_a_tint_without_a_report_is_taken_to_lag_as_the_others(tints):
    tints.advance(tints.due)
    assert not tints.are_timed
    tints.hear(TintShown(0, 0.03))
    assert (tints.are_timed, tints.lags().tolist()) == (True, [0.03, 0.03])


def test_the_first_report_loads_no_module():
    """On a busy machine, a pause of that length breaks the face track."""
    code = """
import sys
from gazekey.auth.tints import DisplayKind, Tints, TintShown
tints = Tints(lambda chances, kind: 0, DisplayKind.WAYLAND)
tints.advance(0.0)
loaded = set(sys.modules)
tints.hear(TintShown(0, 0.03))
print(tints.usual_lag, sorted(set(sys.modules) - loaded))
"""
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "0.03 []\n"
