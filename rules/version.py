"""The program's version, which every result document names."""

__version__ = "0.2.0"
