"""A private bus, engine and PAM folder, with a simulated person at the camera."""
