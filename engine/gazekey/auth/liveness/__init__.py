"""Checks that the face is a living one, each with its thresholds."""
