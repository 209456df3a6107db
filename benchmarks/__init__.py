"""Measurements behind docs/figures.md. Run one with `python -m benchmarks NAME FOLDER`."""
