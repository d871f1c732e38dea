"""Each function turns results into a piece of Markdown."""
