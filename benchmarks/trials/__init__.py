"""Trials of a running installation: load, kills, outages and size. See docs/figures.md."""
