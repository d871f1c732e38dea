"""From trials to measures, and from measures to pages and files."""
