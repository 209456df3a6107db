"""Ballots, their pairwise tally, and what can be read from that tally alone."""
