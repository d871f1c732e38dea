"""What was drawn and shown in a recorded attempt. Its video is an answer to that, and to nothing else."""

import bisect
import itertools
import math
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from gazekey.auth.challenge.freshness import DrawKind
from gazekey.auth.look import Look
from gazekey.capture.attempt_file import Shown, as_shown
from gazekey.common.stimulus import Hint

SHAKE: Shown = ["hint", "SHAKE"]  # asked for the turn until version 0.4

# Version 0.3 kept its draws by their number of choices, and not what it showed. These were its rules.
OLD_KINDS = {
    "77": DrawKind.DOT,
    "8": DrawKind.FACE_DELAY,
    "300": DrawKind.TINT_WAIT,
    "16": DrawKind.FACE_WAIT,
}
OLD_DOTS = [(x, y) for y in np.linspace(-1, 1, 7).tolist() for x in np.linspace(-1, 1, 11).tolist()]
OLD_MOST_DOTS = 15
OLD_TINTS = ((235, 120, 255), (60, 215, 60))
OLD_WINDOW, OLD_OVERLAP, OLD_FASTEST_PACE = 0.15, 0.2, 0.4  # seconds
OLD_SHORTEST_TINT, OLD_TINT_STEP = 0.2, 0.002  # seconds


@dataclass(frozen=True)
class Script:
    began: int | None  # the read that ended the wait for a face
    shown: Mapping[int, list[Shown]]  # by the read after which it was sent
    draws: Mapping[str, Sequence[tuple[int, int]]]  # by kind: each choice, and how many there were
    tint_times: Mapping[int, list[Shown]] = field(default_factory=dict)  # by the read after which it came

    @property
    def agreed(self) -> int:
        """The first read after the user's key. From version 0.5 on, a tint follows it at once."""
        tinted = (number for number, shown in self.shown.items() if any(each[0] == "tint" for each in shown))
        return min([*tinted, *([] if self.began is None else [self.began])], default=0)

    @property
    def turn(self) -> int | None:
        """The read after which the turn of the head was asked for."""
        asking = (number for number, shown in self.shown.items() for each in shown if _asks_for_turn(each))
        return next(asking, None)

    def first_read_of(self, hint: Hint) -> float:
        return min(
            (number for number, shown in self.shown.items() if as_shown(hint) in shown), default=math.inf
        )


def script_of(facts: Mapping[str, Any], look: Look | None) -> Script:
    """`look` is the one that set the pace. Only a file of version 0.3 needs it."""
    if "shown" not in facts and look:
        return _old_script(facts, look.timing.opens)
    draws = {
        kind: list(zip(map(int, drawn), map(int, facts["choices"][kind]), strict=True))
        for kind, drawn in facts["draws"].items()
    }
    began = None if facts["began"] is None else int(facts["began"])
    return Script(began, _by_read(facts["shown"]), draws, _by_read(facts.get("tint_times", ())))


def _asks_for_turn(shown: Shown) -> bool:
    return shown == SHAKE or (shown[0] == "guide" and shown[1] != 0)


def _by_read(rows: Sequence[Sequence[Any]]) -> dict[int, list[Shown]]:
    shown = defaultdict(list)
    for number, *stimulus in rows:
        shown[int(number)].append(stimulus)
    return dict(shown)


def _old_script(facts: Mapping[str, Any], opens: float) -> Script:
    draws = {
        OLD_KINDS.get(choices, choices): [(int(each), int(choices)) for each in drawn]
        for choices, drawn in facts["draws"].items()
    }
    reads = facts["reads"]
    # Once it had a face, the engine went on at once, without waiting for a frame.
    first = next((n for n in range(1, len(reads)) if reads[n - 1][1] and not reads[n][1]), None)
    if first is None or not draws:
        return Script(None, {}, draws)
    latest = list(itertools.accumulate((time for time, _ in reads), max))  # a frame may predate a deadline
    dots, waits = ([each for each, _ in draws.get(kind, [])] for kind in (DrawKind.DOT, DrawKind.TINT_WAIT))
    rows = [*_old_dots(latest, first, dots, opens), *_old_tints(latest, first, waits)]
    return Script(first - 1, _by_read(rows), draws)


def _old_dots(times: Sequence[float], number: int, dots: Sequence[int], opens: float) -> Iterator[list[Any]]:
    closes, jumps = opens + OLD_WINDOW, []
    for dot in dots:
        if number < len(times):
            yield [number, "dot", *OLD_DOTS[dot]]
            jumps.append(times[number])
            number = bisect.bisect_left(times, times[number] + max(OLD_FASTEST_PACE, closes - OLD_OVERLAP))
    if len(jumps) > 1:
        # A window closed only after the next dot was up, if there was one to come.
        turn = bisect.bisect_left(times, jumps[-1 if len(jumps) == OLD_MOST_DOTS else -2] + closes)
        if turn < len(times) - 1:
            yield from ([turn, "dot", 0, 0], [turn, *SHAKE])


def _old_tints(times: Sequence[float], number: int, waits: Sequence[int]) -> Iterator[list[Any]]:
    for wait, tint in zip(waits, itertools.cycle(OLD_TINTS)):
        if number < len(times):
            yield [number, "tint", *tint]
            number = bisect.bisect_left(times, times[number] + OLD_SHORTEST_TINT + wait * OLD_TINT_STEP)
