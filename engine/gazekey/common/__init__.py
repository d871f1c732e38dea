"""Plain values and small helpers that every layer shares."""
