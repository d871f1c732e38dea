"""Takes a recording from the engine, and saves it with each frame as a lossless WebP picture."""

import io
import json
import os
import tempfile
import zipfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import BinaryIO

import PIL.Image

from gazekey.capture.attempt_file import FACTS
from gazekey.common.files import DRAFT

QUICKEST = {"lossless": True, "method": 0, "quality": 25}  # without loss, quality only means effort


def fetch(made: Path, target: Path) -> None:
    """Only whoever ran the command may read the copy. It appears whole or not at all."""
    with os.fdopen(os.open(made, os.O_NOFOLLOW), "rb") as original:
        made.unlink()
        descriptor, draft = tempfile.mkstemp(prefix=DRAFT, dir=target.parent)
        try:
            with os.fdopen(descriptor, "wb") as copy:
                pack(original, copy)
                copy.flush()
                os.fsync(descriptor)
                os.fchown(descriptor, invoker(), -1)
            Path(draft).replace(target)
        finally:
            Path(draft).unlink(missing_ok=True)


def invoker() -> int:
    """The uid that ran sudo; or else -1, which `chown` takes for no change."""
    return int(os.environ.get("SUDO_UID", -1)) if os.geteuid() == 0 else -1


def pack(original: BinaryIO, copy: BinaryIO) -> None:
    with zipfile.ZipFile(original) as raw, zipfile.ZipFile(copy, "w") as packed:
        packed.writestr(FACTS, facts := raw.read(FACTS), zipfile.ZIP_DEFLATED)
        shapes = {number: shape for number, (_, shape) in enumerate(json.loads(facts)["reads"]) if shape}

        def compress(number: int) -> bytes:
            height, width, _ = shapes[number]
            picture = PIL.Image.frombytes("RGB", (width, height), raw.read(f"{number}.bgr"), "raw", "BGR")
            picture.save(content := io.BytesIO(), "WEBP", **QUICKEST)
            return content.getvalue()

        with ThreadPoolExecutor(os.cpu_count()) as threads:
            for number, content in zip(shapes, threads.map(compress, shapes), strict=True):
                packed.writestr(f"{number}.webp", content)
