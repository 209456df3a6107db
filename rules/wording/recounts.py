"""A declined seat and its recount, in words."""

from collections.abc import Iterable
from itertools import groupby

from rules.election.ledger import Seat
from rules.election.outcome import Recount
from rules.prose.words import all_of


def story(recount: Recount) -> str:
    """Why there was a recount, whom it elected, and whom it passed over."""
    declined, seating = recount.vacancy.declined, recount.count.seating if recount.count else None
    cause = f"{declined.name} declined"
    if recount.vacancy.is_refill:
        cause += f" a seat in “{declined.title}”, which freed them for an empty one here"
    if seating is None:
        return (
            f"{cause}. A recount will fill that seat. {passing_over(recount.passed_over)}".strip()
        )
    found = "found nobody to fill that seat"
    if seating.elected:
        found = f"elected {all_of(seating.elected)}{' by lot' if seating.drawn else ''}"
    passed = passing_over(recount.passed_over, "passed")
    return f"{cause}, and the recount {found}. {passed}".strip()


def passing_over(seats: Iterable[Seat], verb: str = "passes") -> str:
    """Whom a recount leaves out, for the seats that they hold elsewhere.

    >>> passing_over([Seat("Bob", 2, "Committee")])
    'It passes over Bob, for holding a seat in “Committee”.'
    """
    by_contest = groupby(sorted(seats, key=lambda s: s.contest), lambda s: (s.contest, s.title))
    return " ".join(
        f"It {verb} over {all_of([seat.name for seat in group])}, for holding a seat in “{title}”."
        for (_, title), group in by_contest
    )
