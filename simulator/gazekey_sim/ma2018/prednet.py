"""PredNet: four layers that each predict their input, and pass on only the error."""

# PyTorch is an extra, so the type checker may not find it.
# mypy: disable-error-code="import-not-found,misc,no-any-return,no-untyped-call"

from collections.abc import Iterator, Sequence

import numpy as np
import torch
from scipy.ndimage import shift
from torch import Tensor, nn
from torch.nn.functional import interpolate, max_pool2d, relu

from gazekey.common.arrays import Array
from gazekey.ma2018.route import FPS
from gazekey_sim.ma2018.footage import Footage
from gazekey_sim.people.wander import Wander

CHANNELS = (48, 96, 192)  # above the picture, as in Lotter et al. 2017
LAYERS = 1 + len(CHANNELS)
LOWEST_CELLS = 4
STATES = [f"{part}{layer}" for part in ("representation", "cell", "error") for layer in range(LAYERS)]
ERROR_GAIN = 16  # a still head leaves errors of a hundredth, too faint to learn from
OUTPUT_GAIN = 4  # keeps the cell that holds the picture in the straight part of tanh
OPEN_GATE = 5.0
BATCH, SETTLING_FRAMES, UNROLLED_FRAMES, UNROLLS = 4, 10, 6, 12
LESSON_FRAMES = SETTLING_FRAMES + UNROLLED_FRAMES * UNROLLS
FASTEST, SWAY = 3, 0.04  # real heads move more than simulated ones; the sway is a share of the picture


class PredNet(nn.Module):
    """One call is one frame. It returns the prediction made before seeing it, then the new `STATES`."""

    learning_rate = 2e-3
    weight_decay = 0.0

    def __init__(self, pixels: int, width: float) -> None:
        super().__init__()
        self.pixels = pixels
        self.seen = [1, *(max(round(count * width), 1) for count in CHANNELS)]
        self.cells = [LOWEST_CELLS, *self.seen[1:]]
        above = [*self.cells[1:], 0]
        self.gates = nn.ModuleList(
            _convolution(2 * seen + cells + more, 4 * cells)
            for seen, cells, more in zip(self.seen, self.cells, above, strict=True)
        )
        self.predict = nn.ModuleList(map(_convolution, self.cells, self.seen))
        self.rise = nn.ModuleList(map(_convolution, [2 * seen for seen in self.seen], self.seen[1:]))
        with torch.no_grad():
            self._start_as_a_copier()

    def forward(self, frame: Tensor, *state: Tensor) -> tuple[Tensor, ...]:
        held, cells, errors = (list(state[start : start + LAYERS]) for start in range(0, len(STATES), LAYERS))
        for layer in reversed(range(LAYERS)):  # equation 4
            above = [interpolate(each, scale_factor=2.0) for each in held[layer + 1 : layer + 2]]
            gates = self.gates[layer](torch.cat([errors[layer], held[layer], *above], dim=1))
            admit, keep, show, news = gates.chunk(4, dim=1)
            cells[layer] = keep.sigmoid() * cells[layer] + admit.sigmoid() * news.tanh()
            held[layer] = show.sigmoid() * cells[layer].tanh()
        prediction = self.predict[0](held[0]).clamp(0, 1)  # equation 2, with its SatLU
        errors[0] = _error(ERROR_GAIN * (frame - prediction))
        for layer in range(1, LAYERS):
            seen = max_pool2d(relu(self.rise[layer - 1](errors[layer - 1])), 2)  # equation 1
            errors[layer] = _error(seen - relu(self.predict[layer](held[layer])))
        return prediction, *held, *cells, *errors

    def blank(self, batch: int) -> list[Tensor]:
        return [
            torch.zeros(batch, count, self.pixels >> layer, self.pixels >> layer).contiguous(
                memory_format=torch.channels_last
            )
            for counts in (self.cells, self.cells, [2 * seen for seen in self.seen])
            for layer, count in enumerate(counts)
        ]

    def example(self) -> dict[str, Tensor]:
        return {"head": torch.ones(1, 1, self.pixels, self.pixels)} | dict(
            zip(STATES, self.blank(1), strict=True)
        )

    def outputs(self) -> list[str]:
        return ["prediction", *(f"next_{name}" for name in STATES)]

    def lesson(self, footage: Sequence[Footage], rng: np.random.Generator) -> Iterator[Tensor]:
        """The loss of one stretch after another. The state carries on, as it does in use."""
        clips = [_played(footage[n]["head"], rng) for n in rng.integers(len(footage), size=BATCH).tolist()]
        frames = torch.from_numpy(np.stack(clips, axis=1)[:, :, None]).float()
        state = self.blank(BATCH)
        with torch.no_grad():
            for frame in frames[:SETTLING_FRAMES]:
                _, *state = self(frame, *state)
        for stretch in frames[SETTLING_FRAMES:].split(UNROLLED_FRAMES):
            state, errors = [each.detach() for each in state], []
            for frame in stretch:
                prediction, *state = self(frame, *state)
                errors.append((prediction - frame).abs().mean())
            yield 255 * torch.stack(errors).mean()

    def _start_as_a_copier(self) -> None:
        """One cell sums the errors, which copies the last frame. Finding that alone takes hours."""
        gates, predict = self.get_submodule("gates.0"), self.get_submodule("predict.0")
        weight, bias = gates.get_parameter("weight"), gates.get_parameter("bias")
        weight[::LOWEST_CELLS] = 0
        bias[::LOWEST_CELLS] = torch.tensor([OPEN_GATE, OPEN_GATE, OPEN_GATE, 0])
        weight[3 * LOWEST_CELLS, :2, 1, 1] = torch.tensor([1, -1]) / (ERROR_GAIN * OUTPUT_GAIN)
        predict.get_parameter("weight").zero_()[0, 0, 1, 1] = OUTPUT_GAIN
        predict.get_parameter("bias").fill_(0.5)


def _played(clip: Array, rng: np.random.Generator) -> Array:
    """Back and forth from any frame, at any speed and contrast, and perhaps mirrored or swaying."""
    order = rng.integers(len(clip)) + rng.integers(1, FASTEST + 1) * np.arange(LESSON_FRAMES)
    frames = np.concatenate([clip, clip[::-1]]).take(order, axis=0, mode="wrap").astype(np.float32)
    if rng.random() < 0.5:
        sway = Wander(0.5, FPS, 2, rng, smoothing=0.2).take(LESSON_FRAMES) * rng.uniform(
            0, SWAY * len(clip[0])
        )
        frames = np.array([shift(frame, by, mode="nearest") for frame, by in zip(frames, sway, strict=True)])
    return np.clip(0.5 + (frames[..., :: rng.choice([-1, 1])] - 0.5) * rng.uniform(0.7, 1.3), 0, 1)


def _error(difference: Tensor) -> Tensor:
    """Equation 3."""
    return torch.cat([relu(difference), relu(-difference)], dim=1)


def _convolution(inputs: int, outputs: int) -> nn.Conv2d:
    return nn.Conv2d(inputs, outputs, 3, padding=1)
