"""Fits the population model on real people. Needs the `train` extra."""
