"""The program's version, which every result document names."""

__version__ = "0.8.0"
