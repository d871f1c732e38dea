"""The one place that imports onnxruntime."""

import os
from typing import Any

os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # read on import; the Linux wheels upload otherwise

import onnxruntime


def onnx_session(network: bytes) -> Any:
    """On one thread: more cost CPU and save little time."""
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    return onnxruntime.InferenceSession(network, options, providers=["CPUExecutionProvider"])
