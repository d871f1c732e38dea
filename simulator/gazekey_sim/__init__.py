"""Simulated people, light and cameras, and a sandbox that sets them before a real engine."""
