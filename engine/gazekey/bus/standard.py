"""Answers the calls that are not for the engine's own methods, as the D-Bus specification asks."""

import contextlib
from pathlib import Path

from dbus_fast import ErrorType, Message

from gazekey.bus.connection import MAX_UNASKED_BYTES
from gazekey.bus.interface import METHODS, XML
from gazekey.common.bus_names import PATH

MACHINE_ID = Path("/etc/machine-id")


def answer(call: Message) -> Message:
    folder = f"{call.path}/".replace("//", "/")
    match call.member:
        case "Ping":
            return Message.new_method_return(call)
        case "GetMachineId":
            with contextlib.suppress(OSError):
                return Message.new_method_return(call, "s", [MACHINE_ID.read_text().strip()])
        case "Introspect" if call.path == PATH:
            return Message.new_method_return(call, "s", [XML])
        case "Introspect" if PATH.startswith(folder):
            child = PATH.removeprefix(folder).partition("/")[0]
            return Message.new_method_return(call, "s", [f'<node><node name="{child}"/></node>'])
    if call.path != PATH:
        return Message.new_error(call, ErrorType.UNKNOWN_OBJECT, f"The engine is at {PATH}.")
    if (signature := METHODS.get(call.member or "")) in (None, call.signature):
        return Message.new_error(call, ErrorType.UNKNOWN_METHOD, "The engine has no such method.")
    advice = f"{call.member} takes {signature}, in a message of up to {MAX_UNASKED_BYTES} bytes."
    return Message.new_error(call, ErrorType.INVALID_ARGS, advice)
