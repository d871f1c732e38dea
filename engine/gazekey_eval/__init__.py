"""Offline work: reading recordings, measuring error rates and fitting models. The daemon uses none of it."""
