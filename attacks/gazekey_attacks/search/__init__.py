"""Finds the settings with which an attack does best, and tries them on fresh people."""
