"""The most that an organiser may put on a ballot or a roll."""

MAX_CONTESTS = 50
MAX_CANDIDATES = 200
MAX_NAME_LENGTH = 200
MAX_REASON_LENGTH = 500
MAX_DESCRIPTION_LENGTH = 5_000
MAX_STATEMENT_LENGTH = 20_000

MAX_PUBLIC_BYTES = 5 * 2**19
"""Of a request that anyone may send. The API adds room for an election's own names."""
