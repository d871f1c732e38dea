"""From frames to a face track, eye measurements and embeddings."""
