"""Storing ballots while voting is open, and sealing them at the close."""
