"""Where the engine is found."""

# Spelled out, because libraries would take the address from the caller's environment.
SYSTEM_BUS = "unix:path=/run/dbus/system_bus_socket"

NAME = "org.gazekey.Engine1"
PATH = "/org/gazekey/Engine1"
INTERFACE = NAME
