"""Keeps other people's text from acting on a terminal, a log or a spreadsheet."""


def printable(text: str) -> str:
    if text.isprintable():
        return text
    return "".join(char if char.isprintable() else repr(char)[1:-1] for char in text)


def as_cell(text: str) -> str:
    """For CSV: what a spreadsheet would run as a formula follows an apostrophe."""
    return printable(f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text)
