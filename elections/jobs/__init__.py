"""Keeping background work going, and telling whether it is."""
