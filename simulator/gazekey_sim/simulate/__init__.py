"""`gazekey simulate`: from a scenario to files."""
