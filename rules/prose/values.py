"""Python values as short text, for a prompt, a notebook or an error."""

import os
from collections.abc import Mapping
from dataclasses import fields, is_dataclass
from itertools import islice

import numpy as np

_ITEMS = (10, 3, 1)
"""The most items shown of a collection, and of one within it, and of any deeper one."""
_DATACLASSES = 4
"""The most shown of a collection of dataclasses, each of which is long."""
_LETTERS = 200


class Brief:
    """A base for dataclasses whose `repr` would otherwise grow with the number of candidates."""

    def __init_subclass__(cls) -> None:
        # `dataclass` writes a `__repr__` for each class that does not have one of its very own.
        if "__repr__" not in vars(cls):
            cls.__repr__ = brief  # type: ignore[method-assign]


def brief(value: object, depth: int = 0) -> str:
    """Like `repr`, with long collections and texts cut short.

    >>> brief(("A",)), brief([list(range(1000))])
    ("('A',)", '[[0, 1, 2, … 997 more]]')
    """
    if is_dataclass(value) and not isinstance(value, type):
        parts = (
            f"{each.name}={brief(getattr(value, each.name), depth)}"
            for each in fields(value)
            if each.repr
        )
        return f"{type(value).__name__}({', '.join(parts)})"
    if isinstance(value, np.ndarray):
        return f"<array of {' × '.join(f'{size:,}' for size in value.shape)}>"
    if not isinstance(value, Mapping | list | tuple):
        return repr(clipped(value, _LETTERS) if isinstance(value, str) else value)
    most = _ITEMS[min(depth, len(_ITEMS) - 1)]
    if value and is_dataclass(next(iter(value.values() if isinstance(value, Mapping) else value))):
        most = min(most, _DATACLASSES)
    if isinstance(value, Mapping):
        items = (f"{brief(key)}: {brief(item, depth + 1)}" for key, item in value.items())
        start, end = "{}"
    else:
        items = (brief(item, depth + 1) for item in value)
        start, end = "[]" if isinstance(value, list) else ("(", ",)" if len(value) == 1 else ")")
    rest = [f"… {len(value) - most:,} more"] if len(value) > most else []
    return f"{start}{', '.join([*islice(items, most), *rest])}{end}"


def clipped(text: str, letters: int) -> str:
    """A text of no more than so many letters.

    >>> clipped("Ash", 4), clipped("Birch", 4)
    ('Ash', 'Bir…')
    """
    return text if len(text) <= letters else f"{text[: letters - 1]}…"


def described(value: object) -> str:
    """What was passed, as an error names it after “not”.

    >>> described("2"), described(np.float64(1.5)), described([1]), described(np.eye(2))
    ('the text “2”', '1.5', 'a list', 'an array')
    """
    if isinstance(value, str):
        return f"the text “{clipped(value, 60)}”"
    if value is None or isinstance(value, int | float | np.number | np.bool_):
        return str(value)
    if isinstance(value, bytes):
        return "bytes"
    if isinstance(value, os.PathLike):
        return "a path"
    kind = "array" if isinstance(value, np.ndarray) else type(value).__name__
    return f"{'an' if kind[0] in 'AEIOaeio' else 'a'} {kind}"
