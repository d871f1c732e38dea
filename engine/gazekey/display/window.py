"""A full-screen window on X11 or Wayland. Qt runs inside asyncio's loop, and rests while it is hidden."""

import asyncio
import contextlib
import os
import time
from collections.abc import AsyncIterator

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import (
    QColor,
    QGuiApplication,
    QKeyEvent,
    QPainter,
    QPaintEvent,
    QPen,
    QRasterWindow,
    QScreen,
)

from gazekey.common.errors import BadInputError, GazekeyError
from gazekey.common.stimulus import NO_TINT, Area, Dot, Stimulus, Tint
from gazekey.sensors.devices import is_built_in, usb_nodes

BACKGROUND, INK, LIGHT = QColor(128, 128, 128), QColor(0, 0, 0), QColor(255, 255, 255)
MARGIN = 0.025  # of the height, and the dot's radius is half of it
TURNS_PER_SECOND = 0.5
FRAME_SECONDS, RESTING_SECONDS = 1 / 60, 2
REASON_SECONDS = 3  # to read one sentence; any key ends it sooner
PANELS = ("eDP", "LVDS", "DSI")


class Window(QRasterWindow):
    """It keeps no screen: Qt deletes one when its monitor is unplugged."""

    def __init__(self, screen_name: str | None) -> None:
        super().__init__()
        self.setTitle("gazekey")
        self.setFlags(Qt.WindowType.FramelessWindowHint | Qt.WindowType.WindowStaysOnTopHint)
        self.setCursor(Qt.CursorShape.BlankCursor)
        self.caption = ""
        self.screens_changed = asyncio.Event()
        self._screen_name = screen_name
        self._dot: Dot | None = None
        self._hint = self._notice = self._reason = ""
        self._reason_ends: asyncio.TimerHandle | None = None
        self._tint = NO_TINT
        self._key: asyncio.Future[bool] | None = None
        self._shown = asyncio.Event()

    @property
    def area(self) -> Area:
        """Some monitors report no size, or a wild one."""
        size = _cameras_screen(self._screen_name).physicalSize()
        known = 150 <= size.width() <= 1500 and 100 <= size.height() <= 1000
        width, height = (size.width(), size.height()) if known else (310, 174)
        return Area(width - 2 * MARGIN * height, height * (1 - 2 * MARGIN))

    def draw(self, stimulus: Stimulus) -> None:
        if isinstance(stimulus, Dot):
            self._dot, self._notice, self._reason = stimulus, "", ""
        elif isinstance(stimulus, Tint):
            self._tint = stimulus
        elif isinstance(stimulus, str):
            self._hint = stimulus
        self._raise()

    def say(self, line: str, *, ring: bool = False) -> None:
        """Only what would ring a terminal's bell is worth covering the screen for."""
        if ring:
            self._notice = line
            self._raise()

    def explain(self, reason: str) -> None:
        """It outlasts `restore` for a moment."""
        if self._reason_ends:
            self._reason_ends.cancel()
        self._reason = reason
        self._reason_ends = asyncio.get_running_loop().call_later(REASON_SECONDS, self._drop_reason)
        self._raise()

    async def wait_for_enter(self) -> bool:
        """False for Escape."""
        self._key = asyncio.get_running_loop().create_future()
        agreed = await self._key
        self._notice = ""
        return agreed

    def restore(self) -> None:
        self._dot, self._hint, self._notice, self._tint = None, "", "", NO_TINT
        if not self._reason:
            self._shown.clear()
            self.hide()
        QGuiApplication.processEvents()

    async def animate(self) -> None:
        while True:
            self.update()
            QGuiApplication.processEvents()
            await asyncio.sleep(FRAME_SECONDS)
            with contextlib.suppress(TimeoutError):
                async with asyncio.timeout(RESTING_SECONDS):
                    await self._shown.wait()

    def keyPressEvent(self, event: QKeyEvent) -> None:  # noqa: N802
        if not event.isAutoRepeat():
            self._drop_reason()
        agreed = event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter)
        if event.isAutoRepeat() or not (agreed or event.key() == Qt.Key.Key_Escape):
            return
        if self._key and not self._key.done():
            self._key.set_result(agreed)
        elif not (agreed or self._dot):
            self.restore()

    def paintEvent(self, event: QPaintEvent) -> None:  # noqa: N802
        width, height = self.width(), self.height()
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.fillRect(
                0, 0, width, height, BACKGROUND if self._tint == NO_TINT else QColor(*self._tint)
            )
            font = painter.font()
            font.setPixelSize(max(height // 36, 1))
            painter.setFont(font)
            painter.setPen(QPen(INK, 2))
            lines = ((self.caption, 0.1), (self._hint, 0.58), (self._reason, 0.7), (self._notice, 0.85))
            for text, level in lines:
                painter.drawText(
                    QRectF(0, (level - 0.05) * height, width, 0.1 * height),
                    Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap,
                    text,
                )
            if self._dot:
                self._paint_dot(painter, self._dot)
            elif self._hint:  # the guide goes with the first dot: it would pull the eyes away
                painter.drawEllipse(QPointF(width / 2, 0.36 * height), 0.12 * height, 0.16 * height)

    def _paint_dot(self, painter: QPainter, dot: Dot) -> None:
        """A small spinning cross holds the gaze better than a still disc."""
        margin = MARGIN * self.height()
        painter.translate(
            self.width() / 2 + dot.x * (self.width() / 2 - margin),
            self.height() / 2 - dot.y * (self.height() / 2 - margin),
        )
        painter.rotate(360 * (time.monotonic() * TURNS_PER_SECOND % 1))
        painter.setPen(Qt.PenStyle.NoPen)
        for quarter in range(4):
            painter.setBrush((LIGHT, INK)[quarter % 2])
            painter.drawPie(QRectF(-margin / 2, -margin / 2, margin, margin), quarter * 90 * 16, 90 * 16)

    def _drop_reason(self) -> None:
        had_reason, self._reason = self._reason, ""
        if had_reason and not (self._dot or self._hint or self._notice):
            self.restore()

    def _raise(self) -> None:
        if not self._shown.is_set():
            self._shown.set()
            QGuiApplication.processEvents()  # a monitor may have gone while Qt rested
            screen = _cameras_screen(self._screen_name)
            self.setScreen(screen)
            self.setGeometry(screen.geometry())
            self.showFullScreen()
            self.requestActivate()
        self.update()
        QGuiApplication.processEvents()


@contextlib.asynccontextmanager
async def open_window(screen_name: str | None = None) -> AsyncIterator[Window]:
    if not (os.environ.get("WAYLAND_DISPLAY") or os.environ.get("DISPLAY")):
        raise GazekeyError("There is no desktop here: neither WAYLAND_DISPLAY nor DISPLAY is set.")
    application = QGuiApplication(["gazekey"])
    application.setQuitOnLastWindowClosed(False)
    names = [screen.name() for screen in application.screens()]
    if screen_name and screen_name not in names:
        raise BadInputError(f"There is no screen {screen_name!r}. Choose from: {', '.join(names)}.")
    window = Window(screen_name)
    for change in (application.screenAdded, application.screenRemoved, application.primaryScreenChanged):
        change.connect(lambda _: window.screens_changed.set())
    animation = asyncio.create_task(window.animate())
    try:
        yield window
    finally:
        animation.cancel()
        window.restore()


def _cameras_screen(name: str | None) -> QScreen:
    """A built-in camera sits on the laptop's panel; any other is taken to be on the primary screen."""
    screens = {screen.name(): screen for screen in QGuiApplication.screens()}
    if name and name in screens:
        return screens[name]
    panels = [screen for each, screen in screens.items() if each.startswith(PANELS)]
    return panels[0] if panels and all(map(is_built_in, usb_nodes())) else QGuiApplication.primaryScreen()
