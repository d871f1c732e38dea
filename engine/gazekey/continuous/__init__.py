"""Continuous identity from eye movements."""
