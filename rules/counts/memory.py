"""The guard that refuses a count before it takes more memory than the limit."""

from rules.errors import InputError
from rules.limits import MAX_MEMORY

_CEILING = MAX_MEMORY - 2**27
"""Leaves room for what is allocated between one look and the next."""
_LEAST_GROWTH = MAX_MEMORY * 3 // 4
"""What a count may always add to its process, which may hold much else, as a notebook does."""


class MemoryGuard:
    """Each solver bounds its own tables. This is for what they come to together."""

    def __init__(self) -> None:
        self._ceiling: int | None = None

    def check(self) -> None:
        """Call it a few times a second. Growth is measured from the first call."""
        used = resident_bytes()
        self._ceiling = self._ceiling or max(_CEILING, used + _LEAST_GROWTH)
        if used > self._ceiling:
            raise InputError(
                f"This count needs more memory than the limit of {MAX_MEMORY // 2**30} GiB. "
                "Count by fewer rules at once, or with fewer candidates."
            )


def resident_bytes() -> int:
    """The memory that this process holds now."""
    import psutil  # A quick count ends before the first look, and starts sooner without it.

    return int(psutil.Process().memory_info().rss)
