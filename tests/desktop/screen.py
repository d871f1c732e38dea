"""The X server's pixels and keyboard, and what a person makes out in those pixels."""

import time

import cv2
import numpy as np

from desktop.machine import OUT
from gazekey.common.stimulus import NO_GUIDE, NO_SMILE, Dot, Guide, Smile, Tint
from support.outside import eventually

WIDTH, HEIGHT = 1024, 576
UNIT = HEIGHT / 100
MARGIN = 3 * UNIT
EDGE = 10  # pixels in which the parked pointer may show
DARK, GREY = Tint(16, 17, 20), Tint(128, 128, 128)
STILL_SECONDS = 1.5
CURSOR_PIXELS = 400  # a blinking cursor changes fewer


class Screen:
    def __init__(self, machine):
        self._machine = machine

    def shot(self):
        pixels = np.memmap(self._machine.path("/run/screen/Xvfb_screen0"), mode="r")[-WIDTH * HEIGHT * 4 :]
        return cv2.cvtColor(pixels.reshape(HEIGHT, WIDTH, 4), cv2.COLOR_BGRA2BGR)

    def save(self, name, shot=None):
        cv2.imwrite(str(OUT / f"{name}.png"), self.shot() if shot is None else shot)

    def send(self, actions):
        """Keys and clicks, in xdotool's words. Returns the time at which they had been sent."""
        server = "$(pgrep -nax Xvfb)"
        self._machine.root(f"""
            [[ {server} =~ -auth\\ ([^ ]+) ]] && export XAUTHORITY=${{BASH_REMATCH[1]}}
            export DISPLAY=:$(ls -t /tmp/.X11-unix | head -n 1 | tr -d X)
            xdotool mousemove {WIDTH - 1} {HEIGHT - 1}
            echo $EPOCHREALTIME >/run/screen/sent
            xdotool {actions}
        """)
        return float(self._machine.path("/run/screen/sent").read_text()) - time.time() + time.monotonic()

    def wait_until_still(self, *, may_be_black=False):
        """As a person waits for a prompt to finish appearing. Clocks and banners lie above it."""
        last, since = self.shot()[HEIGHT // 3 :], time.monotonic()

        def is_still():
            nonlocal last, since
            time.sleep(0.1)
            shot = self.shot()[HEIGHT // 3 :]
            if np.count_nonzero(shot != last) > 3 * CURSOR_PIXELS or not (may_be_black or shot.any()):
                last, since = shot, time.monotonic()
            return time.monotonic() - since > STILL_SECONDS

        eventually(is_still, 90)


def ground(shot):
    """In a corner: a smiley can reach every edge, but no corner."""
    return Tint(*shot[-1, 0, ::-1].tolist())


def is_covered(shot):
    """By one colour from edge to edge, with the dot on it or else in one of gazekey's own grounds."""
    is_even = (shot[0, [0, -1]] == shot[-1, 0]).all()
    return bool(is_even and (ground(shot) in (DARK, GREY) or find_dot(shot)))


def find_dot(shot):
    """Only its centre is pure white."""
    if not (centre := _centre(shot)):
        return None
    return Dot(
        (centre[0] - WIDTH / 2) / (WIDTH / 2 - MARGIN), (HEIGHT / 2 - centre[1]) / (HEIGHT / 2 - MARGIN)
    )


def find_guide(shot):
    """The arrow is black, and fills with a light grey from 4 to 13 units off the dot's centre."""
    offsets, colours = _around_dot(shot, 3.5, 13.5)
    black, light = (colours == 0).all(1), (colours == 240).all(1)
    if (black | light).sum() < 10 * UNIT**2:
        return NO_GUIDE
    way = offsets[black | light].mean()
    way /= abs(way)
    return Guide(
        way.real, way.imag, float(np.clip(((offsets[light] / way).real.max(initial=4) - 4) / 9, 0, 1))
    )


def find_smile(shot):
    """The smiley's face goes from grey to yellow: it loses its blue."""
    _, colours = _around_dot(shot, 1.4, 2.5)
    blue, green, red = colours.T
    face = (
        (blue <= 200)
        & (green >= 199)
        & (green <= 205)
        & (red >= 200)
        & (colours != ground(shot)[::-1]).any(1)
    )
    return Smile(1 - float(np.median(blue[face])) / 200) if face.sum() > 0.3 * len(face) else NO_SMILE


def _centre(shot):
    white = cv2.findNonZero(cv2.inRange(shot[:-EDGE, :-EDGE], (255,) * 3, (255,) * 3))
    if white is None or len(white := white.reshape(-1, 2)) < 6 or np.ptp(white, axis=0).max() > 1.2 * UNIT:
        return None
    return tuple(white.mean(0) + 0.5)


def _around_dot(shot, nearest, farthest):
    """Offsets in units, as right + up * 1j, and the colours there."""
    if not (centre := _centre(shot)):
        return np.zeros(0, complex), np.zeros((0, 3), np.uint8)
    (x, y), reach = centre, farthest * UNIT
    rows, columns = np.mgrid[
        max(int(y - reach), 0) : min(int(y + reach), HEIGHT),
        max(int(x - reach), 0) : min(int(x + reach), WIDTH),
    ]
    offsets = (columns + 0.5 - x + 1j * (y - rows - 0.5)) / UNIT
    within = (abs(offsets) >= nearest) & (abs(offsets) <= farthest)
    return offsets[within], shot[rows[within], columns[within]]
