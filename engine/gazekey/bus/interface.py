"""The interface file is the one place that gives the methods' and signals' types."""

from pathlib import Path

from dbus_fast.introspection import Node

from gazekey.common.bus_names import INTERFACE

XML = Path(__file__).with_name(f"{INTERFACE}.xml").read_text()
(_interface,) = Node.parse(XML).interfaces
METHODS = {method.name: method.in_signature for method in _interface.methods}
SIGNALS = {signal.name: signal.signature for signal in _interface.signals}
