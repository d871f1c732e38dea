"""The network that turns one saccade into a weighted vote on who made it."""

# PyTorch is an extra, so the type checker may not find it.
# mypy: disable-error-code="import-not-found,misc"

import io
import warnings

import torch
from torch import Tensor, nn

from gazekey.continuous.shapes import Shapes

CHANNELS = 32
WIDTH = 256
SIZE = 96
DROPOUT = 0.25
CURVES = 7
FACTS = 20
STEPS_LEFT = 9  # of the curves, after three strides of two


class SaccadeNetwork(nn.Module):
    """Convolutions read the velocity curves; the saccade's size and direction then steer two layers."""

    def __init__(self) -> None:
        super().__init__()
        self.curves = nn.Sequential(
            *_convolution(CURVES, CHANNELS, 7),
            *_convolution(CHANNELS, CHANNELS * 3 // 2, 5),
            *_convolution(CHANNELS * 3 // 2, CHANNELS * 2, 5),
            nn.Flatten(),
        )
        self.merge = nn.Sequential(*_dense(CHANNELS * 2 * STEPS_LEFT + FACTS, WIDTH))
        self.facts = nn.Sequential(nn.Linear(FACTS, 64), nn.SiLU())
        self.gates = nn.ModuleList(nn.Linear(64, WIDTH) for _ in range(2))
        self.layers = nn.ModuleList(
            nn.Sequential(nn.Dropout(DROPOUT), *_dense(WIDTH, WIDTH)) for _ in range(2)
        )
        self.vote = nn.Linear(WIDTH, SIZE)
        self.weight = nn.Linear(WIDTH, SIZE)

    def forward(self, *shapes: Tensor) -> Tensor:
        curves, facts = _scaled(*shapes)
        with torch.autocast("cpu", torch.bfloat16, enabled=self.training):
            hidden = self.merge(torch.cat([self.curves(curves), facts], dim=1))
            steering = self.facts(facts)
            for callers, layer in zip(self.gates, self.layers, strict=True):
                hidden = hidden + layer(hidden * (1 + callers(steering)))
            vote, weight = self.vote(hidden).float(), self.weight(hidden).float().sigmoid()
        return torch.stack([vote * weight, weight], dim=1)


def export(network: SaccadeNetwork, sample: Shapes) -> bytes:
    """As ONNX. Weights are rounded to 11 bits, which halves the compressed file."""
    for parameter in network.eval().parameters():
        parameter.data = parameter.data.half().float()
    file = io.BytesIO()
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", DeprecationWarning)  # the newer exporter embeds source paths
        torch.onnx.export(
            network,
            tuple(map(torch.from_numpy, sample)),
            file,  # type: ignore[arg-type,unused-ignore]
            input_names=list(Shapes._fields),
            output_names=["votes"],
            dynamic_axes={name: {0: "saccades"} for name in (*Shapes._fields, "votes")},
            opset_version=17,
            dynamo=False,
        )
    return file.getvalue()


def _scaled(
    velocity: Tensor,
    missing: Tensor,
    move: Tensor,
    peak: Tensor,
    place: Tensor,
    timing: Tensor,
    tracker: Tensor,
) -> tuple[Tensor, Tensor]:
    """Curves in the saccade's own frame and the screen's, and plain facts, all of about unit size."""
    length, speed = move.norm(dim=1, keepdim=True), peak.norm(dim=1, keepdim=True)
    heading = move / (length + 1e-6)
    x, y = velocity[..., 0], velocity[..., 1]
    along = x * heading[:, :1] + y * heading[:, 1:]
    across = y * heading[:, :1] - x * heading[:, 1:]
    compressed = [0.6 * curve.sign() * (curve.abs() / 4).log1p() for curve in (along, across, x, y)]
    curves = torch.stack([2 * along / speed, 6 * across / speed, *compressed, missing], dim=2).clamp(-6, 6)
    size, pace = (length + 0.1).log(), speed.log()
    vigour = 4 * (pace - 4.5 - 0.6 * size)  # speed beyond what the size predicts
    facts = torch.cat([heading, size - 1, pace - 5, vigour, 50 * timing - 1, place / 10, tracker], dim=1)
    return curves[:, None].permute(0, 3, 1, 2), facts.clamp(-6, 6)


def _convolution(inputs: int, outputs: int, span: int) -> list[nn.Module]:
    # Two-dimensional, with channels last, is several times faster on a CPU than Conv1d.
    convolution = nn.Conv2d(inputs, outputs, (1, span), (1, 2), (0, span // 2), bias=False)
    return [convolution, nn.BatchNorm2d(outputs), nn.ReLU()]


def _dense(inputs: int, outputs: int) -> list[nn.Module]:
    return [nn.Linear(inputs, outputs), nn.BatchNorm1d(outputs), nn.SiLU()]
