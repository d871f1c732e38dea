"""Where frames and gaze samples come from."""
