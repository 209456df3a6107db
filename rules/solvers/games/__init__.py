"""Optimal strategies of symmetric games, and the urns' kernels."""
