"""Keeps checking who is at the screen. The decisions, without clock, bus, file or thread."""
