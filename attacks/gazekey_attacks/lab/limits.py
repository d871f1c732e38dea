"""How large a lab's folder may grow. No NumPy: `gazekey --help` imports this."""

MOST_SUBJECTS = 9_999
MOST_ATTEMPTS = 999  # of one species, for one subject
