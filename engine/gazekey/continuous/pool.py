"""The latest short windows taken together, which tell people apart far better than each alone."""

from gazekey.continuous.observation import Summary, pooled

FULL_WEIGHT = 15.0  # about ten seconds of reading
MOST_WINDOWS = 120


class Pool:
    def __init__(self) -> None:
        self._windows: list[Summary] = []
        self._weights: list[float] = []

    def add(self, window: Summary) -> Summary:
        """Takes one window, and returns the pool as one. It counts no saccades until it is full."""
        if window.saccades[0]:
            self._windows.append(window)
            self._weights.append(float(window.weight[0]))
        while sum(self._weights[1:]) >= FULL_WEIGHT or len(self._weights) > MOST_WINDOWS:
            del self._windows[0], self._weights[0]
        if sum(self._weights) >= FULL_WEIGHT or len(self._weights) == MOST_WINDOWS:
            return pooled(self._windows)
        return window._replace(saccades=0 * window.saccades)
