"""Rankings given as numbers: whom each number stands for, and grouping the rows of an array."""

import warnings
from collections.abc import Collection, Sequence
from itertools import chain

import numpy as np

from rules.arrays import Ints
from rules.errors import InputError

PADDING = -1
"""Fills a row after the last candidate whom it ranks."""
_LARGEST = 2**62


def indexes_for(numbers: Collection[int], labels: Sequence[str | int]) -> dict[int, int]:
    """The index of the candidate whom each of the numbers in some rankings stands for.

    A number is an index, unless the candidates themselves are given as numbers. Numbers that fit
    both meanings are refused.

    >>> indexes_for([0, 2], ["A", "B", "C"]), indexes_for([1, 3], [1, 2, 3])
    ({0: 0, 2: 2}, {1: 0, 3: 2})
    """
    by_name = {str(label): index for index, label in enumerate(labels)}
    as_names = {number: by_name[str(number)] for number in numbers if str(number) in by_name}
    as_indexes = {number: number for number in numbers if 0 <= number < len(labels)}
    all_names, all_indexes = len(as_names) == len(numbers), len(as_indexes) == len(numbers)
    numbered = all(isinstance(label, int) for label in labels)
    if all_names:
        if as_names == as_indexes or (numbered and not (all_indexes and 0 in numbers)):
            return as_names
        raise InputError(
            "The candidates' names are numbers, so a number in a ranking may be a name or an "
            "index. Give the rankings as text: rankings.astype(str) for names, or "
            "numpy.array(candidates, str)[rankings] for indexes."
        )
    if numbered and (as_names or not all_indexes):
        raise InputError(
            f"{min(set(numbers) - as_names.keys())} is not a candidate. The candidates are given "
            "as numbers, so the rankings must hold those numbers."
        )
    if not all_indexes:
        stray = min(set(numbers) - as_indexes.keys())
        advice = " If the numbers start at 1, subtract 1." if stray == len(labels) else ""
        raise InputError(
            f"{stray} is not the index of a candidate. Indexes run from 0 to {len(labels) - 1}, "
            f"and {PADDING} fills the end of a short ranking.{advice}"
        )
    if 0 not in numbers:
        warnings.warn(
            f"No ranking holds 0, so nobody ranks “{labels[0]}”. If the numbers start at 1, "
            "subtract 1.",
            stacklevel=4,  # The caller of `Profile.from_rankings`.
        )
    return as_indexes


def padding_inside() -> InputError:
    """The error for padding before a candidate, which is the sign of a row of ranks."""
    return InputError(
        f"A ranking goes on after a gap. A row lists candidates, best first, and {PADDING} or NaN "
        "may only fill its end. For a column of ranks under each candidate, use rules.read."
    )


def table_of_lists(rankings: Sequence[Sequence[object]]) -> Ints | None:
    """Lists of nothing but integers as padded rows. None for any others."""
    if not all(type(place) is int for place in chain.from_iterable(rankings)):
        return None
    lengths = np.fromiter(map(len, rankings), np.int64)
    if lengths.max(initial=0) * len(lengths) > 20 * lengths.sum():
        return None  # It would be nearly all padding.
    ranked = np.arange(lengths.max(initial=0)) < lengths[:, None]
    table = np.full(ranked.shape, PADDING)
    try:
        table[ranked] = np.fromiter(chain.from_iterable(rankings), np.int64)
    except OverflowError:
        return None
    return table


def table_of_array(array: object) -> Ints | None:
    """Rows of whole numbers, with NaN and masked cells as padding. None if it is no such array."""
    if not (isinstance(array, np.ndarray) and array.ndim == 2 and array.dtype.kind in "iuf"):
        return None
    values, gaps = np.asarray(array), np.ma.getmaskarray(array)
    floats = values.dtype.kind == "f"
    if floats:
        values = values.astype(np.float64, copy=False)
        gaps = gaps | np.isnan(values)
    wrong = (values > _LARGEST) | (values < -_LARGEST)
    if floats:
        wrong |= values != np.floor(values)
    if (wrong := wrong & ~gaps).any():
        raise InputError(
            f"{values[wrong][0]} is not the index of a candidate. To turn a row of scores into a "
            "ranking, use numpy.argsort(-scores, axis=1)."
        )
    table = np.full(values.shape, PADDING)
    np.copyto(table, values, casting="unsafe", where=~gaps)
    return table


def indexed(table: Ints, labels: Sequence[str | int]) -> Ints:
    """The rows with each number as its candidate's index, and the padding as it was."""
    ranked = table != PADDING
    if (ranked[:, 1:] > ranked[:, :-1]).any():
        raise padding_inside()
    numbers = np.unique(table)
    meanings = indexes_for([number for number in numbers.tolist() if number != PADDING], labels)
    if all(number == index for number, index in meanings.items()):
        return table
    indexes = np.array([meanings.get(number, PADDING) for number in numbers.tolist()])
    return indexes[np.searchsorted(numbers, table)]


def grouped(table: Ints, counts: Sequence[int]) -> tuple[Ints, list[int]]:
    """The different rows of a table of indexes, in the order that they come, and their totals.

    >>> rows, totals = grouped(np.array([[1, 0], [0, -1], [1, 0]]), [2, 1, 3])
    >>> rows.tolist(), totals
    ([[1, 0], [0, -1]], [5, 1])
    """
    # Each row becomes one number, with a digit for each place, since sorting rows is far slower.
    keys, base = np.zeros(len(table), np.int64), int(table.max(initial=0)) + 2
    for column in table.T:
        if keys.max(initial=0) > _LARGEST // base:
            keys = np.unique(keys, return_inverse=True)[1]
        keys = keys * base + (column - PADDING)
    _, firsts, groups = np.unique(keys, return_index=True, return_inverse=True)
    totals, order = np.bincount(groups, counts).astype(np.int64), np.argsort(firsts)
    return table[firsts[order]], totals[order].tolist()


def repeats(table: Ints) -> Ints:
    """The indexes that stand more than once in a row."""
    ordered = np.sort(table)
    later = ordered[:, 1:]
    return later[(later == ordered[:, :-1]) & (later != PADDING)]
