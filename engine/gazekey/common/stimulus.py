"""What the engine asks a display to show. No NumPy: the PAM client imports this."""

from enum import StrEnum
from typing import NamedTuple, TypeAlias


class Area(NamedTuple):
    """The part of the screen that the dot can reach, as the display estimates it."""

    width_mm: float
    height_mm: float


class Dot(NamedTuple):
    """From -1 to 1 across the area; right and up are positive."""

    x: float
    y: float


CENTRE = Dot(0, 0)


class Tint(NamedTuple):
    """The colour of the whole display behind the dot, in sRGB."""

    red: int
    green: int
    blue: int


NO_TINT = Tint(0, 0, 0)  # the display's own background


class Veil(NamedTuple):
    """A colour over all that the screen shows, in sRGB. It takes no focus and no click."""

    red: int
    green: int
    blue: int
    opacity: float  # 0 to 1


NO_VEIL = Veil(0, 0, 0, 0.0)


class Guide(NamedTuple):
    """An arrow beside the dot, which fills as the head turns its way. Right and up are positive."""

    x: float
    y: float
    share: float  # 0 to 1


NO_GUIDE = Guide(0.0, 0.0, 0.0)


class Smile(NamedTuple):
    """The dot becomes a smiling face, which fills as the user smiles."""

    share: float  # 0 to 1


NO_SMILE = Smile(-1.0)


class Progress(NamedTuple):
    """A ring round the dot."""

    share: float  # 0 to 1


class DisplayKind(StrEnum):
    """Each takes its own time to put a tint on the screen."""

    TERMINAL = "terminal"
    X11 = "x11"
    WAYLAND = "wayland"
    GNOME_SHELL = "gnome-shell"


class Drawer(StrEnum):
    """Who shows the dot."""

    CALLER = "caller"
    ANY = "any"  # the user's window agent if it can, else the caller


class Hint(StrEnum):
    FOLLOW = "Follow the dot and smile; then the arrow"
    FIT = "Face the camera, in light"
    CHIN_DOWN = "Lower your chin"
    CLOSER = "Sit closer"
    TURN_LEFT = "Eyes on the dot, head a little left"
    TURN_RIGHT = "Eyes on the dot, head a little right"
    TURN_UP = "Eyes on the dot, chin a little up"
    TURN_DOWN = "Eyes on the dot, chin a little down"
    TURN = "Eyes on the dot, head the way of the arrow"
    SMILE = "Relax, then smile broadly"
    NONE = ""


class Advice(StrEnum):
    """Under the preview."""

    NONE = ""  # too few frames so far
    GOOD = "That looks good"
    NO_FACE = "Face the camera, in light"
    CHIN_DOWN = "Lower your chin"
    CLOSER = "Sit closer"
    FURTHER = "Sit further back"
    MORE_LIGHT = "Put more light on your face"
    LESS_LIGHT = "Your face is overexposed: turn away from the light"
    STRAIGHT = "Face the screen, or tilt it toward you"
    GLARE = "Your lenses mirror the screen: tilt the screen or your glasses"


Stimulus: TypeAlias = Dot | Tint | Guide | Smile | Progress | str
