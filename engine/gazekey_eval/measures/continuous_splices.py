"""Real recordings, spliced and fed second by second to the watcher's own EyeWatch."""

import copy
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from gazekey.continuous.default import DefaultMethod
from gazekey.continuous.stream import Second, Stream
from gazekey.recordings.cuts import cut
from gazekey.recordings.recording import Recording
from gazekey.watch.actions import ReadEyes
from gazekey.watch.eyes import EyeWatch
from gazekey.watch.loop import PASSWORD_SECONDS

OWNER_S = 15  # the owner works this long before the stranger sits down
STRANGERS = 10  # for each owner
STRANGER_FROM_S = 5  # into the stranger's recording, past the start of the task
IN_TIME_S = 60 - PASSWORD_SECONDS  # a later doubt leaves the stranger in after a minute


@dataclass
class Splices:
    with_breaks: bool = False  # the eyes are lost between any two recordings
    delays: list[float] = field(default_factory=list)  # seconds to doubt; infinite if it never came
    needless: list[int] = field(default_factory=list)  # challenges, for each owner
    hours: list[float] = field(default_factory=list)  # for each owner

    def add(
        self,
        method: DefaultMethod,
        enrolments: Mapping[str, Recording],
        later: Mapping[str, Sequence[Recording]],
    ) -> None:
        """Each owner's later recordings run on as one; the next people in order take over from the first."""
        seconds = {person: self._seconds(method, parts) for person, parts in later.items()}
        for owner in sorted(enrolments.keys() & later.keys()):
            watch = EyeWatch(method, method.enrol(enrolments[owner]), lambda learned: None)
            alone = [second for part in seconds[owner] for second in part]
            before = copy.deepcopy(watch, {id(method): method})
            self.needless.append(_challenges(watch, alone))
            self.hours.append(sum(np.ptp(part.time) for part in later[owner]) / 3600)
            _challenges(before, alone[:OWNER_S])
            others = sorted(later.keys() - {owner}, key=lambda person: (person < owner, person))
            for stranger in others[:STRANGERS]:
                visit = self._after(alone[:OWNER_S][-1], seconds[stranger][0][STRANGER_FROM_S:])
                self.delays.append(_delay(copy.deepcopy(before, {id(method): method}), visit))

    def _seconds(self, method: DefaultMethod, parts: Sequence[Recording]) -> list[list[Second]]:
        """Each recording is observed once, in one piece, and put on the clock of the one before."""
        found: list[list[Second]] = []
        for part in parts:
            seconds = Stream(method).feed(part)
            found.append(self._after(found[-1][-1], seconds) if found else seconds)
        return found

    def _after(self, last: Second, seconds: Sequence[Second]) -> list[Second]:
        shift = last.end + seconds[0].length - seconds[0].end
        moved = [
            each._replace(end=each.end + shift, saccade_times=each.saccade_times + shift) for each in seconds
        ]
        return [moved[0]._replace(after_break=self.with_breaks), *moved[1:]]

    def summary(self) -> tuple[dict[str, Any], list[str]]:
        """The figures for a program, and as lines for a person. A delay of None is never."""
        median, ninth = np.quantile(self.delays, [0.5, 0.9], method="higher").tolist()
        needless, hours = np.array(self.needless), np.array(self.hours)
        owners = np.random.default_rng(0).integers(len(hours), size=(1000, len(hours)))
        low, high = np.quantile(needless[owners].sum(axis=1) / hours[owners].sum(axis=1), [0.025, 0.975])
        facts = {
            "takeovers": len(self.delays),
            "median_seconds": median if np.isfinite(median) else None,
            "p90_seconds": ninth if np.isfinite(ninth) else None,
            "never_doubted": int(np.isinf(self.delays).sum()),
            "still_in_after_60_s": int(np.sum(np.array(self.delays) > IN_TIME_S)),
            "owners": len(hours),
            "hours": float(hours.sum()),
            "needless_challenges": int(needless.sum()),
            "needless_per_hour": float(needless.sum() / hours.sum()),
            "needless_per_hour_interval": [float(low), float(high)],
        }
        return facts, [
            f"{len(self.delays):,} takeovers: median {median:g} s, 90% within {ninth:g} s, "
            f"{facts['never_doubted']} never doubted, {facts['still_in_after_60_s']} in after 60 s.",
            f"{len(hours)} owners: {needless.sum()} needless challenges in {hours.sum():.2f} h, "
            f"{facts['needless_per_hour']:.1f} an hour ({low:.1f}-{high:.1f})",
        ]


def seconds_of(recording: Recording) -> Iterator[Recording]:
    for start in np.arange(recording.time[0], recording.time[-1]):
        yield cut(recording, start, start + 1)


def _challenges(watch: EyeWatch, seconds: Sequence[Second]) -> int:
    """Each is answered at once with the password."""
    count = 0
    for second in seconds:
        watch.see(second)
        if watch.suspect:
            count += 1
            watch.restart(ReadEyes(restart=True, adapt=True))
    return count


def _delay(watch: EyeWatch, seconds: Sequence[Second]) -> float:
    for second in seconds:
        watch.see(second)
        if watch.suspect:
            return round(second.end - seconds[0].end + seconds[0].length)
    return np.inf
