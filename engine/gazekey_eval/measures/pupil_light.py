"""How the pupil's steady size follows light, in the data of Lazar and Spitschan (2024)."""

from pathlib import Path

import numpy as np
import pyarrow as pa  # type: ignore[import-untyped]
import pyarrow.csv  # type: ignore[import-untyped]

from gazekey.common.arrays import Array
from gazekey.common.errors import BadInputError
from gazekey.continuous.light import RESPONSIVE_LUX

COLUMNS = ("CIE 1931 Y", "diameter_3d", "confidence")
LEAST_CONFIDENCE = 0.6
PUPIL_MM = (1, 9)
LEAST_SAMPLES = 30


def slopes(folder: Path) -> Array:
    """Of log diameter on log light, for each person whom the authors kept."""
    found = []
    for file in sorted(folder.glob("SP???.csv.gz")):
        lux, pupil, confidence = _read(file)
        usable = (confidence > LEAST_CONFIDENCE) & _within(pupil, PUPIL_MM) & _within(lux, RESPONSIVE_LUX)
        if usable.sum() >= LEAST_SAMPLES:
            found.append(np.polyfit(np.log(lux[usable]), np.log(pupil[usable]), 1)[0])
    if not found:
        raise BadInputError(f"{folder} holds no usable file named like SP001.csv.gz.")
    return np.array(found)


def _read(file: Path) -> list[Array]:
    """Not by `read_table`, which ignores case: the set also has a column `CIE 1931 y`."""
    wanted = pyarrow.csv.ConvertOptions(
        include_columns=COLUMNS, column_types=dict.fromkeys(COLUMNS, pa.float64())
    )
    try:
        return [column.to_numpy() for column in pyarrow.csv.read_csv(file, convert_options=wanted).columns]
    except (pa.ArrowException, OSError) as error:
        raise BadInputError(f"{file} is no table of that set: {error}") from error


def _within(values: Array, bounds: tuple[float, float]) -> Array:
    return (values > bounds[0]) & (values < bounds[1])
