"""Options that come from the voters."""

from elections.api.base import ElectionRequests

REQUESTS: list[type[ElectionRequests]] = []
