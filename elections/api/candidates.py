"""Candidates' statements and pictures, and the organisation's name and logo."""

from elections.api.base import ElectionRequests

REQUESTS: list[type[ElectionRequests]] = []
