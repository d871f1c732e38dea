"""Setting up and checking an installed gazekey."""
