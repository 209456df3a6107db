"""Options that come from the voters."""
