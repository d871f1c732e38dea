"""Surfaces that show the dot. They cannot set the verdict or the timing."""
