"""Judged ballots as rows that keep each rater's together, under a number that means nothing."""

from collections.abc import Callable, Iterator, Mapping, Sequence

from rules.ballots.no_opinion import parts
from rules.ballots.profile import Profile, Ranking
from rules.formats.tables.headings import COUNT
from rules.formats.tables.recognisers import ours

Row = list[object]
_NOBODY = "nobody"


def is_of_pairs(profile: Profile) -> bool:
    """Whether each ballot that is not blank ranks just two candidates."""
    return {sum(map(len, parts(ranking)[0])) for ranking in profile.counts} <= {0, 2}


def log(profile: Profile, names: Sequence[str], seats: int) -> Iterator[Row]:
    """A row for each answer. Then one for each option that has none, since it too has a chance."""

    def cells(ranking: Ranking) -> Row:
        places = parts(ranking)[0]
        pair: Row = [names[c] for place in places for c in place] or [None, None]
        return [*pair, int(len(places) == 1)]

    header: Row = [ours.VOTER, ours.WINNER, ours.LOSER, ours.TIE]
    compared = {c for ranking in profile.counts for place in parts(ranking)[0] for c in place}
    alone = [[_NOBODY, name, None, None] for c, name in enumerate(names) if c not in compared]
    return table(profile, header, cells, seats, alone)


def table(
    profile: Profile,
    header: Row,
    cells: Callable[[Ranking], Row],
    seats: int,
    further: Sequence[Sequence[object]] = (),
) -> Iterator[Row]:
    """A rater's number and each ranking's `cells`. Counts and seats are given unless they are 1."""
    raters = _numbered(profile)
    has_counts = any(times > 1 for _, own in raters for times in own.values())

    def ended(row: Sequence[object], times: object, stated: object = seats) -> Row:
        return [*row, *[times] * has_counts, *[stated] * (seats > 1)]

    yield ended(header, COUNT, ours.SEATS)
    for number, own in raters:
        yield from (ended([number, *cells(ranking)], own[ranking]) for ranking in sorted(own))
    yield from (ended(row, 0) for row in further)


def _numbered(profile: Profile) -> list[tuple[int | None, Mapping[Ranking, int]]]:
    """In the order of their ballots. Those that are nobody's come last, with no number."""
    raters = sorted(filter(None, profile.raters), key=lambda own: sorted(own.items()))
    return [*enumerate(raters, 1), (None, profile.unrated)]
