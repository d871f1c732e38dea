"""The window on Wayland."""
