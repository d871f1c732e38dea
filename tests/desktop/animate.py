"""animate FILE: a GIF of the screen, and nothing else, while the simulated alice unlocks GNOME."""

import itertools
import sys
import time

from PIL import Image

from desktop.attempts import until_passed
from desktop.laptop import Laptop
from desktop.machine import OUT
from desktop.screen import HEIGHT, WIDTH, ground
from desktop.surfaces import Gnome
from support.outside import eventually

SIZE = WIDTH * 5 // 8, HEIGHT * 5 // 8
PROMPT_SECONDS, VERDICT_SECONDS = 2.0, 2.0
SHORTEST_SECONDS = 0.04  # browsers slow down frames that are much shorter


def film(laptop):
    """Each picture with its seconds, by the camera's clock."""
    with Gnome(laptop).running() as gnome:
        gnome.screen.wait_until_still()
        wallpaper = ground(gnome.screen.shot())
        gnome.close()
        gnome.wake()
        gnome.screen.wait_until_still()
        prompt = gnome.screen.shot()
        sitting = until_passed(laptop, gnome.ask_for_gaze)[-1].sitting
        eventually(lambda: ground(gnome.screen.shot()) == wallpaper)
        time.sleep(0.1)  # for the rest of that picture
        opened = gnome.screen.shot()
    steps = itertools.pairwise([*sitting.shots, (sitting.visit.screen.now, None)])
    attempt = [(shot, end - start) for (start, shot), (end, _) in steps]
    return [(prompt, PROMPT_SECONDS), *attempt, (opened, VERDICT_SECONDS)]


def save(frames, path):
    pictures, milliseconds, owed = [], [], 0.0
    for shot, seconds in frames:
        if (owed := owed + seconds) >= SHORTEST_SECONDS:
            pictures.append(Image.fromarray(shot[..., ::-1]).resize(SIZE, Image.Resampling.LANCZOS))
            milliseconds.append(round(1000 * owed, -1))
            owed = 0.0
    pictures[0].save(
        path, save_all=True, append_images=pictures[1:], duration=milliseconds, loop=0, optimize=True
    )


OUT.mkdir(parents=True, exist_ok=True)
with Laptop() as laptop:
    laptop.run_setup()
    save(film(laptop), sys.argv[1])
