"""How simulated people move their eyes and heads."""
