"""The marked places in the pages. Each mark holds the version and a checksum, which tests compare."""

import re
import tomllib
import zlib
from collections.abc import Callable, Iterator
from pathlib import Path

from figures.measurements import ROOT

PLACE = re.compile(r"<!-- figure (?P<name>\S+) ?(?P<stamp>[^>]*)-->\n(?P<text>.*?)<!-- end -->", re.DOTALL)


def pages() -> list[Path]:
    return [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


def release() -> str:
    """Such as 0.6: a patch release keeps its figures."""
    version: str = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["version"]
    return version.rpartition(".")[0]


def filled(page: str, draw: Callable[[str], str], version: str) -> str:
    def fill(place: re.Match[str]) -> str:
        text = f"\n{draw(place['name'])}\n\n"
        return f"<!-- figure {place['name']} {_stamp(text, version)}-->\n{text}<!-- end -->"

    return PLACE.sub(fill, page)


def stale(page: str, version: str) -> Iterator[str]:
    """The figures that another version measured, or that were changed by hand."""
    return (
        place["name"] for place in PLACE.finditer(page) if place["stamp"] != _stamp(place["text"], version)
    )


def _stamp(text: str, version: str) -> str:
    return f"{version} {zlib.crc32(text.encode()):08x} "
