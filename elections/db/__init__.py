"""Locks, bulk writes and deletion, on SQLite and on PostgreSQL."""
