"""Keeps other people's text from acting on a terminal or a log."""


def printable(text: str) -> str:
    return "".join(char if char.isprintable() else repr(char)[1:-1] for char in text)
