"""What the engine keeps on disk for each user."""
