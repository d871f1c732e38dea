"""Attackers for the simulator."""
