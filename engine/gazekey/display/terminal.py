"""Draws the dot on a terminal, and puts the terminal back as it was."""

import asyncio
import contextlib
import fcntl
import os
import struct
import termios
from types import TracebackType
from typing import Any, Self

from gazekey.common.errors import GazekeyError
from gazekey.common.stimulus import (
    NO_GUIDE,
    NO_SMILE,
    NO_TINT,
    Area,
    Dot,
    Guide,
    Progress,
    Smile,
    Stimulus,
    Tint,
)
from gazekey.common.text import printable

ENTER = "\x1b[?1049h\x1b[?25l"  # the alternate screen, without a cursor
LEAVE = "\x1b[0m\x1b[2J\x1b[H\x1b[?25h\x1b[?1049l"  # pam_gazekey.c has a copy
RESET, ERASE = "\x1b[H\x1b[0m", "\x1b[2J"
TINT = "\x1b[38;2;0;0;0m\x1b[48;2;{};{};{}m"  # black on it; a console takes its nearest colour
DOT = "\x1b[7m  \x1b[0m"  # two cells in reverse video are square, in any font and colours
SMILING_DOT = "\x1b[7m:)\x1b[0m"
BELL = "\a"
# A text console's font has all of these.
ARROWS = {(1, 0): "→", (-1, 0): "←", (0, 1): "↑", (0, -1): "↓"}
EMPTY, FULL, LINE = "·", "█", "─"
GUIDE_CELLS = (8, 4)  # across or up: the same length on the screen
PROGRESS_CELLS = 20
CELL_MM = (2.0, 4.0)  # a usual font; the engine learns the true scale
MIN_COLUMNS, MIN_ROWS = 40, 12


class Terminal:
    """Takes the screen over at the first `draw`. The top row names what is asking."""

    def __init__(self, path: str, title: str) -> None:
        self._path, self._title = path, printable(title)
        self._dot: Dot | None = None
        self._hint, self._tint = "", NO_TINT
        self._guide, self._smile, self._progress = NO_GUIDE, NO_SMILE, 0.0
        self._drawn = ""
        self._saved: list[Any] | None = None
        try:
            self._descriptor = os.open(path, os.O_RDWR | os.O_NOCTTY)
        except OSError as error:
            raise GazekeyError(f"Gaze needs a terminal, and {path} is none: {error.strerror}.") from error
        try:
            self._measure()
        except GazekeyError:
            os.close(self._descriptor)
            raise

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: type | None, error: BaseException | None, trace: TracebackType | None) -> None:
        self.restore()
        os.close(self._descriptor)

    @property
    def area(self) -> Area:
        return Area((self._columns - 2) * CELL_MM[0], (self._rows - 2) * CELL_MM[1])

    def draw(self, stimulus: Stimulus) -> None:
        if isinstance(stimulus, Dot):
            self._dot = stimulus
        elif isinstance(stimulus, Tint):
            self._tint = stimulus
        elif isinstance(stimulus, Guide):
            self._guide = stimulus
        elif isinstance(stimulus, Smile):
            self._smile = stimulus
        elif isinstance(stimulus, Progress):
            self._progress = stimulus.share
        else:
            self._hint = printable(stimulus)
        picture = RESET + ("" if self._tint == NO_TINT else TINT.format(*self._tint)) + ERASE
        picture += self._centred(1, self._title) + self._centred(self._rows // 2 + 3, self._hint)
        if self._progress:
            done = round(self._progress * PROGRESS_CELLS)
            picture += self._centred(2, LINE * done + EMPTY * (PROGRESS_CELLS - done))
        if self._dot:
            column = 1 + round((1 + self._dot.x) / 2 * (self._columns - 2))
            row = 2 + round((1 - self._dot.y) / 2 * (self._rows - 2))
            dot = DOT if self._smile == NO_SMILE else SMILING_DOT
            picture += self._arrow(row, column) + f"\x1b[{row};{column}H{dot}"
        if picture == self._drawn:  # most changes of a share are under one cell
            return
        self._drawn = picture
        with contextlib.suppress(OSError, termios.error):  # a vanished display just fails the attempt
            os.write(self._descriptor, (self._take_over() + picture).encode())

    def restore(self) -> None:
        saved, self._saved = self._saved, None
        self._dot, self._hint, self._tint = None, "", NO_TINT
        self._guide, self._smile, self._progress, self._drawn = NO_GUIDE, NO_SMILE, 0.0, ""
        if saved:
            with contextlib.suppress(OSError, termios.error):
                os.write(self._descriptor, LEAVE.encode())
                termios.tcsetattr(self._descriptor, termios.TCSANOW, saved)
                # Keys typed meanwhile may be a password, which the shell must not get.
                termios.tcflush(self._descriptor, termios.TCIFLUSH)

    def say(self, line: str, *, ring: bool = False) -> None:
        with contextlib.suppress(OSError):
            os.write(self._descriptor, f"{BELL * ring}{printable(line)}\r\n".encode())

    async def wait_for_enter(self) -> bool:
        """The line is thrown away unread, in case it is a password."""
        loop, typed = asyncio.get_running_loop(), asyncio.Event()
        termios.tcflush(self._descriptor, termios.TCIFLUSH)
        loop.add_reader(self._descriptor, typed.set)
        try:
            await typed.wait()
        finally:
            loop.remove_reader(self._descriptor)
        termios.tcflush(self._descriptor, termios.TCIFLUSH)
        self._measure()
        return True

    def _measure(self) -> None:
        if not os.isatty(self._descriptor):
            raise GazekeyError(f"Gaze needs a terminal, and {self._path} is none.")
        self._rows, self._columns = struct.unpack(
            "HH4x", fcntl.ioctl(self._descriptor, termios.TIOCGWINSZ, bytes(8))
        )
        if self._columns < MIN_COLUMNS or self._rows < MIN_ROWS:
            raise GazekeyError(f"Gaze needs a terminal of at least {MIN_COLUMNS}x{MIN_ROWS}.")
        with contextlib.suppress(OSError):  # only the controlling terminal can tell
            if os.tcgetpgrp(self._descriptor) not in (0, os.getpgrp()):
                raise GazekeyError("Gaze cannot draw from the background.")

    def _take_over(self) -> str:
        if self._saved:
            return ""
        self._saved = termios.tcgetattr(self._descriptor)
        quiet = termios.tcgetattr(self._descriptor)
        quiet[3] &= ~termios.ECHO
        quiet[6][termios.VSUSP] = b"\0"  # Ctrl-Z would leave the screen taken
        termios.tcsetattr(self._descriptor, termios.TCSANOW, quiet)
        return ENTER

    def _arrow(self, row: int, column: int) -> str:
        """A track from the dot to an arrowhead, along the nearer axis. It fills from the dot."""
        x, y, share = self._guide
        if not (x or y):
            return ""
        right, up = (1 if x > 0 else -1, 0) if abs(x) >= abs(y) else (0, 1 if y > 0 else -1)
        length = GUIDE_CELLS[abs(up)]
        cells = (FULL * round(share * length)).ljust(length, EMPTY) + ARROWS[right, up]
        first_row, first_column = row - up, column + {1: 3, 0: 0, -1: -2}[right]
        places = [(first_row - up * step, first_column + right * step) for step in range(len(cells))]
        return "".join(
            f"\x1b[{at_row};{at_column}H{cell * (1 + abs(up))}"
            for (at_row, at_column), cell in zip(places, cells, strict=True)
            if 1 < at_row <= self._rows and 1 <= at_column <= self._columns
        )

    def _centred(self, row: int, text: str) -> str:
        text = text[: self._columns]
        return f"\x1b[{row};{1 + (self._columns - len(text)) // 2}H{text}"


def write_line(path: str, line: str) -> None:
    """On a terminal of any size, if there is one."""
    with contextlib.suppress(OSError):
        descriptor = os.open(path, os.O_WRONLY | os.O_NOCTTY | os.O_NONBLOCK)
        try:
            os.write(descriptor, f"{printable(line)}\r\n".encode())
        finally:
            os.close(descriptor)
