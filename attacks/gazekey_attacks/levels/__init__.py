"""Carries one attempt to the engine: a login at each level, or a watched session."""
