"""What each desktop and display manager needs before the dot can show on its lock or login screen."""
