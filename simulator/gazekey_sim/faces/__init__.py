"""Invented faces, and how they are drawn."""
