"""A count: several rules run on one profile, with the warnings that their results raise."""
