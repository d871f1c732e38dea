"""Rewrites SFace's published graph so that onnxruntime runs it three times as fast, with the same output."""

from collections.abc import Iterator

import numpy as np
import onnx
from onnx import helper, numpy_helper

from gazekey.common.arrays import Array

INPUT = "data"


def speed_up(published: bytes) -> bytes:
    model = onnx.load_from_string(published)
    graph = model.graph
    weights = {tensor.name: numpy_helper.to_array(tensor) for tensor in graph.initializer}
    nodes: list[onnx.NodeProto] = []
    for node in graph.node:
        if node.op_type == "DequantizeLinear":
            weights[node.output[0]] = _dequantized(node, *(weights[name] for name in node.input))
        elif node.op_type == "Reshape":
            weights[node.output[0]] = weights[node.input[0]].reshape(weights[node.input[1]])
        elif node.op_type == "PRelu":
            nodes += _as_convolutions(node, weights)
        else:
            nodes.append(node)
    used = {name for node in nodes for name in node.input}
    tensors = [numpy_helper.from_array(array, name) for name, array in weights.items() if name in used]
    picture = [each for each in graph.input if each.name == INPUT]  # the maker lists every weight there too
    graph.CopyFrom(helper.make_graph(nodes, graph.name, picture, graph.output, tensors))
    return bytes(model.SerializeToString())


def _dequantized(node: onnx.NodeProto, quantized: Array, scale: Array, zero: Array) -> Array:
    size, axis = (helper.get_node_attr_value(node, name) for name in ("block_size", "axis"))
    blocks = np.arange(quantized.shape[axis]) // size
    return np.asarray((quantized.astype(np.float32) - zero.take(blocks, axis)) * scale.take(blocks, axis))


def _as_convolutions(prelu: onnx.NodeProto, weights: dict[str, Array]) -> Iterator[onnx.NodeProto]:
    """a·x + (1 - a)·relu(x). onnxruntime would leave its fast memory layout for each PRelu."""
    (source, slope_name), (target,) = prelu.input, prelu.output
    slope = weights[slope_name].reshape(-1, 1, 1, 1)
    yield helper.make_node("Relu", [source], [f"{target}/relu"])
    for part, values, factor in (("all", source, slope), ("positive", f"{target}/relu", 1 - slope)):
        weights[f"{target}/{part}/factor"] = factor
        inputs = [values, f"{target}/{part}/factor"]
        yield helper.make_node("Conv", inputs, [f"{target}/{part}"], group=len(slope))
    yield helper.make_node("Add", [f"{target}/all", f"{target}/positive"], [target])
