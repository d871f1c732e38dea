"""A training run's folder. Each piece of work is named after all that it depends on, and done once."""

import functools
import hashlib
import io
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from tqdm import tqdm

from gazekey.common.files import write_atomically
from gazekey.models.networks import Networks
from gazekey_sim.ma2018.footage import Footage, Shot, cut


@dataclass(frozen=True)
class Workshop:
    folder: Path
    networks: Networks
    gaze_pixels: int
    head_pixels: int

    def path(self, *causes: object) -> Path:
        self.folder.mkdir(parents=True, exist_ok=True)
        return (
            self.folder
            / hashlib.sha256(repr((self.gaze_pixels, self.head_pixels, causes)).encode()).hexdigest()
        )

    def kept(self, make: Callable[[], Footage], *causes: object) -> Footage:
        if not (path := self.path(*causes)).exists():
            np.savez(archive := io.BytesIO(), allow_pickle=False, **make())
            write_atomically(path, archive.getvalue())
        with np.load(path) as arrays:
            return dict(arrays)

    def footage(self, shots: Iterable[Shot], *causes: object) -> Footage:
        return self.kept(
            functools.partial(cut, shots, self.networks, self.gaze_pixels, self.head_pixels), *causes
        )

    def rendered(
        self, shoot: Callable[..., Iterable[Shot]], seed: int, people: Sequence[int], *more: float
    ) -> list[Footage]:
        """Of those people whose face was found."""
        name = shoot.__name__
        each = (self.footage(shoot(seed, person, *more), name, seed, person, more) for person in people)
        return list(filter(None, tqdm(each, f"Rendering {name}", len(people), disable=None)))
