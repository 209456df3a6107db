"""Sums over all orders: exact, pruned or sampled."""
