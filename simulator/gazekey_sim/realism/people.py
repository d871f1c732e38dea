"""The real people: half to fit on, and half to compare with."""

import csv
import gzip
import zlib
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from gazekey.common.arrays import Array
from gazekey.common.errors import BadInputError
from gazekey_eval.readers.manifest import Entry, read_manifest

LEAST_CONFIDENCE = 0.6


def is_fitted(person: str) -> bool:
    """By name alone, so that a person who is in two sets is on one side in both."""
    return zlib.crc32(person.encode()) % 1000 < 500


def entries(data: Path, source: str, *, fitted: bool) -> list[Entry]:
    return [
        each for each in read_manifest(data / source / "manifest.csv") if is_fitted(each.person) == fitted
    ]


def pupils(folder: Path, *, fitted: bool) -> Iterator[tuple[Array, Array]]:
    """Lux and millimetres for each person of Lazar and Spitschan whom they kept."""
    files = sorted(folder.glob("SP???.csv.gz"))
    if not files:
        raise BadInputError(f"{folder} holds no file named like SP001.csv.gz.")
    for file in (file for file in files if is_fitted(file.name[:5]) == fitted):
        with gzip.open(file, "rt", newline="") as text:
            columns = ("CIE 1931 Y", "diameter_3d", "confidence")
            rows = [[float(row[name] or "nan") for name in columns] for row in csv.DictReader(text)]
        lux, mm, confidence = np.transpose(rows)
        usable = (confidence > LEAST_CONFIDENCE) & (mm > 1) & (mm < 9) & (lux > 0)
        yield lux[usable], mm[usable]
