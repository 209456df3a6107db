"""Posteriors over who is best, and the exact ties among them."""
