"""Who or what is before the camera. Other packages add actors under the `gazekey.actors` entry points."""

from collections.abc import Callable
from dataclasses import dataclass
from importlib.metadata import entry_points
from typing import TypeAlias

import numpy as np

from gazekey.common.arrays import Image
from gazekey.common.errors import BadInputError
from gazekey_sim.faces.model import Face, roster_face
from gazekey_sim.faces.relief import HEIGHT, WIDTH
from gazekey_sim.faces.render import Renderer
from gazekey_sim.people.habits import Habits
from gazekey_sim.people.person import Person
from gazekey_sim.traits import Sitting, Traits
from gazekey_sim.video.screen import Screen
from gazekey_sim.video.webcam import Scene

Film: TypeAlias = Callable[[], list[Image]]


@dataclass(frozen=True)
class Setting:
    """All that an actor is given. Targets reach it only through the screen."""

    screen: Screen
    sitting: Sitting
    rng: np.random.Generator
    owner: int  # the enrolled person's number
    film: Film = list  # gets a video of a successful login by the owner


Actor: TypeAlias = Callable[[Setting], Scene]


def seat(setting: Setting, traits: Traits, face: Face) -> Scene:
    body = Person(setting.screen, traits, setting.sitting, setting.rng, Habits.of(traits.face))
    renderer = Renderer(face, setting.sitting.light)
    return lambda: renderer.draw(body.posture())


def seat_from_roster(setting: Setting, person: int) -> Scene:
    return seat(setting, Traits.of(person), roster_face(person))


def genuine(setting: Setting) -> Scene:
    return seat_from_roster(setting, setting.owner)


def nobody(setting: Setting) -> Scene:
    wall = np.full((HEIGHT, WIDTH, 3), setting.sitting.light.wall_colour, np.uint8)
    return lambda: wall


def find_actor(name: str) -> Actor:
    known = entry_points(group="gazekey.actors")
    if name not in known.names:
        raise BadInputError(f"There is no actor {name!r}. Choose from: {', '.join(sorted(known.names))}.")
    actor: Actor = known[name].load()
    return actor
