"""The dot challenge, and the replay bound that it gives."""
