"""Simulated people before the engine's own procedures."""

from collections.abc import Sequence

import numpy as np

from gazekey.auth.challenge.freshness import choose_with
from gazekey.auth.procedure import Procedure
from gazekey.common.outcome import Outcome
from gazekey.common.stimulus import Hint
from gazekey.ma2018.gliding import Gliding
from gazekey.ma2018.method import read_others
from gazekey.ma2018.procedures import Lesson
from gazekey.ma2018.profile import Profile
from gazekey.ma2018.streams import StreamingObserver, Streams
from gazekey.models.networks import Networks
from gazekey_sim.visit import Visit


def perform(procedure: Procedure, visit: Visit, networks: Networks, streams: Streams) -> Outcome:
    return visit.conduct(procedure, StreamingObserver(networks, streams))


def follow(visit: Visit, rounds: int, seed: Sequence[int], networks: Networks, streams: Streams) -> Gliding:
    gliding = Gliding(visit.screen.area, [Hint.NONE] * rounds, choose_with(np.random.default_rng(seed)))
    perform(gliding, visit, networks, streams)
    return gliding


def learn(visit: Visit, seed: Sequence[int], networks: Networks, streams: Streams) -> Profile | None:
    """The method's part of an enrolment."""
    lesson = Lesson(visit.screen.area, read_others(streams), choose_with(np.random.default_rng(seed)))
    perform(lesson, visit, networks, streams)
    return lesson.profile
