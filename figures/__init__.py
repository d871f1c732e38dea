"""Measures every figure of the manual, and writes it into its page. `make figures` runs it."""
