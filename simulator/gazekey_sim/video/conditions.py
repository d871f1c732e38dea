"""What makes a login hard in the field: the room, the seat, the camera or the person."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Literal, TypeAlias, TypeVar

import numpy as np

from gazekey_sim.faces.model import IRIS_COLOURS, Face, skin_colour
from gazekey_sim.traits import Sitting, Traits
from gazekey_sim.video.laptops import CHEAP, GOOD, TYPICAL, Laptop
from gazekey_sim.video.room_light import ROOM_LUX

T = TypeVar("T")
Reseat: TypeAlias = Callable[[Sitting, np.random.Generator], Sitting]

DARKEST = 25  # brows and nostrils are about as dark on any skin
ASIDE_MM = 150


def _same(thing: T) -> T:
    return thing


@dataclass(frozen=True)
class Condition:
    sitting: Reseat = lambda sitting, rng: sitting
    traits: Callable[[Traits], Traits] = _same
    face: Callable[[Face], Face] = _same
    laptop: Laptop = GOOD
    screen_aside_mm: float = 0.0
    lasting: bool = False  # it held at the enrolment too

    @property
    def at_enrolment(self) -> "Condition":
        """People enrol in a lit room, wherever they log in later."""
        return replace(self, laptop=replace(self.laptop, lux=ROOM_LUX))


def _lit(lux: tuple[float, float], nits: float, **ranges: tuple[float, float]) -> Reseat:
    def reseat(sitting: Sitting, rng: np.random.Generator) -> Sitting:
        drawn = {name: rng.uniform(*limits) for name, limits in {"lux": lux, **ranges}.items()}
        return replace(sitting, light=replace(sitting.light, screen_nits=nits, **drawn))  # type: ignore[arg-type]

    return reseat


def _backlit(sitting: Sitting, rng: np.random.Generator) -> Sitting:
    """The camera exposes for a window behind the head."""
    face = rng.uniform(0.35, 0.5)
    light = replace(sitting.light, level=1.0, tint=(face, face, face), wall_colour=(300.0, 300.0, 300.0))
    return replace(sitting, light=light)


def _slow_camera(lux: float, fps: float) -> Condition:
    """As most are in weak light, to expose for longer."""
    return Condition(laptop=replace(GOOD, lux=(lux, lux), least_fps=fps))


def _first_time(sitting: Sitting, rng: np.random.Generator) -> Sitting:
    return replace(sitting, first_time=True)


def _at(distance_mm: float) -> Reseat:
    return lambda sitting, rng: replace(sitting, position=np.append(sitting.position[:2], distance_mm))


def _aside(sitting: Sitting, rng: np.random.Generator) -> Sitting:
    return replace(sitting, position=sitting.position + np.array([ASIDE_MM, 0, 0]))


def _on_knees(sitting: Sitting, rng: np.random.Generator) -> Sitting:
    """The camera looks up at the chin."""
    return replace(sitting, turn=sitting.turn - (rng.uniform(12, 22), 0, 0))


def _skin(cheek: tuple[int, int, int], iris: int) -> Condition:
    def recolour(face: Face) -> Face:
        colours, texture = face.texture[..., :3].astype(float), face.texture.copy()
        gain = (np.array(cheek) - DARKEST) / (skin_colour(face.texture) - DARKEST)
        texture[..., :3] = (colours + np.maximum(colours - DARKEST, 0) * (gain - 1)).clip(0, 255)
        return replace(face, texture=texture, iris_colour=IRIS_COLOURS[iris])

    return Condition(face=recolour, lasting=True)


def _left_eye(state: Literal["glass", "shut"]) -> Condition:
    return Condition(face=lambda face: replace(face, left_eye=state), lasting=True)


ORDINARY = Condition()
CONDITIONS = {
    "ordinary": ORDINARY,
    "typical-laptop": Condition(laptop=TYPICAL, lasting=True),
    "cheap-laptop": Condition(laptop=CHEAP, lasting=True),
    "first-time": Condition(_first_time, laptop=TYPICAL, lasting=True),
    "daylight": Condition(_lit((1000, 3000), 300, lamp_share=(0.4, 0.7), level=(0.9, 1.05))),
    "sunlight": Condition(_lit((20_000, 50_000), 300, lamp_share=(0.6, 0.8), level=(0.9, 1.0))),
    "backlight": Condition(_backlit),
    "dim": Condition(_lit((8, 25), 80, level=(0.3, 0.45))),
    "15-fps": _slow_camera(50, 15),
    "10-fps": _slow_camera(40, 10),
    "40-cm": Condition(_at(400)),
    "80-cm": Condition(_at(800)),
    "knees": Condition(_on_knees, traits=lambda traits: replace(traits, sway=2.5 * traits.sway)),
    "slower-display": Condition(laptop=GOOD.slower(0.035)),
    "off-centre": Condition(_aside, screen_aside_mm=ASIDE_MM, lasting=True),
    "camera-delay": Condition(
        laptop=replace(GOOD, webcam=replace(GOOD.webcam, delay_seconds=0.1)), lasting=True
    ),
    "glare": Condition(
        traits=lambda traits: replace(traits, glasses=True),
        face=lambda face: replace(face, glare=0.6),
        lasting=True,
    ),
    "slow-eyes": Condition(traits=lambda traits: traits.aged(80).tired(1), lasting=True),
    "glass-eye": _left_eye("glass"),
    "shut-eye": _left_eye("shut"),
    "light-skin": _skin((170, 182, 215), 3),
    "medium-skin": _skin((100, 128, 170), 1),
    "dark-skin": _skin((50, 62, 90), 0),
}
