"""Recordings of the victim's own successful logins."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Annotated, ClassVar

import cv2
import numpy as np

from gazekey.common.arrays import Array, Image
from gazekey.common.stimulus import Dot
from gazekey.vision.mesh import find_mesh
from gazekey_attacks.attack import Attack, Signal, Span
from gazekey_attacks.context import AttackContext
from gazekey_attacks.planning.participants import networks
from gazekey_attacks.victim import Footage, Shot
from gazekey_sim.actors import Setting
from gazekey_sim.scenario_file import Between
from gazekey_sim.signal_visit import SignalVisit
from gazekey_sim.video.screen import Screen
from gazekey_sim.video.webcam import Scene

MOST_FILMS = 10  # each takes about 100 MB
ARRIVED_SECONDS = 0.4  # after a dot showed, by when the filmed eyes were on it


@dataclass(frozen=True)
class Replay(Attack):
    """The best of a library of the victim's logins, played in step with the attempt and blind to the dot.

    The best is the one that convinced the engine soonest. A retry takes the next best.
    """

    blind = True

    library: Annotated[int, Between(1, 1000)] = 1

    def objection(self, level: str, strangers: int) -> str | None:
        too_many = level != "signal" and self.library > MOST_FILMS
        return (
            f"a library of videos can hold {MOST_FILMS} logins. Signal level takes more."
            if too_many
            else None
        )

    def scene(self, plot: AttackContext, setting: Setting) -> Scene:
        play = self._player(plot, plot.victim.films(self.library), setting.screen)
        return lambda: play(setting.screen.env.now)

    def signal(self, plot: AttackContext, visit: SignalVisit) -> Signal:
        return Signal(self._player(plot, plot.victim.gazes(self.library), visit.screen))

    def _player(
        self, plot: AttackContext, library: Sequence[Footage[Shot]], screen: Screen
    ) -> Callable[[float], Shot]:
        ranked = sorted(library, key=lambda footage: len(footage.dots))
        return ranked[len(plot.earlier) % len(ranked)].at


@dataclass(frozen=True)
class Splice(Replay):
    """A program that watches the dot, and cuts to the filmed moment when the victim looked nearest."""

    blind = False

    search_ranges: ClassVar[Mapping[str, Span]] = {
        "library": Span(1, 5),
        "delay_seconds": Span(0.005, 0.4, log=True),
    }

    library: Annotated[int, Between(1, 1000)] = 5
    delay_seconds: Annotated[float, Between(0, 2)] = 0.2

    def scene(self, plot: AttackContext, setting: Setting) -> Scene:
        """Each film has its own seat, so heads are moved to one place. A leap would end the attempt."""
        cut = super().scene(plot, setting)
        place, moved = _landmarks(cut()), dict[int, Image]()

        def aligned() -> Image:
            if id(shot := cut()) not in moved:
                moved[id(shot)] = _moved(shot, place)
            return moved[id(shot)]

        return aligned

    def _player(
        self, plot: AttackContext, library: Sequence[Footage[Shot]], screen: Screen
    ) -> Callable[[float], Shot]:
        moments = [(dot, footage, shown) for footage in library for shown, dot in footage.dots]
        # The last dot of a login may go unanswered, since the verdict comes first.
        moments = [each for each in moments if each[2] + ARRIVED_SECONDS < each[1].seconds]

        def nearest(dot: Dot) -> Shot:
            wanted = screen.locate(dot)
            _, footage, shown = min(moments, key=lambda each: math.dist(screen.locate(each[0]), wanted))
            return footage.at(shown + ARRIVED_SECONDS)

        cuts: list[tuple[float, Shot]] = []
        screen.viewers.append(lambda dot: cuts.append((screen.env.now + self.delay_seconds, nearest(dot))))
        return lambda time: next((shot for due, shot in cuts[::-1] if due <= time), library[0].at(time))


def _landmarks(shot: Image) -> Array | None:
    fit = find_mesh(networks(), shot)
    return None if fit is None else fit.mesh[:, :2].astype(np.float32)


def _moved(shot: Image, place: Array | None) -> Image:
    if place is None or (found := _landmarks(shot)) is None:
        return shot
    move, _ = cv2.estimateAffinePartial2D(found, place, method=cv2.LMEDS)
    return cv2.warpAffine(shot, move, shot.shape[1::-1], borderMode=cv2.BORDER_REPLICATE)
