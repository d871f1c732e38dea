"""Trains either network, one seeded lesson at a time, and exports it."""

# PyTorch is an extra, so the type checker may not find it.
# mypy: disable-error-code="import-not-found,misc,no-untyped-call"

import io
import math
import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import TypeAlias

import numpy as np
import torch
from tqdm import tqdm

from gazekey.common.files import write_atomically
from gazekey_sim.ma2018.footage import Footage
from gazekey_sim.ma2018.itracker import ITracker
from gazekey_sim.ma2018.prednet import PredNet

Network: TypeAlias = ITracker | PredNet

WARM_UP_SHARE = 0.05
LESSONS_BETWEEN_SAVES = 10


def start(kind: type[Network], pixels: int, width: float, seed: int) -> Network:
    torch.set_num_threads(1)  # more would sum in another order, and give other weights
    torch.set_flush_denormal(True)
    torch.manual_seed(seed)
    return kind(pixels, width)


def train(network: Network, footage: Sequence[Footage], lessons: int, seed: int, checkpoint: Path) -> None:
    """Carries on from `checkpoint`, to the same weights as a run without a break."""
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=network.weight_decay, fused=True)
    done = 0
    if checkpoint.exists():
        done, weights, moments = torch.load(checkpoint, weights_only=True)
        network.load_state_dict(weights)
        optimiser.load_state_dict(moments)
    network.train()
    progress = tqdm(range(done + 1, lessons + 1), type(network).__name__, lessons, initial=done, disable=None)
    for number in progress:
        share = (number - 0.5) / lessons
        pace = min(share / WARM_UP_SHARE, 1) * math.cos(share * math.pi / 2) ** 2
        optimiser.param_groups[0]["lr"] = network.learning_rate * pace
        for loss in network.lesson(footage, np.random.default_rng([seed, number])):
            optimiser.zero_grad()
            loss.backward()
            torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0)
            optimiser.step()
            progress.set_postfix(loss=loss.item(), refresh=False)
        if number % LESSONS_BETWEEN_SAVES == 0 or number == lessons:
            torch.save((number, network.state_dict(), optimiser.state_dict()), saved := io.BytesIO())
            write_atomically(checkpoint, saved.getvalue())


def export(network: Network) -> bytes:
    """As ONNX, for one frame at a time."""
    example, file = network.example(), io.BytesIO()
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # of the older exporter; the newer embeds source paths
        torch.onnx.export(
            network.eval(),
            tuple(example.values()),
            file,  # type: ignore[arg-type,unused-ignore]
            input_names=list(example),
            output_names=network.outputs(),
            opset_version=17,
            dynamo=False,
        )
    return file.getvalue()
