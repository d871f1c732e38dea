"""What shows the dot. It cannot set the verdict or the timing."""
