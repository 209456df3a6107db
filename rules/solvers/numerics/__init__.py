"""Integration, interpolation and exact arithmetic."""
