"""`gazekey demo`."""
