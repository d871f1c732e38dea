"""Measures how fast one core simulates, by CPU time."""

import resource
import time
from collections.abc import Callable
from functools import partial

import click
import cv2
import numpy as np

from gazekey_sim.actors import genuine
from gazekey_sim.signal_visit import SignalVisit
from gazekey_sim.traits import Traits
from gazekey_sim.visit import Visit
from gazekey_sim.world import World, working_day

LOGINS, FRAMES, HOURS = 2000, 500, 8


def _per_second(count: int, work: Callable[[int], object]) -> float:
    start = time.process_time()
    for number in range(count):
        work(number)
    return count / (time.process_time() - start)


@click.command(help=__doc__)
def main() -> None:
    cv2.setNumThreads(1)
    owner, face, first = Traits.of(0), partial(np.zeros, 128), SignalVisit(0)
    look, _ = first.enrol(first.seat(owner), face)
    assert look is not None

    def log_in(number: int, *, blind: bool) -> object:
        visit = SignalVisit(number)
        return visit.log_in((lambda time: 0j) if blind else visit.seat(owner), face, look)

    for name, blind in (("Genuine", False), ("Blind", True)):
        click.echo(
            f"{name} logins at signal level: {_per_second(LOGINS, partial(log_in, blind=blind)):.0f} a second"
        )
    world = World(working_day(owner, np.random.default_rng(0), HOURS))
    days = _per_second(1, lambda _: sum(len(block.time) for block in world.stream()))
    click.echo(f"A working day at {world.tracker.rate_hz:g} Hz: {days * HOURS * 3600:.0f} times real time")
    camera = Visit(genuine, 0, [0]).camera
    click.echo(f"Rendered webcam frames: {_per_second(FRAMES, lambda _: camera.read(np.inf)):.0f} a second")
    click.echo(f"Peak memory: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1000:.0f} MB")


if __name__ == "__main__":
    main()
