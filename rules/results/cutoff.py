"""Filling seats from the top of a score."""

from collections.abc import Sequence


def top(scores: Sequence[int], seats: int) -> tuple[list[int], list[int]]:
    """Those who take or share a seat, highest score first, and those of them who only share one.

    >>> top([5, 9, 5, 1], seats=2)
    ([1, 0, 2], [0, 2])
    """
    order = sorted(range(len(scores)), key=lambda c: -scores[c])
    last = scores[order[min(seats, len(order)) - 1]]
    winners = [c for c in order if scores[c] >= last]
    return winners, [c for c in winners if scores[c] == last and len(winners) > seats]
