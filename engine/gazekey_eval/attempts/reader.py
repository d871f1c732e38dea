"""Opens an attempt file, within limits of size. `gazekey.capture.attempt_file` writes them."""

import contextlib
import io
import json
import math
import zipfile
import zlib
from collections.abc import Iterator
from enum import StrEnum
from pathlib import Path
from typing import Any

import cv2
import numpy as np
import PIL.Image

from gazekey.auth.liveness.smile import SmileCheck
from gazekey.auth.look import Look
from gazekey.auth.policy import ALL_CHECKS, ALL_DOTS, Display, Policy
from gazekey.capture.attempt_file import FACTS, FORMAT, MOST_FRAME_BYTES, MOST_READS, MOST_VIDEO_BYTES
from gazekey.common.arrays import Image
from gazekey.common.errors import BadInputError
from gazekey.common.face_model import FACE_MODEL, FIRST_FACE_MODEL
from gazekey.common.inputs import require_regular
from gazekey.common.outcome import Status
from gazekey.common.stimulus import Area, DisplayKind, Dot
from gazekey.sensors.camera import Frame
from gazekey_eval.attempts.script import Script, script_of

MOST_FACTS_BYTES = 8_000_000
MOST_LOOKS, MOST_PLACES = 5, 1_000
DAMAGE = (
    *(zipfile.BadZipFile, zlib.error, cv2.error, PIL.Image.DecompressionBombError, OSError, EOFError),
    *(ArithmeticError, AttributeError, LookupError, RuntimeError, TypeError, ValueError),
)


class Verdict(StrEnum):
    ACCEPTED = "accepted"
    REFUSED = "refused"
    NONE = "no verdict"

    @classmethod
    def of(cls, status: str) -> "Verdict":
        return (
            cls.ACCEPTED if status == Status.MATCH else cls.REFUSED if status == Status.NO_MATCH else cls.NONE
        )


class AttemptFile:
    def __init__(self, archive: zipfile.ZipFile) -> None:
        self._archive = archive
        content = self._member(FACTS, MOST_FACTS_BYTES)
        self.facts: dict[str, Any] = json.loads(content, parse_float=_finite, parse_constant=_finite)
        if self.facts["format"] != FORMAT:
            raise ValueError(f"its format is {self.facts['format']!r:.20}, and this version reads {FORMAT}")
        if len(self.facts["reads"]) > MOST_READS or len(self.facts["looks"]) > MOST_LOOKS:
            raise ValueError(f"it has over {MOST_READS:,} frames or {MOST_LOOKS} looks")
        self.times = [_finite(time) for time, _ in self.facts["reads"]]
        self.shapes = [None if shape is None else _shape(*shape) for _, shape in self.facts["reads"]]
        if sum(math.prod(shape) for shape in self.shapes if shape) > MOST_VIDEO_BYTES:
            raise ValueError(f"its frames come to over {MOST_VIDEO_BYTES:,} bytes")
        self.looks = list(map(Look.from_arrays, self.facts["looks"]))
        self.area = Area(*map(float, self.facts["area"]))
        if not min(self.area) > 0:
            raise ValueError("its display has no size")
        dots = tuple(Dot(*each) for each in self.facts.get("dots", ALL_DOTS))
        kind = DisplayKind(self.facts.get("display", DisplayKind.TERMINAL))
        self.display = Display(self.area, dots=dots, kind=kind)
        if len(self.display.dots) > MOST_PLACES:
            raise ValueError(f"its dot has over {MOST_PLACES:,} places")
        self.told = str(self.facts["told"])
        self.is_enrolment = bool(self.facts.get("enrolment"))

    @property
    def policy(self) -> Policy:
        level = self.facts["strictness"]
        if not 0 < level["alpha"] < 1:
            raise ValueError("its alpha is not between 0 and 1")
        return Policy(level["alpha"], float(level["face_threshold"]), self.checks)

    @property
    def checks(self) -> tuple[str, ...]:
        """Nobody can be refused for a smile that was not asked for."""
        return tuple(name for name in ALL_CHECKS if name != SmileCheck.name or self.facts.get("smile"))

    @property
    def has_other_face_model(self) -> bool:
        named = self.facts.get("face_model", FIRST_FACE_MODEL)
        return named != FACE_MODEL or any(look.is_outdated for look in self.looks)

    @property
    def verdict(self) -> Verdict:
        """When it was recorded, on as much of the attempt as the file holds."""
        if self.facts.get("extra_method"):  # which begins only once all else has passed
            return Verdict.ACCEPTED
        if "status" in self.facts:
            return Verdict.of(self.facts["status"])
        if not (self.told and self.facts["draws"]):  # version 0.3 kept only the message
            return Verdict.NONE
        return Verdict.ACCEPTED if self.told.startswith("Recognised") else Verdict.REFUSED

    def script(self, look: Look | None) -> Script:
        return script_of(self.facts, look)

    def frames(self) -> Iterator[Frame]:
        for number, (time, shape) in enumerate(zip(self.times, self.shapes, strict=True)):
            yield Frame(time, self._image(number, shape) if shape else None)

    def _image(self, number: int, shape: tuple[int, int, int]) -> Image:
        if f"{number}.bgr" in self._archive.NameToInfo:
            pixels = self._member(f"{number}.bgr", math.prod(shape))
        else:
            content = self._member(f"{number}.webp", 2 * math.prod(shape) + 1024)
            with PIL.Image.open(io.BytesIO(content), formats=["WEBP"]) as picture:
                if (picture.height, picture.width) != shape[:2]:  # known before a pixel is decoded
                    raise ValueError(f"{number}.webp is not of the size that {FACTS} states")
                pixels = picture.tobytes("raw", "BGR")
        return np.frombuffer(pixels, np.uint8).reshape(shape)

    def _member(self, name: str, most_bytes: int) -> bytes:
        # zipfile unpacks bzip2 and LZMA without a limit.
        if self._archive.getinfo(name).compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise ValueError(f"{name} is packed by another method than deflate")
        with self._archive.open(name) as member:
            if len(content := member.read(most_bytes + 1)) > most_bytes:
                raise ValueError(f"{name} is over {most_bytes:,} bytes")
        return content


@contextlib.contextmanager
def open_attempt(path: Path) -> Iterator[AttemptFile]:
    """Damage that shows only in the block, as in a frame, is bad input too."""
    require_regular(path)
    with path.open("rb") as content:
        try:
            with zipfile.ZipFile(content) as archive:
                file = AttemptFile(archive)
                if file.facts.get("cues"):
                    raise BadInputError(f"{path} was recorded with text cues, which gazekey no longer has.")
                yield file
        except DAMAGE as error:
            why = f"it lacks {error}" if isinstance(error, KeyError) and len(str(error)) < 20 else error
            raise BadInputError(
                f"{path} is no attempt from `gazekey verify --record`: {why!s:.200}."
            ) from error


def _finite(text: str | float) -> float:
    if not math.isfinite(number := float(text)):
        raise ValueError(f"it holds the number {number}")
    return number


def _shape(height: int, width: int, colours: int) -> tuple[int, int, int]:
    if not (min(height, width) > 0 and colours == 3 and int(height) * int(width) * 3 <= MOST_FRAME_BYTES):
        raise ValueError(f"a frame is empty, has no three colours, or is over {MOST_FRAME_BYTES:,} bytes")
    return int(height), int(width), 3
