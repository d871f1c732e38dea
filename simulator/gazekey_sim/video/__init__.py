"""The screen, the room and the camera."""
