"""Counting contests in the background, and filling their seats."""
