"""Who gets in. Plain state machines: no clock, bus, file or thread."""
