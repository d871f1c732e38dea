"""From nothing to the three files that the engine loads."""

import hashlib
import io
import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
from tqdm import tqdm

from gazekey.common.errors import BadInputError
from gazekey.common.files import write_atomically
from gazekey.ma2018.route import FPS
from gazekey.ma2018.streams import ITRACKER, OTHERS, PREDNET, Streams
from gazekey.models.networks import Networks
from gazekey_sim.actors import seat
from gazekey_sim.ma2018 import footage
from gazekey_sim.ma2018.footage import Footage
from gazekey_sim.ma2018.itracker import ITracker
from gazekey_sim.ma2018.prednet import PredNet
from gazekey_sim.ma2018.takes import follow
from gazekey_sim.ma2018.training import Network, export, start, train
from gazekey_sim.ma2018.workshop import Workshop
from gazekey_sim.visit import Visit

REACH = 1.2  # a little beyond a 14-inch screen
FIRST_OTHER = 400_000  # like a user, they are new to the networks
OTHERS_VISITS = (2, 3)  # their seeds


@dataclass(frozen=True)
class Recipe:
    seed: int
    people: int
    clips: int
    others: int
    gaze_pixels: int
    gaze_width: float
    gaze_lessons: int
    head_pixels: int
    head_width: float
    head_lessons: int
    videos: Sequence[tuple[Path, Path]]  # each with its labels

    def make(self, out: Path, networks: Networks) -> None:
        shop = Workshop(out / "progress", networks, self.gaze_pixels, self.head_pixels)
        own = [_own(shop, *files) for files in self.videos]
        stills = shop.rendered(footage.stills, self.seed, range(self.people), REACH)
        clips = shop.rendered(footage.clip, self.seed, range(self.clips))
        gaze = self._trained(
            shop, ITracker, self.gaze_pixels, self.gaze_width, self.gaze_lessons, stills + own
        )
        head = self._trained(shop, PredNet, self.head_pixels, self.head_width, self.head_lessons, clips + own)
        write_atomically(out / ITRACKER, export(gaze), 0o644)
        write_atomically(out / PREDNET, export(head), 0o644)
        streams = Streams(out)

        def recorded(*who: int) -> Footage:
            return shop.kept(partial(self._other, networks, streams, *who), streams.digest, self.seed, *who)

        people = tqdm(range(self.others), "Recording the others", disable=None)
        pairs = filter(all, ([recorded(person, visit) for visit in OTHERS_VISITS] for person in people))
        sittings = np.array([[each["features"] for each in pair] for pair in pairs], np.float16)
        np.savez_compressed(archive := io.BytesIO(), networks=np.array(streams.digest), sittings=sittings)
        write_atomically(out / OTHERS, archive.getvalue(), 0o644)

    def _trained(
        self,
        shop: Workshop,
        kind: type[Network],
        pixels: int,
        width: float,
        lessons: int,
        data: list[Footage],
    ) -> Network:
        content = hashlib.sha256()
        for each in data:
            content.update(each["head"].tobytes() + each["gaze_cm"].tobytes())
        checkpoint = shop.path(kind.__name__, width, lessons, self.seed, content.hexdigest())
        train(network := start(kind, pixels, width, self.seed), data, lessons, self.seed, checkpoint)
        if isinstance(network, ITracker):  # distortions blur the finest cues, so it ends without them
            network.distorts, network.learning_rate = False, network.learning_rate / 2
            train(network, data, math.ceil(lessons / 3), self.seed + 1, checkpoint.with_suffix(".finish"))
        return network

    def _other(self, networks: Networks, streams: Streams, person: int, sitting: int) -> Footage:
        number, traits, face = footage.invent(self.seed, FIRST_OTHER + person)
        visit = Visit(partial(seat, traits=traits, face=face), number, [sitting], fps=FPS)
        take = follow(visit, 1, [number, 7, sitting], networks, streams).take
        return {"features": take.features} if take else {}


def _own(shop: Workshop, video: Path, labels: Path) -> Footage:
    digests = [hashlib.sha256(path.read_bytes()).hexdigest() for path in (video, labels)]
    frames = shop.footage(footage.video(video, labels), *digests)
    if not frames or np.isnan(frames["gaze_cm"]).all():
        raise BadInputError(f"{video} shows no face within the times of {labels}.")
    return frames
