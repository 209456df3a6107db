"""Juries and pairwise polls."""
