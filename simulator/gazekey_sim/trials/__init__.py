"""Logins and watches of many simulated people."""
