"""Ballot files in, and ballots and results out."""
