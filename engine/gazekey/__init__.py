"""Eye-movement authentication: the engine, its displays and its commands."""
