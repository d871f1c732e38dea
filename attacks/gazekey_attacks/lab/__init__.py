"""`gazekey lab`: sessions with people at a camera, and their report."""
