"""Reads attempt files, and judges them again."""
