"""The pages of a jury's judges and of a pairwise poll's voters."""
