"""The latest short windows taken together, which tell people apart far better than each alone."""

import numpy as np

from gazekey.continuous.observation import Summary, unit
from gazekey.continuous.traits import summarise

FULL_WEIGHT = 15.0  # about ten seconds of reading


class Pool:
    def __init__(self) -> None:
        self._windows: list[Summary] = []

    def add(self, window: Summary) -> Summary:
        """Takes one window, and returns the pool as one. It counts no saccades until it is full."""
        if window.weight[0] > 0:
            self._windows.append(window)
        saccades, weight, shape, traits = stacked(self._windows or [window])
        since = weight[::-1].cumsum()[::-1]
        first = max(0, int((since >= FULL_WEIGHT).sum()) - 1)
        del self._windows[:first]
        return Summary(
            saccades[first:].sum(keepdims=True) * (since[first] >= FULL_WEIGHT),
            since[[first]],
            unit(weight[first:] @ shape[first:])[None],
            summarise(traits[first:])[None],
        )


def stacked(summaries: list[Summary]) -> Summary:
    return Summary(*map(np.concatenate, zip(*summaries, strict=True)))
