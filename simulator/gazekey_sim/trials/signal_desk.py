"""An owner's hours at signal level: the loop gets what `FaceWatch` measured on video, in a new order."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby, pairwise

import numpy as np

from gazekey.watch.actions import CheckFace, CheckLight
from gazekey.watch.light_check import SECONDS as LIGHT_SECONDS
from gazekey.watch.loop import TICK_SECONDS
from gazekey.watch.proofs import VEIL_OPACITIES
from gazekey.watch.results import FaceSeen, LightSeen, Result
from gazekey_sim.people.at_work import ACTIVITIES, Routine, Spell
from gazekey_sim.trials.desk import Desk

# The chance of a sign in one frame that is searched, in the stillest real clip.
REAL_EYES, REAL_RELIEF = 0.07, 0.09
SCRIPT = [
    each for name in ACTIVITIES if name != "screen" for each in (name, "screen")
]  # films the rare ones too


class Take:
    """One filmed spell."""

    def __init__(self, frames: Sequence[tuple[CheckFace, FaceSeen]], track_before: int | None) -> None:
        self.frames = [seen for _, seen in frames]
        tracks = [track_before, *(seen.track for seen in self.frames)]
        self.new_tracks = [one != other for one, other in pairwise(tracks)]
        self.distances = [
            seen.distance for asked, seen in frames if asked.identify and seen.track is not None
        ]
        self.eyes = [seen.eyes_moved for asked, seen in frames if asked.eyes]
        self.reliefs = [seen.has_relief for asked, seen in frames if asked.relief]


class Measured:
    """What the video showed: spells by activity, and for each of some sittings each veil's evidence."""

    def __init__(self) -> None:
        self.takes = defaultdict[str, list[Take]](list)
        self.veils: list[list[float | None]] = []

    def add(self, frames: Sequence[tuple[Spell, CheckFace, FaceSeen]]) -> None:
        track = None
        for (name, _), group in groupby(frames, lambda frame: frame[0][:2]):
            self.takes[name].append(take := Take([frame[1:] for frame in group], track))
            track = take.frames[-1].track

    def add_scripted(self, frames: Sequence[tuple[Spell, CheckFace, FaceSeen]]) -> None:
        """Of `SCRIPT`. A break on the way back to the screen is put down to the activity before."""
        (scripted := Measured()).add(frames)
        for name, back in zip(SCRIPT[::2], scripted.takes["screen"][1:], strict=False):
            self.takes[name].append(take := scripted.takes[name][0])
            take.frames[0] = replace(take.frames[0], broke=any(each.broke for each in back.frames))

    def merge(self, other: "Measured") -> None:
        self.veils += other.veils
        for name, takes in other.takes.items():
            self.takes[name] += takes

    def sign_chances(self, name: str) -> tuple[float, float]:
        """Of the eyes and of relief, in one frame: the video's or the real clip's, whichever is less."""
        takes = self.takes[name]
        eyes, reliefs = [x for take in takes for x in take.eyes], [x for take in takes for x in take.reliefs]
        return min(sum(eyes) / (len(eyes) + 1), REAL_EYES), min(
            sum(reliefs) / (len(reliefs) + 1), REAL_RELIEF
        )


class SignalWorker:
    """A `Sitter` for one sitting. Each spell has its own length, and plays a filmed one of its activity.

    A longer spell holds the last frame. The dot is a login on video.
    """

    def __init__(self, desk: Desk, measured: Measured) -> None:
        self._desk, self._measured, self._rng = desk, measured, desk.rng
        self._routine = Routine(desk.rng)
        self._veils = measured.veils[self._rng.integers(len(measured.veils))]
        self._chances = {name: measured.sign_chances(name) for name in list(measured.takes)}
        self._take, self._began, self._played, self._track = measured.takes["screen"][0], -1.0, -1, 0

    def use_camera(self, now: float, action: CheckFace | CheckLight) -> tuple[Result, float]:
        if isinstance(action, CheckFace):
            return self._frame(now, action), now
        track, ended = self._track, now + LIGHT_SECONDS
        stayed = all(self._frame(time, CheckFace()).track == track for time in np.arange(now, ended, 0.25))
        return LightSeen(self._veils[VEIL_OPACITIES.index(action.opacity)] if stayed else None), ended

    def hear_warning(self, now: float) -> None:
        self._routine.heed(now)

    def key_time(self, now: float, deadline: float) -> float:
        return self._routine.heed(now)

    def follow_dot(self, now: float) -> tuple[bool, float]:
        return self._desk.follow_dot(now, self._desk.owner)

    def _frame(self, now: float, action: CheckFace) -> FaceSeen:
        if (spell := self._routine.at(now)).start != self._began:
            takes = self._measured.takes[spell.name]
            self._take, self._began, self._played = takes[self._rng.integers(len(takes))], spell.start, -1
        take = self._take
        index = min(int((now - spell.start) / TICK_SECONDS), len(take.frames) - 1)
        fresh, self._played = slice(self._played + 1, index + 1), index
        self._track += any(take.new_tracks[fresh])
        seen, broke = take.frames[index], any(each.broke for each in take.frames[fresh])
        if seen.track is None:
            return replace(seen, broke=broke)
        eyes, relief = self._chances[spell.name]
        distances = take.distances if action.identify else None
        return FaceSeen(
            present=True,
            track=self._track,
            broke=broke,
            jumped=any(each.jumped for each in take.frames[fresh]),
            distance=distances[self._rng.integers(len(distances))] if distances else None,
            eyes_moved=action.eyes and self._rng.random() < eyes,
            has_relief=action.relief and self._rng.random() < relief,
        )
