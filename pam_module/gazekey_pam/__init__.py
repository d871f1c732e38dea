"""The client that pam_gazekey.so starts. It asks the engine and draws the dot."""
