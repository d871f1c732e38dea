from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.continuous.made_up import reading
from gazekey.common.errors import BadInputError
from gazekey.recordings.cuts import cut, join, splice, thin

WHOLE = reading(seconds=2, pupil=True)


@given(st.floats(-1, 3))
def test_cutting_and_joining_loses_nothing(at):
    again = join(cut(WHOLE, -np.inf, at), cut(WHOLE, at, np.inf))
    assert all(
        np.array_equal(getattr(again, name), getattr(WHOLE, name)) for name in ("time", "gaze", "pupil")
    )


def test_a_splice_runs_on_and_marks_a_lacking_column_missing():
    both = splice([reading(seconds=2), WHOLE])
    assert np.diff(both.time).min() > 0
    assert list(np.isnan(both.pupil[[499, 500], 0])) == [True, False]
    assert both.pupil_in_mm


@pytest.mark.parametrize("other", [reading(seconds=1, eyes=2), replace(WHOLE, pupil_in_mm=False)])
def test_refuses_to_join_unlike_trackers(other):
    with pytest.raises(BadInputError, match="cannot be joined"):
        join(WHOLE, other)


def test_thinning_keeps_the_path():
    slow = thin(WHOLE, 50)
    assert slow.gaze == pytest.approx(WHOLE.gaze[::5])
    assert slow.pupil == pytest.approx(WHOLE.pupil[::5])
