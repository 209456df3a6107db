"""Pages, a module for each reader."""
