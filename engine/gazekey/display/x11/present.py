"""X's Present extension, and the XFixes regions that it takes. python-xlib has neither."""

import struct
from collections.abc import Sequence
from typing import Any

from Xlib.protocol import rq, structs

from gazekey.common.errors import GazekeyError
from gazekey.display.picture import Box

COMPLETE_NOTIFY, COMPLETE_NOTIFY_MASK = 1, 2
OPTION_COPY = 2  # never flip to the pixmap, since the next picture is drawn in it
MODE_SKIP = 2
_COMPLETION = struct.Struct("=xB8xIQ")  # mode, serial, and microseconds of CLOCK_MONOTONIC


def _request(number: int, *fields: Any) -> Any:
    layout = rq.Struct(rq.Card8("opcode"), rq.Opcode(number), rq.RequestLength(), *fields)
    return type("Request", (rq.Request,), {"_request": layout})


_PresentPixmap = _request(
    1,
    rq.Window("window"),
    rq.Pixmap("pixmap"),
    rq.Card32("serial"),
    rq.Pad(4),
    rq.Card32("update"),
    rq.Pad(16),
    rq.Card32("options"),
    rq.Pad(28),  # at the next refresh
)
_SelectInput = _request(3, rq.Card32("context"), rq.Window("window"), rq.Card32("mask"))
_CreateRegion = _request(5, rq.Card32("region"))
_SetRegion = _request(11, rq.Card32("region"), rq.List("rectangles", structs.Rectangle))


class Present:
    """Copies a pixmap to a window between two refreshes, and tells when."""

    def __init__(self, display: Any) -> None:
        if missing := {"Present", "XFIXES", "RANDR", "SHAPE"} - set(display.list_extensions()):
            raise GazekeyError(f"The X server lacks {', '.join(sorted(missing))}.")
        self._wire = display.display
        self._opcode = display.query_extension("Present").major_opcode
        self._fixes = display.query_extension("XFIXES").major_opcode
        self._region = self._wire.allocate_resource_id()
        display.xfixes_query_version()
        _CreateRegion(self._wire, opcode=self._fixes, region=self._region)

    def listen(self, window: Any) -> None:
        context = self._wire.allocate_resource_id()
        _SelectInput(
            self._wire, opcode=self._opcode, context=context, window=window, mask=COMPLETE_NOTIFY_MASK
        )

    def copy(self, pixmap: Any, window: Any, boxes: Sequence[Box], serial: int) -> None:
        _SetRegion(self._wire, opcode=self._fixes, region=self._region, rectangles=list(map(tuple, boxes)))
        _PresentPixmap(
            self._wire,
            opcode=self._opcode,
            window=window,
            pixmap=pixmap,
            serial=serial,
            update=self._region,
            options=OPTION_COPY,
        )

    def completed(self, event: Any) -> tuple[int, float] | None:
        """The serial and the time, if this generic event says that a copy is on the screen."""
        if (event.extension, event.evtype) != (self._opcode, COMPLETE_NOTIFY):
            return None
        mode, serial, microseconds = _COMPLETION.unpack_from(bytes(event.data))
        return None if mode == MODE_SKIP else (serial, microseconds / 1e6)
