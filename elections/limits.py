"""The most that an organiser may put on a ballot or a roll."""

MAX_CONTESTS = 50
MAX_CANDIDATES = 200
MAX_ENTRIES = 1_000
"""Of a jury or a pairwise poll, in which nobody sees them all at once."""
MAX_LEAST_LOOKS = 100
MAX_NOTE_LENGTH = 5_000
MAX_NAME_LENGTH = 200
MAX_REASON_LENGTH = 500
MAX_DESCRIPTION_LENGTH = 5_000
MAX_STATEMENT_LENGTH = 20_000
MAX_LINK_LENGTH = 2_000

MAX_PICTURE_BYTES = 15_000_000
MAX_PICTURE_PIXELS = 16_000_000
MAX_JPEG_PIXELS = 52_000_000
"""A phone's photograph may have 50 million. A JPEG can be shrunk while it is decoded."""

MAX_PUBLIC_BYTES = 5 * 2**19
"""Of a request that anyone may send. The API adds room for an election's own names."""


def most_candidates(is_judged: bool) -> int:
    """In one contest."""
    return MAX_ENTRIES if is_judged else MAX_CANDIDATES
