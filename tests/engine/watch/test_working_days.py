"""Simulated owners at a tracker alone. `pytest -s -m slow` prints its figures."""

from collections import Counter
from itertools import pairwise

import numpy as np
import pytest

from gazekey.auth.policy import LEVELS
from gazekey.common.face_model import FACE_LIMITS
from gazekey.common.watch_state import State
from gazekey.continuous.default import load_method
from gazekey.continuous.stream import Stream
from gazekey.watch import actions, results
from gazekey.watch.eyes import PRESENT_SHARE, EyeWatch
from gazekey.watch.loop import WatchLoop
from gazekey_attacks.planning.participants import Participants
from gazekey_sim.lighting import Lighting
from gazekey_sim.tracker import Tracker
from gazekey_sim.video.webcam import WebcamModel
from gazekey_sim.world import Stint, World, working_day

METHOD = load_method()


def sittings(day):
    """The stints between absences, for which a lock is right."""
    gone = [-1, *(at for at, stint in enumerate(day) if not stint.traits), len(day)]
    return [day[start + 1 : stop] for start, stop in pairwise(gone) if stop > start + 1]


def sit(watch, stream, world, counts):
    """The owner gives the password when asked. Blocks are observed whole, which is three times as fast."""
    loop = WatchLoop(LEVELS["standard"], FACE_LIMITS)
    seconds = (second for block in world.stream() for second in stream.feed(block))
    for number, second in enumerate(seconds):
        before, now = loop.state, second.end
        if not number:
            loop.report(now, results.Sensors(camera=False, tracker=True))
        for action in loop.advance(now):
            if isinstance(action, actions.ReadEyes) and action.restart:
                watch.restart(action)
        watch.see(second)
        loop.report(now - 0.5, results.EyesSeen(second.in_view >= PRESENT_SHARE, watch.suspect))
        if loop.state is not before:
            counts[loop.state] += 1
        if loop.state is State.PASSWORD:
            loop.report(now, results.PasswordGiven())


def disturbances(owners, hours, seed):
    """Each owner works some hours of a later day, as tired as in a whole one."""
    cast, counts, seated = Participants(seed, Tracker(), Lighting(), WebcamModel()), Counter(), 0
    for owner in range(owners):
        watch = EyeWatch(METHOD, METHOD.enrol(cast.enrolment(owner)), lambda learned: None)
        day = working_day(cast.traits(owner, 2 + owner), np.random.default_rng([seed, owner]))
        day = [Stint(stint.traits, stint.task, stint.seconds * hours / 8) for stint in day]
        stream = Stream(METHOD)
        for number, stints in enumerate(sittings(day)):
            sit(watch, stream, World(stints, seed=[seed, owner, number], owner=cast.traits(owner)), counts)
            seated += sum(stint.seconds for stint in stints) / 3600
    return counts, seated


@pytest.mark.slow
def test_owners_are_left_alone():
    counts, hours = disturbances(owners=12, hours=4, seed=81)
    print(f"{hours:.1f} h: {dict(counts)}")
    assert hours >= 40
    assert counts[State.WARNING] + counts[State.PASSWORD] <= 0.5 * hours
    assert not counts[State.LOCK]
