"""Trains and tries the networks of Ma et al. 2018, on rendered people and on labelled video."""
