"""Any setting as JSON data that comes out the same in every process."""

import dataclasses
import json
import math
from collections.abc import Mapping, Set
from typing import Any

import numpy as np


def plain(value: Any) -> Any:
    if dataclasses.is_dataclass(value) and not isinstance(value, type):
        return {field.name: plain(getattr(value, field.name)) for field in dataclasses.fields(value)}
    if isinstance(value, Mapping):
        return {key if type(key) is str else str(plain(key)): plain(item) for key, item in value.items()}
    if isinstance(value, Set):
        return sorted(map(plain, value), key=str)
    if isinstance(value, list | tuple):
        return [plain(item) for item in value]
    if isinstance(value, np.ndarray | np.generic):
        return plain(value.tolist())
    if isinstance(value, float) and not math.isfinite(value):
        return json.dumps(value)
    if value is None or isinstance(value, int | float | str):
        return value
    if callable(value):  # its text would hold an address
        return getattr(value, "__qualname__", type(value).__qualname__)
    return type(value).__qualname__ if str(value) == object.__repr__(value) else str(value)
