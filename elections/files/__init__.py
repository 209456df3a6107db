"""Ballot files in, and ballots, results and the record out."""
