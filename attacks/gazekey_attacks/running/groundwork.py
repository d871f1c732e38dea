"""What is done once for all cases: each victim enrols, and each face is measured on rendered video."""

import functools
import math
from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

import numpy as np

from gazekey.auth.look import Look
from gazekey.common.arrays import Array
from gazekey.common.errors import GazekeyError
from gazekey.common.sample import Need
from gazekey.vision.observer import Observer
from gazekey_attacks.planning.participants import Participants, networks
from gazekey_attacks.planning.plan import Campaign, Case
from gazekey_attacks.reports.counts import Counts, Rate
from gazekey_attacks.running.folder import Job, Pieces
from gazekey_attacks.victim import POSING, as_themselves, enrol_on_video
from gazekey_sim.video.webcam import FPS

VICTIMS_SITTINGS, STRANGERS_SITTINGS = 8, 1
FRAMES, POSING_FPS = 3, 2.5  # one frame for each dot of a short attempt
STRANGERS_AT_ONCE = 25
MOST_FACELESS_SITTINGS = 10


class Groundwork:
    def __init__(self, campaign: Campaign, pieces: Pieces) -> None:
        self._campaign, self._pieces = campaign, pieces
        self._people = range(campaign.people)
        everybody = campaign.people + campaign.strangers
        self._strangers = [
            range(first, min(first + STRANGERS_AT_ONCE, everybody))
            for first in range(campaign.people, everybody, STRANGERS_AT_ONCE)
        ]

    def jobs(self, *, looks: bool, faces: bool) -> Iterator[Job]:
        cast = self._campaign.cast
        for person in self._people if looks or faces else ():
            yield f"victim-{person}", partial(_prepare_victim, cast, person)
        for group in self._strangers if faces else ():
            yield f"strangers-{group.start}", partial(_measure_strangers, cast, group)

    def enrolments(self, cases: Sequence[Case]) -> Iterator[Job]:
        """Under each lasting condition, for all the cases that have it."""
        for case in {case.attack.condition: case for case in cases if case.enrols_anew}.values():
            cast = self._campaign.as_met_by(case).cast
            for person in self._people:
                yield _enrolment_name(case, person), partial(_enrol, cast, person)

    def is_ready_for(self, case: Case) -> bool:
        enrolled = all(self._pieces.has(name) for name, _ in self.enrolments([case]))
        return enrolled and self.is_done(looks=case.needs_look, faces=case.needs_faces)

    def look(self, case: Case, victim: int) -> Look | None:
        """None if the case needs none, or if the victim could not enrol under its condition."""
        if not case.enrols_anew:
            return self.looks[victim] if case.needs_look else None
        parts = self._pieces.load(_enrolment_name(case, victim))
        return Look.from_arrays(parts) if parts else None

    def is_done(self, *, looks: bool, faces: bool) -> bool:
        return all(self._pieces.has(name) for name, _ in self.jobs(looks=looks, faces=faces))

    @functools.cached_property
    def looks(self) -> dict[int, Look]:
        """Of those who could enrol."""
        saved = {person: self._pieces.load(f"victim-{person}")["look"] for person in self._people}
        if not any(saved.values()):
            raise GazekeyError("Nobody could enrol on video.")
        return {person: Look.from_arrays(parts) for person, parts in saved.items() if parts}

    def faces(self, victim: int) -> dict[int, Array]:
        return {victim: np.array(self._pieces.load(f"victim-{victim}")["faces"], np.float32)} | self._others

    def failure_to_enrol(self) -> Rate | None:
        counts = Counts()
        for person in self._people if self.is_done(looks=True, faces=False) else ():
            counts.add((person, None), person not in self.looks)
        return counts.rate()

    @functools.cached_property
    def _others(self) -> dict[int, Array]:
        return {
            person: np.array(faces, np.float32)
            for group in self._strangers
            for person, faces in zip(group, self._pieces.load(f"strangers-{group.start}"), strict=True)
        }


def _enrolment_name(case: Case, person: int) -> str:
    return f"enrolled-{case.attack.condition}-{person}"


def _enrol(cast: Participants, person: int) -> dict[str, Any] | None:
    look = enrol_on_video(cast, person)
    return look.to_lists() if look else None


def _prepare_victim(cast: Participants, person: int) -> dict[str, Any]:
    if (look := _enrol(cast, person)) is None:
        return {"look": None}
    return {"look": look, "faces": _measure_face(cast, person, VICTIMS_SITTINGS)}


def _measure_strangers(cast: Participants, people: range) -> list[Any]:
    return [_measure_face(cast, person, STRANGERS_SITTINGS) for person in people]


def _measure_face(cast: Participants, person: int, sittings: int) -> Any:
    """Sittings x frames x 128."""
    measured = []
    for day in range(1, sittings + MOST_FACELESS_SITTINGS):
        visit = cast.visit(as_themselves(cast, person, day), person, [POSING, day], POSING_FPS)
        observer, images = Observer(networks()), (visit.camera.read(math.inf).image for _ in range(FRAMES))
        seen = [
            observer.observe(image, n / FPS, Need.FACE) for n, image in enumerate(images) if image is not None
        ]
        if len(faces := [each.embedding for each in seen if each.embedding is not None]) == FRAMES:
            measured.append(faces)
        if len(measured) == sittings:
            return np.array(measured, float).round(5).tolist()
    raise GazekeyError(f"The engine finds no face on person {person}.")
