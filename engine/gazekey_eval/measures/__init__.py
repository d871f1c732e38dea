"""The engine's own code, run on recorded eyes and faces."""
