"""Checking a published record. docs/trust.md says what that shows."""
