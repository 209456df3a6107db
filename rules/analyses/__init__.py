"""Analyses that explain a count. They run after it, and never change its result."""
