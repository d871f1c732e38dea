"""Teaches the network to name a person from a handful of their saccades."""

# mypy: disable-error-code="import-not-found,no-untyped-call"

from collections.abc import Sequence

import numpy as np
import torch
from torch.nn import functional
from tqdm import trange

from gazekey.common.arrays import Array
from gazekey.continuous.shapes import Shapes
from gazekey_eval.fitting.corpus import Example
from gazekey_eval.fitting.network import SIZE, SaccadeNetwork, export

HANDFULS = 64  # a step
HANDFUL = 8  # saccades
NEIGHBOURS = 24  # a handful is drawn from this many in a row, as a window's would be
# Nobody's eyes are symmetric, so each mirror image serves as one more person.
MIRRORS = np.array([[1, 1], [-1, 1], [1, -1], [-1, -1]])
LEARNING_RATE = 4e-3
WEIGHT_DECAY = 0.3
SHARPNESS = 24.0
MARGIN = 0.08
# How far one calibration differs from the next.
GAIN_ERROR = 0.1
SKEW_ERROR = 0.035
OFFSET_ERROR_DEG = 2.0


def train(examples: Sequence[Example], steps: int) -> bytes:
    """The network as ONNX. The directions that stand for the people themselves are thrown away."""
    torch.set_num_threads(1)
    torch.manual_seed(0)
    random = np.random.default_rng(0)
    people, labels = np.unique([example.person for example in examples], return_inverse=True)
    chances = np.array([example.share for example in examples])
    chances /= np.sqrt(np.bincount(labels, chances)[labels])  # people with many visits count for less
    network = SaccadeNetwork()
    directions = torch.nn.Parameter(0.1 * torch.randn(len(people) * len(MIRRORS), SIZE))
    optimiser = torch.optim.AdamW([*network.parameters(), directions], weight_decay=WEIGHT_DECAY, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, LEARNING_RATE, steps, pct_start=0.1)
    for _ in trange(steps, desc="Training", leave=False, disable=None):
        drawn = random.choice(len(examples), HANDFULS, p=chances / chances.sum()).tolist()
        mirror = random.integers(len(MIRRORS), size=HANDFULS)
        shapes = _recalibrated(_handfuls([examples[each] for each in drawn], random), MIRRORS[mirror], random)
        saccades = (torch.from_numpy(column).float().flatten(0, 1) for column in shapes)
        votes, weights = network(*saccades).view(HANDFULS, HANDFUL, 2, SIZE).sum(dim=1).unbind(dim=1)
        cosines = functional.normalize(votes / (weights + 1)) @ functional.normalize(directions).T
        truth = torch.from_numpy(labels[drawn] * len(MIRRORS) + mirror)
        handicap = MARGIN * functional.one_hot(truth, len(directions))
        optimiser.zero_grad()
        functional.cross_entropy(SHARPNESS * (cosines - handicap), truth).backward()
        optimiser.step()
        schedule.step()
    return export(network, examples[0].shapes)


def _handfuls(examples: Sequence[Example], random: np.random.Generator) -> Shapes:
    counts = np.array([[len(example.saccade_times)] for example in examples])
    rows = (random.integers(counts) + random.integers(NEIGHBOURS, size=(len(examples), HANDFUL))) % counts
    columns = zip(*(example.shapes for example in examples), strict=True)
    return Shapes(*(np.array([c[row] for c, row in zip(column, rows, strict=True)]) for column in columns))


def _recalibrated(shapes: Shapes, mirrors: Array, random: np.random.Generator) -> Shapes:
    """Each handful as another calibration would have shown it, so that calibration says nothing."""
    gains = mirrors * np.exp(random.normal(0, GAIN_ERROR, mirrors.shape))
    skews = np.eye(2) + (1 - np.eye(2)) * random.normal(0, SKEW_ERROR, (len(gains), 2, 2))
    matrices = (skews * gains[:, None]).astype(np.float32)
    return shapes._replace(
        velocity=(shapes.velocity.reshape(len(gains), -1, 2) @ matrices).reshape(shapes.velocity.shape),
        move=shapes.move @ matrices,
        peak=shapes.peak @ matrices,
        place=shapes.place @ matrices + random.normal(0, OFFSET_ERROR_DEG, (len(gains), 1, 2)),
    )
