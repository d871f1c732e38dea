"""Gaze recordings and the manifests that list them."""
