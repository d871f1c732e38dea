"""Real recordings, spliced and fed second by second to the watcher's own TakeoverDetector."""

import copy
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from gazekey.continuous.default import DefaultMethod
from gazekey.continuous.takeover import TakeoverDetector
from gazekey.recordings.cuts import cut, first_seconds, splice
from gazekey.recordings.recording import Recording

OWNER_S = 15  # the owner works this long before the stranger sits down
STRANGERS = 10  # for each owner
STRANGER_FROM_S = 5  # into the stranger's recording, past the start of the task


@dataclass
class Splices:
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
        for owner in sorted(enrolments.keys() & later.keys()):
            detector = TakeoverDetector(method, method.enrol(enrolments[owner]))
            alone = _seamless(later[owner])
            self.needless.append(_challenges(detector, alone))
            self.hours.append((alone.time[-1] - alone.time[0]) / 3600)
            detector.reset()
            before = first_seconds(alone, OWNER_S)
            _challenges(detector, before)
            others = sorted(later.keys() - {owner}, key=lambda person: (person < owner, person))
            for stranger in others[:STRANGERS]:
                other = later[stranger][0]
                both = _seamless([before, cut(other, other.time[0] + STRANGER_FROM_S, np.inf)])
                self.delays.append(
                    _delay(copy.copy(detector), cut(both, both.time[len(before.time)], np.inf))
                )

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
            "owners": len(hours),
            "hours": float(hours.sum()),
            "needless_challenges": int(needless.sum()),
            "needless_per_hour": float(needless.sum() / hours.sum()),
            "needless_per_hour_interval": [float(low), float(high)],
        }
        return facts, [
            f"{len(self.delays):,} takeovers: median {median:g} s, 90% within {ninth:g} s, "
            f"{facts['never_doubted']} never doubted.",
            f"{len(hours)} owners: {needless.sum()} needless challenges in {hours.sum():.2f} h, "
            f"{facts['needless_per_hour']:.1f} an hour ({low:.1f}-{high:.1f})",
        ]


def seconds_of(recording: Recording) -> Iterator[Recording]:
    for start in np.arange(recording.time[0], recording.time[-1]):
        yield cut(recording, start, start + 1)


def _seamless(parts: Sequence[Recording]) -> Recording:
    return splice(parts, pause=1 / parts[0].rate_hz)


def _challenges(detector: TakeoverDetector, recording: Recording) -> int:
    """Each is taken as passed. The profile does not adapt, which would make the next one rarer."""
    count = 0
    for chunk in seconds_of(recording):
        if detector.feed(chunk):
            count += 1
            detector.reset()
    return count


def _delay(detector: TakeoverDetector, recording: Recording) -> float:
    return next(
        (second for second, chunk in enumerate(seconds_of(recording), 1) if detector.feed(chunk)), np.inf
    )
