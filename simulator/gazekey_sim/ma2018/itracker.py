"""iTracker: from a face, its eyes and its place in the frame to a point on the screen."""

# PyTorch is an extra, so the type checker may not find it.
# mypy: disable-error-code="import-not-found,misc,no-any-return"

import itertools
from collections.abc import Iterator, Sequence

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import affine_grid, grid_sample

from gazekey.ma2018.inputs import GRID, Crops
from gazekey_sim.ma2018.footage import Footage

CONVOLUTIONS = ((11, 96), (5, 256), (3, 384), (1, 64))  # the paper's Table 2: side and kernels
POOLED_LAYERS = 2
BATCH = 64
BATCHES_IN_A_LESSON = 20
CM_PER_UNIT = 0.15  # for each centimetre of distance, so that the last layer's values lie near 1


class ITracker(nn.Module):
    """`pixels = 224` and `width = 1` are the paper's. The dense layers are always its Table 3."""

    learning_rate = 3e-3
    weight_decay = 0.3
    distorts = True

    def __init__(self, pixels: int, width: float) -> None:
        super().__init__()
        self.pixels = pixels
        self.eye_tower, self.face_tower = _tower(pixels, width), _tower(pixels, width)
        seen = self.eye_tower(torch.zeros(2, 3, pixels, pixels)).shape[1]
        self.eyes, self.face = _dense(2 * seen, 128), _dense(seen, 128, 64)
        self.grid = _dense(GRID * GRID, 256, 128)
        self.joined, self.point = _dense(128 + 64 + 128, 128), nn.Linear(128, 2)

    def forward(self, face: Tensor, right: Tensor, left: Tensor, grid: Tensor, distance_cm: Tensor) -> Tensor:
        """The mean of the answers for the frame and for its mirror image."""
        mirrored = self._point(face.flip(2), left.flip(2), right.flip(2), grid.flip(2), distance_cm)
        return (self._point(face, right, left, grid, distance_cm) + mirrored * torch.tensor([-1, 1])) / 2

    def _point(self, face: Tensor, right: Tensor, left: Tensor, grid: Tensor, distance_cm: Tensor) -> Tensor:
        with torch.autocast("cpu", torch.bfloat16, enabled=self.training):
            both = self.eye_tower(_standardised(torch.cat([right, left.flip(2)])))
            parts = (
                self.eyes(torch.cat(both.chunk(2), dim=1)),
                self.face(self.face_tower(_standardised(face))),
                self.grid(grid.flatten(1)),
            )
            joined = self.joined(torch.cat(parts, dim=1))
        return self.point(joined.float()) * CM_PER_UNIT * distance_cm[:, None]

    def example(self) -> dict[str, Tensor]:
        shapes = [*[(1, self.pixels, self.pixels, 3)] * 3, (1, GRID, GRID), (1,)]
        return dict(zip(Crops._fields, map(torch.ones, shapes), strict=True))

    def outputs(self) -> list[str]:
        return ["gaze_cm"]

    def lesson(self, footage: Sequence[Footage], rng: np.random.Generator) -> Iterator[Tensor]:
        """The loss of one batch after another."""
        known = [np.flatnonzero(np.isfinite(each["gaze_cm"][:, 0])) for each in footage]
        frames = np.concatenate([np.c_[np.full_like(rows, n), rows] for n, rows in enumerate(known)])
        for chosen in rng.choice(frames, (BATCHES_IN_A_LESSON, BATCH)):
            face, right, left, grid, distance, gaze = (
                torch.from_numpy(np.array([footage[n][name][row] for n, row in chosen])).float()
                for name in (*Crops._fields, "gaze_cm")
            )
            mirrored = slice(BATCH // 2)
            face[mirrored], grid[mirrored] = face[mirrored].flip(2), grid[mirrored].flip(2)
            right[mirrored], left[mirrored] = left[mirrored].flip(2), right[mirrored].flip(2)
            gaze[mirrored, 0] *= -1
            moved = [_moved(each, rng) if self.distorts else each for each in (face, right, left)]
            face, right, left = _relit(torch.stack(moved), rng)
            yield (self._point(face, right, left, grid, distance) - gaze).norm(dim=1).mean()


def _moved(pictures: Tensor, rng: np.random.Generator) -> Tensor:
    """Shifted and stretched a little, or the network learns its people by heart."""
    moves = np.eye(2, 3) + rng.normal(0, [[0.05, 0.02, 0.05], [0.02, 0.05, 0.05]], (BATCH, 2, 3))
    planes = pictures.permute(0, 3, 1, 2)
    where = affine_grid(torch.from_numpy(moves).float(), list(planes.shape), align_corners=False)
    return grid_sample(planes, where, padding_mode="border", align_corners=False).permute(0, 2, 3, 1)


def _relit(pictures: Tensor, rng: np.random.Generator) -> Tensor:
    """Another exposure, colour, contrast and noise for each frame."""
    shape = (BATCH, 1, 1, 1)
    gain = rng.lognormal(0, 0.4, shape) * rng.lognormal(0, 0.12, (BATCH, 1, 1, 3))
    gains, gammas, noise = (
        torch.from_numpy(each).float()
        for each in (gain, rng.lognormal(0, 0.2, shape), rng.uniform(0, 2, shape))
    )
    grain = torch.from_numpy(rng.standard_normal(pictures.shape[2:], np.float32))
    return (110 * gains * ((pictures + 1).div(110).log() * gammas).exp() + noise * grain).clamp(0, 255)


def _standardised(pictures: Tensor) -> Tensor:
    """Free of the light's level and colour."""
    planes = pictures.permute(0, 3, 1, 2).contiguous()
    relative = planes / (planes.mean(dim=(2, 3), keepdim=True) + 1) - 1
    return relative / (relative.abs().mean(dim=(1, 2, 3), keepdim=True) + 0.02)


def _tower(pixels: int, width: float) -> nn.Sequential:
    """Batch normalisation stands in for AlexNet's local kind, and learns in far fewer steps."""
    layers: list[nn.Module] = []
    inputs, stride = 3, 4 if pixels >= 96 else 2
    for number, (side, kernels) in enumerate(CONVOLUTIONS):
        outputs = max(round(kernels * width), 1)
        layers.append(nn.Conv2d(inputs, outputs, side, stride, side // 2, bias=False))
        layers += [nn.MaxPool2d(2)] * (number < POOLED_LAYERS) + [nn.BatchNorm2d(outputs), nn.ReLU()]
        inputs, stride = outputs, 1
    return nn.Sequential(*layers, nn.Flatten()).to(memory_format=torch.channels_last)  # type: ignore[call-overload,unused-ignore]


def _dense(*sizes: int) -> nn.Sequential:
    layers: list[nn.Module] = []
    for inputs, outputs in itertools.pairwise(sizes):
        layers += [nn.Linear(inputs, outputs, bias=False), nn.BatchNorm1d(outputs), nn.ReLU()]
    return nn.Sequential(*layers)
