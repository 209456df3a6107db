"""Checking the candidates, rankings and counts that a caller passes, and making lists of them."""

from collections.abc import Iterable, Mapping, Set
from numbers import Integral, Real
from typing import Any

import numpy as np

from rules import limits
from rules.errors import InputError
from rules.prose.values import described
from rules.settings import whole_number


def is_frame(value: object) -> bool:
    """Whether it is a data frame, of whichever library."""
    return hasattr(type(value), "columns")


def is_collection(value: object) -> bool:
    """Whether it has items to go through. Text does not, nor a frame, whose items are columns."""
    if type(value) in (list, tuple, str, int):  # The usual cases, kept quick.
        return isinstance(value, list | tuple)
    if isinstance(value, np.ndarray):
        return value.ndim > 0
    iterable = isinstance(value, Iterable) or hasattr(type(value), "__getitem__")
    return iterable and not (isinstance(value, str | bytes | np.generic) or is_frame(value))


def is_missing(value: object) -> bool:
    """Whether it is None, NaN, or another library's mark for no value."""
    try:
        return value is None or bool(value != value)
    except TypeError:  # pandas' NA will not say whether it equals itself.
        return True


def candidate_labels(candidates: Any) -> list[str | int]:
    """Each candidate's name or number. A number alone is so many candidates, numbered from 0."""
    if isinstance(candidates, Integral) and not isinstance(candidates, bool):
        limits.check_candidates(int(candidates))
        return list(range(int(candidates)))
    if not (isinstance(candidates, str) or is_collection(candidates)):
        raise InputError(f"Pass the candidates as a list of names, not {described(candidates)}.")
    return [label(each) for each in candidates]


def label(candidate: object) -> str | int:
    """A name or a number that stands for a candidate, as a plain Python value."""
    if type(candidate) is int:
        return candidate
    if isinstance(candidate, str):
        return str.__str__(candidate)
    if (number := whole_number(candidate)) is None:
        raise InputError(f"A candidate is a name or a whole number, not {described(candidate)}.")
    return number


def check_rankings(rankings: object, counts: object) -> None:
    """Refuse what is no list of rankings, or would lose its meaning if it were gone through."""
    if is_frame(rankings):
        raise InputError(
            "Pass a data frame to rules.read. If each row lists candidates, best first, you can "
            "also pass frame.to_numpy() here."
        )
    if isinstance(rankings, Mapping) and counts is None:
        raise InputError(
            "Pass the rankings as a list, not a dictionary. If it holds each ranking's count, pass "
            "its keys() as the rankings and its values() as the counts."
        )
    if not is_collection(rankings):
        raise InputError(
            f"Pass the rankings as a list or an array, with a row for each ballot, not "
            f"{described(rankings)}. For a file, use rules.read."
        )


def places_of(ranking: Any) -> list[Any] | tuple[Any, ...]:
    """One ranking's places, from anything that has an order."""
    if isinstance(ranking, (list, tuple)):
        return ranking
    if isinstance(ranking, np.ndarray) and ranking.ndim:
        return ranking.tolist()
    if not is_collection(ranking):
        raise InputError(
            f"A ranking is a list of names or of indexes, not {described(ranking)}. Pass a list "
            "of such lists, even for one ballot."
        )
    scored = isinstance(ranking, Mapping) and any(isinstance(v, Real) for v in ranking.values())
    unordered = isinstance(ranking, Set) and not hasattr(ranking, "__reversed__")
    if scored or (unordered and len(ranking) > 1):
        raise InputError(f"A ranking is a list, best first, not {described(ranking)}.")
    return list(ranking)


def ballot_counts(counts: Any, rankings: int) -> list[int]:
    """How many ballots gave each of so many rankings. With no counts, one each."""
    if counts is None:
        return [1] * rankings
    if not is_collection(counts) or isinstance(counts, Mapping):
        raise InputError(
            f"Pass the counts as a list with a number for each ranking, not {described(counts)}."
        )
    given = counts.tolist() if isinstance(counts, np.ndarray) else list(counts)
    if len(given) != rankings:
        raise InputError(f"There are {rankings} rankings but {len(given)} counts.")
    times = [each if type(each) is int and each >= 0 else _count(each) for each in given]
    limits.check_ballots(sum(times))
    return times


def _count(given: object) -> int:
    # True and False pick out the ballots to count.
    number = int(given) if isinstance(given, bool | np.bool_) else whole_number(given)
    if number is None or number < 0:
        raise InputError(f"A count must be a whole number, 0 or more, not {described(given)}.")
    return number
