"""From trials to measures, and from measures to pages and files."""

FORMAT = "gazekey-campaign-1"  # of report.json
