"""What the networks learn from: rendered people, and a user's own videos."""

import itertools
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import TypeAlias

import numpy as np

from gazekey.auth.challenge.freshness import choose_with
from gazekey.common.arrays import Array, Image
from gazekey.common.stimulus import Dot
from gazekey.ma2018.inputs import Crops, HeadView
from gazekey.ma2018.route import FPS, Route, to_cm
from gazekey.models.networks import Networks
from gazekey.vision.track import FaceTracker
from gazekey_eval.readers.header import possible_headers
from gazekey_eval.readers.source import Source
from gazekey_eval.readers.table import read_table
from gazekey_eval.readers.video import read_frames
from gazekey_sim.actors import Setting, seat
from gazekey_sim.faces.model import Face, shipped_model
from gazekey_sim.faces.render import Renderer
from gazekey_sim.people.person import Person
from gazekey_sim.traits import Traits
from gazekey_sim.video.screen import FOURTEEN_INCH
from gazekey_sim.video.webcam import Scene
from gazekey_sim.video.webcam_model import WebcamModel
from gazekey_sim.visit import Visit

Shot: TypeAlias = tuple[float, Image, Array]  # a time, a frame, and the gaze in centimetres from the camera
Footage: TypeAlias = dict[str, Array]  # a row a frame: the fields of `Crops`, `head` and `gaze_cm`

FIRST_PERSON = 2**52  # beyond everybody in a sandbox, a scenario or a campaign
PEOPLE_PER_SEED = 1_000_000
SHARE_WITH_GLASSES = 0.3
STILLS, CLIP_FRAMES = 10, 100
FIDGET_DEG, FIDGET_MM, SQUINT_MM = (4, 5, 2), (5, 5, 20), 0.3
TIME, PLACE, FARTHEST_CM = "time_s", ("x_cm", "y_cm"), 150


def invent(seed: int, person: int) -> tuple[int, Traits, Face]:
    """Their number in the simulator, their traits and their face."""
    number = FIRST_PERSON + seed * PEOPLE_PER_SEED + person
    rng, model = np.random.default_rng(number), shipped_model()
    traits = replace(Traits.of(number), glasses=bool(rng.random() < SHARE_WITH_GLASSES))
    return number, traits, model.face(model.invent(rng))


def stills(seed: int, person: int, reach: float, fidget: float = 1) -> Iterator[Shot]:
    """A new gaze and pose in each frame, up to `reach` times as far out as a 14-inch screen's edges."""
    number, traits, face = invent(seed, person)
    rng = np.random.default_rng([number, 5])
    dots = rng.uniform(-reach, reach, (STILLS, 2))

    def actor(setting: Setting) -> Scene:
        rest = Person(setting.screen, traits, setting.sitting, setting.rng).posture()
        renderer = Renderer(face, setting.sitting.light)
        postures = (
            replace(
                rest,
                position=rest.position + fidget * rng.normal(0, FIDGET_MM),
                turn=rest.turn + fidget * rng.normal(0, FIDGET_DEG),
                looking_at=setting.screen.locate(Dot(*dot)),
                squint_mm=rest.squint_mm + fidget * rng.normal(0, SQUINT_MM),
                blink=0,
            )
            for dot in itertools.cycle(dots)
        )
        return lambda: renderer.draw(next(postures))

    lens = WebcamModel(delay_seconds=0, blur_pixels=rng.uniform(0.5, 1.1), noise_levels=rng.uniform(2, 5))
    camera = Visit(actor, number, [0], fps=FPS, webcam=lens).camera
    for gaze in to_cm(dots, FOURTEEN_INCH):
        time, image = camera.read(np.inf)
        assert image is not None
        yield time, image, gaze


def clip(seed: int, person: int) -> Iterator[Shot]:
    """Somebody who follows the gliding dot. The eyes trail it, so the frames carry no label."""
    number, traits, face = invent(seed, person)
    visit = Visit(lambda setting: seat(setting, traits, face), number, [1], fps=FPS)
    route = Route(visit.screen.area, choose_with(np.random.default_rng([number, 6])))
    for dot in route.dots(1 + np.arange(CLIP_FRAMES) / FPS):
        visit.screen.show(Dot(*dot))
        time, image = visit.camera.read(np.inf)
        assert image is not None
        yield time, image, np.full(2, np.nan)


def video(path: Path, labels: Path | None = None) -> Iterator[Shot]:
    """Gaze is interpolated between the labels, and unknown beyond them and beside an empty one."""
    times, *places = _read_labels(labels) if labels else ([0], [np.nan], [np.nan])
    for time, image in read_frames(path):
        yield time, image, np.array([np.interp(time, times, axis, np.nan, np.nan) for axis in places])


def cut(shots: Iterable[Shot], networks: Networks, gaze_pixels: int, head_pixels: int) -> Footage:
    """Frames without a face are left out."""
    tracker, view = FaceTracker(networks), HeadView(head_pixels)
    rows = []
    for time, frame, gaze in shots:
        if face := tracker.follow(frame, time):
            image, mesh = face.picture, face.mesh
            head = view.cut(image, mesh).astype(np.float16)
            rows.append((*Crops.of(image, mesh, gaze_pixels), head, gaze.astype(np.float32)))
    columns = map(np.array, zip(*rows, strict=True))
    return dict(zip((*Crops._fields, "head", "gaze_cm"), columns, strict=bool(rows)))


def _read_labels(path: Path) -> list[Array]:
    source = Source(path)
    header = next((each for each in possible_headers(source) if each.has(TIME, *PLACE)), None)
    if header is None:
        raise source.fault(f"it needs the header {','.join([TIME, *PLACE])}.")
    table = read_table(header, [TIME, *PLACE])
    for name in PLACE:
        table.refuse(name, abs(table[name]) > FARTHEST_CM, "which is on no screen. Give centimetres.")
    return [table.pop_seconds(TIME, 1, from_zero=False), *table.pop(*PLACE).T]
