"""Counts in which ballots move from candidate to candidate: instant runoff and Scottish STV."""
