"""From a campaign file to its people and trials."""
