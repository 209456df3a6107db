"""Candidates' statements and pictures, and the organisation's name and logo."""
