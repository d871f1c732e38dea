"""Which monitor the camera is on, and how much of it the dot can reach."""

from collections.abc import Sequence
from typing import NamedTuple

from gazekey.common.stimulus import Area
from gazekey.display import look
from gazekey.sensors.devices import is_built_in, usb_nodes

PANELS = ("eDP", "LVDS", "DSI")
USUAL_MM = (310, 174)  # a 14-inch laptop
SHORTER_MM, LONGER_MM = (100, 1000), (150, 1500)  # some monitors report no size, or a wild one


class Monitor(NamedTuple):
    name: str
    width_mm: int  # as it is turned
    height_mm: int

    @property
    def area(self) -> Area:
        shorter, longer = sorted((self.width_mm, self.height_mm))
        known = SHORTER_MM[0] <= shorter <= SHORTER_MM[1] and LONGER_MM[0] <= longer <= LONGER_MM[1]
        width, height = (self.width_mm, self.height_mm) if known else USUAL_MM
        margins = 2 * look.MARGIN / 100 * min(width, height)
        return Area(width - margins, height - margins)


def cameras_monitor(monitors: Sequence[Monitor], name: str | None) -> Monitor | None:
    """The named one, while it is there. Else a built-in camera is on the laptop's panel, and any other
    is taken to be on the first monitor that is not such a panel."""
    if named := next((monitor for monitor in monitors if monitor.name == name), None):
        return named
    built_in = all(map(is_built_in, usb_nodes()))
    return min(monitors, key=lambda monitor: monitor.name.startswith(PANELS) != built_in, default=None)
