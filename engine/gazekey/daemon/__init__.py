"""The engine as a running service."""
