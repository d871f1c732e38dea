"""Fits simulated people to real recordings, and sets the two side by side."""
