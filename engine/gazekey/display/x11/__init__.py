"""The window on X11."""
