"""The papers' experiments, on ballots and comparisons that are drawn from a seed."""
