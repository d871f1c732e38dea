"""Rebuilds dlib's face ResNet as ONNX, which runs many times faster and needs no dlib."""

import math
import re
from collections.abc import Iterator
from typing import Any

import numpy as np
from onnx import NodeProto, TensorProto, helper, numpy_helper

from gazekey.arrays import Array

# Channels of each group of residual blocks, and how many. All but the first begin by halving.
STAGES = ((32, 3), (64, 4), (128, 3), (256, 3), (256, 1))
MEAN_RGB = (122.782, 117.001, 104.298)
# In the one pinned file, these tags stand directly before each layer's parameters.
LAYER_TAG = re.compile(rb"\x01\x05con_\d|\x01\x04con_|\x01\x07affine_|\x01\x04fc_2\x01\x80\x02\x00\x01")


def to_onnx(serialised: bytes) -> bytes:
    """Input `chip`: 1x3x150x150, RGB, 0-255. Output: 1x128."""
    graph = _Graph(_parameters(serialised))
    flow = graph.add("Sub", "chip", graph.constant(np.reshape(MEAN_RGB, (3, 1, 1))))
    flow = graph.add("Div", flow, graph.constant(256))
    flow = graph.add("Relu", graph.convolve(flow, 32, kernel=7, stride=2))
    flow = graph.add("MaxPool", flow, kernel_shape=[3, 3], strides=[2, 2])
    channels, side = 32, 35
    for stage, (width, blocks) in enumerate(STAGES):
        for block in range(blocks):
            halves = stage > 0 and block == 0
            branch = graph.add("Relu", graph.convolve(flow, width, stride=2 if halves else 1))
            branch = graph.convolve(branch, width)
            if halves:
                # dlib adds tensors of unequal shape as if padded with zeros.
                flow = graph.add("AveragePool", flow, kernel_shape=[2, 2], strides=[2, 2])
                flow = graph.pad(flow, channels=width - channels)
                branch = graph.pad(branch, pixels=side // 2 - (side - 1) // 2)
                channels, side = width, side // 2
            flow = graph.add("Relu", graph.add("Add", flow, branch))
    flow = graph.add("Flatten", graph.add("GlobalAveragePool", flow))
    return graph.serialise(graph.add("MatMul", flow, graph.constant(next(graph.layers).reshape(256, 128))))


def _parameters(serialised: bytes) -> Iterator[Array]:
    """A tensor is a version and four dimensions, each a length byte and an integer, then floats."""
    position = 0
    while tag := LAYER_TAG.search(serialised, position):
        position, header = tag.end(), []
        for _ in range(5):
            end = position + 1 + (serialised[position] & 0x0F)
            header.append(int.from_bytes(serialised[position + 1 : end], "little"))
            position = end
        values = np.frombuffer(serialised, "<f4", math.prod(header[1:]), position)
        position += values.nbytes
        yield values


class _Graph:
    def __init__(self, layers: Iterator[Array]) -> None:
        self.layers = layers
        self._nodes: list[NodeProto] = []
        self._constants: list[TensorProto] = []

    def constant(self, value: Any, dtype: type = np.float32) -> str:
        name = f"constant{len(self._constants)}"
        self._constants.append(numpy_helper.from_array(np.asarray(value, dtype), name))
        return name

    def add(self, operator: str, *inputs: str, **attributes: Any) -> str:
        name = f"node{len(self._nodes)}"
        self._nodes.append(helper.make_node(operator, inputs, [name], **attributes))
        return name

    def convolve(self, flow: str, width: int, kernel: int = 3, stride: int = 1) -> str:
        """A convolution with the affine layer that follows it folded in."""
        packed = next(self.layers)
        scale, shift = next(self.layers).reshape(2, width)
        weights = packed[:-width].reshape(width, -1, kernel, kernel) * scale[:, None, None, None]
        bias = packed[-width:] * scale + shift
        pads = [kernel // 2 if stride == 1 else 0] * 4
        return self.add(
            "Conv", flow, self.constant(weights), self.constant(bias), strides=[stride] * 2, pads=pads
        )

    def pad(self, flow: str, channels: int = 0, pixels: int = 0) -> str:
        return self.add("Pad", flow, self.constant([0, 0, 0, 0, 0, channels, pixels, pixels], np.int64))

    def serialise(self, output: str) -> bytes:
        graph = helper.make_graph(
            self._nodes,
            "face_resnet",
            [helper.make_tensor_value_info("chip", TensorProto.FLOAT, [1, 3, 150, 150])],
            [helper.make_tensor_value_info(output, TensorProto.FLOAT, [1, 128])],
            self._constants,
        )
        model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 17)], ir_version=8)
        return bytes(model.SerializeToString())
