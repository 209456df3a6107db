"""A contest's outcome in sentences, for pages and files alike."""
