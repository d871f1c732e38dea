"""The text of a file, gzipped or not, in bounded pieces."""

import gzip
import io
import zlib
from collections.abc import Generator
from contextlib import closing
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from gazekey.common.errors import BadInputError
from gazekey.common.inputs import require_regular
from gazekey_eval.readers.signatures import GZIP, first_bytes, may_hold_pictures, why_unreadable

MAX_BYTES = 4_000_000_000
MAX_LINES = 12_000_000
MAX_LINE_LENGTH = 65_536
MAX_EXPANSION = 200  # real exports shrink 3 to 10 times; gzip's utmost is about 1,000
BLOCK_LENGTH = 1 << 20
HEAD_LINES = 300


@dataclass(frozen=True)
class Source:
    path: Path
    # A vendor's messages and names come in any code page, and only the numbers matter.
    undecodable: str = "replace"

    def fault(self, cause: str, line: int | None = None) -> BadInputError:
        return BadInputError(f"{self.path}{'' if line is None else f', line {line}'}: {cause}")

    @cached_property
    def head(self) -> list[str]:
        """The first lines, which tell the format."""
        start = first_bytes(self.path)
        if cause := why_unreadable(start):
            raise self.fault(cause)
        if may_hold_pictures(start):
            raise self.fault("this is a video, a picture or other binary data, not UTF-8 text.")
        with closing(self.blocks(BLOCK_LENGTH // 8)) as blocks:
            _, text = next(blocks, (1, ""))
        if not text.strip():
            raise self.fault("the file is empty.")
        if "\0" in text:
            line = 1 + text.count("\n", 0, text.index("\0"))
            raise self.fault("a zero byte shows that this is damaged, or not UTF-8 text.", line)
        return text.split("\n", HEAD_LINES)[:-1]

    def text(self, limit: int) -> str:
        """The whole of a file that should be small."""
        text = ""
        for _, block in self.blocks():
            text += block
            if len(text) > limit:
                raise self.fault(f"over the limit of {limit:,} characters.")
        return text

    def check_limits(self) -> None:
        """Reads the file through without parsing it."""
        for _ in self.blocks():
            pass

    def blocks(self, length: int = BLOCK_LENGTH) -> Generator[tuple[int, str], None, None]:
        """Runs of whole lines, each with the number of its first line."""
        require_regular(self.path)
        self._check_size(self.path.stat().st_size)
        with self.path.open("rb") as raw:
            unpacked = gzip.GzipFile(fileobj=raw) if raw.peek(2).startswith(GZIP) else raw
            line, expanded = 1, 0
            try:
                with io.TextIOWrapper(unpacked, encoding="utf-8-sig", errors=self.undecodable) as file:
                    while text := file.read(length) + file.readline(MAX_LINE_LENGTH + 1):
                        self._check_lengths(line, text)
                        expanded += len(text)
                        self._check_size(expanded)
                        if expanded > BLOCK_LENGTH + MAX_EXPANSION * raw.tell():
                            raise self.fault(
                                f"it expands over {MAX_EXPANSION} times. If it is real, gunzip it."
                            )
                        text = text if text.endswith("\n") else text + "\n"
                        first, line = line, line + text.count("\n")
                        if line - 1 > MAX_LINES:
                            raise self.fault(f"over the limit of {MAX_LINES:,} lines. Split the file.")
                        yield first, text
            except (gzip.BadGzipFile, EOFError, zlib.error) as error:
                raise self.fault(f"the gzip data is damaged or cut short ({error}).") from error
            except UnicodeDecodeError as error:
                raise self.fault("this is not UTF-8 text. Save it as CSV in UTF-8.") from error

    def _check_size(self, size: int) -> None:
        if size > MAX_BYTES:
            raise self.fault(f"over the limit of {MAX_BYTES / 1e9:g} GB of text. Split the file.")

    def _check_lengths(self, first_line: int, text: str) -> None:
        start = 0
        while len(text) - start > MAX_LINE_LENGTH:
            end = text.rfind("\n", start, start + MAX_LINE_LENGTH + 1)
            if end < 0:
                line = first_line + text.count("\n", 0, start)
                raise self.fault(f"over the limit of {MAX_LINE_LENGTH:,} characters a line.", line)
            start = end + 1
