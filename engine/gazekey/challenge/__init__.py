"""The decisions: state machines that take time-stamped samples and return events."""
