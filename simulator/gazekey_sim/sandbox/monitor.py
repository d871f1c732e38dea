"""A full-screen terminal on the simulated laptop. People see what the display really draws."""

import os
import re
import select
import termios
import threading
from collections.abc import Callable

from gazekey.common.stimulus import NO_GUIDE, NO_SMILE, NO_TINT, Dot, Guide, Smile, Tint
from gazekey.display.terminal import ARROWS, DOT, EMPTY, FULL, LEAVE, RESET, SMILING_DOT

COLUMNS, ROWS = 160, 45
_DOT = re.compile(rf"\x1b\[(\d+);(\d+)H(?:{re.escape(DOT)}|{re.escape(SMILING_DOT)})")
_ARROW_CELL = re.compile(rf"H([{FULL}{EMPTY}]){{1,2}}(?=\x1b)")
_BACKGROUND = re.compile(r"\x1b\[48;2;(\d+);(\d+);(\d+)m\x1b\[2J")
_CLEARED = re.compile(f"{re.escape(RESET)}|(?={re.escape(LEAVE)})")
_CONTROL = re.compile(r"\x1b\[[\d;?]*[A-Za-z]")


class Monitor:
    def __init__(self, columns: int = COLUMNS, rows: int = ROWS) -> None:
        """A smaller terminal sits in the screen's top left corner."""
        self._master, self.terminal = os.openpty()
        termios.tcsetwinsize(self.terminal, (rows, columns))
        self.path = os.ttyname(self.terminal)
        self.written = ""  # since the screen was last cleared
        self.on_output: Callable[[str], None] = lambda text: None
        self.redrawn = threading.Event()
        self._open = True
        self._thread = threading.Thread(target=self._listen, daemon=True)
        self._thread.start()

    def picture(self) -> tuple[Dot | None, str]:
        written = self.written
        text = _CONTROL.sub(" ", written)
        if not (found := _DOT.search(written)):
            return None, text
        row, column = map(int, found.groups())
        return Dot(2 * column / COLUMNS - 1, 1 - (2 * row - 1) / ROWS), text

    def cues(self) -> tuple[Guide, Smile]:
        written = self.written
        smile, cells = Smile(0.0) if SMILING_DOT in written else NO_SMILE, _ARROW_CELL.findall(written)
        for (x, y), head in ARROWS.items():
            if head in written:
                return Guide(x, y, cells.count(FULL) / max(len(cells), 1)), smile
        return NO_GUIDE, smile

    def tint(self) -> Tint:
        found = _BACKGROUND.search(self.written)
        return Tint(*map(int, found.groups())) if found else NO_TINT

    def type(self, keys: str) -> None:
        os.write(self._master, keys.encode())

    def close(self) -> None:
        self._open = False
        self._thread.join()
        os.close(self._master)
        os.close(self.terminal)

    def _listen(self) -> None:
        while self._open:
            if select.select([self._master], [], [], 0.1)[0]:
                more = os.read(self._master, 65536).decode(errors="replace")
                self.written = _CLEARED.split(self.written + more)[-1]
                self.on_output(more)
                self.redrawn.set()
