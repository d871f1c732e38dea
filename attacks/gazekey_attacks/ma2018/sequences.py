"""Who is recorded, how often, and in what light."""

import functools
from typing import Any, Literal, NamedTuple

import numpy as np

from gazekey.common.arrays import Array
from gazekey.ma2018.route import FPS, ROUND_FRAMES
from gazekey.ma2018.streams import Streams
from gazekey.ma2018.take import Take
from gazekey_attacks.planning.participants import ENROLMENT_DAY, Participants, networks
from gazekey_attacks.planning.plan import Campaign
from gazekey_attacks.victim import as_themselves
from gazekey_sim.ma2018.takes import follow
from gazekey_sim.video.room_light import Light
from gazekey_sim.visit import Visit

STREAM = 2018  # of chance, apart from a campaign's other uses

streams = functools.cache(Streams)


class Plan(NamedTuple):
    group: Literal["study", "later", "absent"]
    person: int
    number: int

    @property
    def name(self) -> str:
        return "ma2018-{}-{}-{}".format(*self)


class Recorded(NamedTuple):
    take: Take
    face: Array


def plans(campaign: Campaign, owner: int) -> list[Plan]:
    """All owners share the others, and the impostors who are absent from training."""
    size = campaign.ma2018
    assert size is not None
    others = range(campaign.people, campaign.people + campaign.strangers)
    return [
        *(Plan("study", owner, number) for number in range(size.sequences)),
        *(Plan("study", other, number) for other in others for number in range(size.sequences_of_others)),
        *(Plan("later", owner, number) for number in range(size.later)),
        *(Plan("absent", others.stop + person, 0) for person in range(size.absent)),
    ]


def record(cast: Participants, frames: int, plan: Plan) -> dict[str, Any] | None:
    """Each has a new seat and pose. All but the later ones share one day and one room's light."""
    later = plan.group == "later"
    actor = as_themselves(cast, plan.person, ENROLMENT_DAY + later * (1 + plan.number))
    light = None if later else Light.indoors(np.random.default_rng([cast.seed, STREAM]))
    number, seed = cast.number(plan.person), [STREAM, int(later), plan.number]
    visit = Visit(actor, number, seed, fps=FPS, webcam=cast.webcam, light=light)
    gliding = follow(visit, frames // ROUND_FRAMES, [*seed, number], networks(), streams())
    if gliding.take is None or gliding.face is None:
        return None
    gaze, target, representation = gliding.take
    arrays = {"gaze": gaze, "target": target, "mean": representation.mean(axis=0), "face": gliding.face}
    return {name: values.astype(float).round(5).tolist() for name, values in arrays.items()}


def unpack(piece: dict[str, Any] | None) -> Recorded | None:
    if piece is None:
        return None
    gaze, target, mean, face = map(np.array, piece.values())
    return Recorded(Take(gaze, target, np.broadcast_to(mean, (len(gaze), len(mean)))), face)
