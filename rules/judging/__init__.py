"""Juries and pairwise polls: what to ask next, where things stand, and when to stop."""
