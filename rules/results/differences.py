"""How what a record states differs from what a recount finds."""

import math
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise

from rules.prose.words import listed

ROUNDING = 1e-7
"""More than two machines' arithmetic can differ by."""


def differs(what: str, stated: object, found: object, error: float = 0.0) -> Iterator[str]:
    """A sentence, unless the two agree to within rounding and an `error`."""
    if isinstance(stated, Mapping) and isinstance(found, Mapping) and stated.keys() == found.keys():
        wrong = (key for key in found if not _agree(stated[key], found[key], error))
        if (key := next(wrong, None)) is None:
            return
        what, stated, found = f"{what} of {key}", stated[key], found[key]
    if not _agree(stated, found, error):
        yield f"{what}: the record says {_shown(stated)}, and the recount {_shown(found)}."


def out_of_order(
    ranking: Sequence[str], figure: Mapping[str, float], what: str, error: float = ROUNDING
) -> Iterator[str]:
    """A sentence, if someone is ranked above another whose figure is higher by over an `error`."""
    for above, below in pairwise(ranking):
        if figure[below] > figure[above] and not _agree(figure[above], figure[below], error):
            yield f"the ranking puts {above} above {below}, against their {what}."
            return


def _agree(stated: object, found: object, error: float) -> bool:
    if isinstance(stated, int | float) and isinstance(found, int | float):
        whole = isinstance(stated, int) and isinstance(found, int)
        close = not whole and math.isclose(stated, found, rel_tol=1e-9, abs_tol=ROUNDING + error)
        return close or stated == found
    return stated == found


def _shown(value: object) -> str:
    if isinstance(value, list | tuple) and all(isinstance(item, str) for item in value):
        return listed(value) or "nobody"
    return "nothing" if value is None else str(value)[:200]
