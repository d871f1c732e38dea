"""Finds Enter and Escape in a keyboard's map, with the library that the compositor itself uses."""

import ctypes
import os
from ctypes import POINTER, byref, c_char_p, c_int, c_uint32, c_void_p
from functools import cache

from gazekey.common.errors import GazekeyError
from gazekey.display.surface import KEYSYMS, Event

TEXT_FORMAT = 1
NO_DEFAULT_INCLUDES = 1
CODE_OFFSET = 8  # from Wayland's key codes to XKB's
CODES = 768  # Linux's KEY_CNT


def read_keys(descriptor: int, size: int) -> dict[int, Event]:
    """By Wayland's key code."""
    xkb, keys = _library(), {}
    context = xkb.xkb_context_new(NO_DEFAULT_INCLUDES)
    if keymap := xkb.xkb_keymap_new_from_string(context, os.pread(descriptor, size, 0), TEXT_FORMAT, 0):
        symbols = POINTER(c_uint32)()
        for code in range(CODES):
            found = xkb.xkb_keymap_key_get_syms_by_level(keymap, code + CODE_OFFSET, 0, 0, byref(symbols))
            if found and symbols[0] in KEYSYMS:
                keys[code] = KEYSYMS[symbols[0]]
        xkb.xkb_keymap_unref(keymap)
    xkb.xkb_context_unref(context)
    return keys


@cache
def _library() -> ctypes.CDLL:
    try:
        xkb = ctypes.CDLL("libxkbcommon.so.0")
    except OSError as error:
        raise GazekeyError(f"The window needs libxkbcommon: {error}") from error
    xkb.xkb_context_new.restype = xkb.xkb_keymap_new_from_string.restype = c_void_p
    xkb.xkb_keymap_new_from_string.argtypes = c_void_p, c_char_p, c_int, c_int
    xkb.xkb_keymap_key_get_syms_by_level.argtypes = c_void_p, c_uint32, c_uint32, c_uint32, c_void_p
    xkb.xkb_keymap_unref.argtypes = xkb.xkb_context_unref.argtypes = (c_void_p,)
    return xkb
