"""A seat that was declined or taken away, and its recount, in words."""

from collections.abc import Iterable
from itertools import groupby

from rules.election.count import Seating
from rules.election.ledger import Seat, Vacancy
from rules.election.outcome import Recount
from rules.election.settings import ContestSettings
from rules.prose.language import gettext
from rules.prose.words import all_of
from rules.wording import restrictions


def story(recount: Recount, contest: ContestSettings) -> str:
    """Why there was a recount, whom it elected, and whom it passed over."""
    seating = recount.count.seating if recount.count else None
    sentences = [
        _cause(recount.vacancy, seating),
        passing_over(recount.passed_over, is_over=seating is not None),
        *(restrictions.reasons(recount.count, contest) if recount.count else ()),
    ]
    return " ".join(filter(None, sentences))


def _cause(vacancy: Vacancy, seating: Seating | None) -> str:
    seat = vacancy.declined
    if seat.disqualified_for and vacancy.is_refill:
        cause = gettext(
            "%(name)s was disqualified from a seat in “%(title)s”, which freed them for an empty "
            "one here"
        )
    elif seat.disqualified_for:
        cause = gettext("%(name)s was disqualified (“%(reason)s”)")
    elif vacancy.is_refill:
        cause = gettext(
            "%(name)s declined a seat in “%(title)s”, which freed them for an empty one here"
        )
    else:
        cause = gettext("%(name)s declined")
    cause %= {"name": seat.name, "title": seat.title, "reason": seat.disqualified_for}
    # Translators: the cause is a whole clause, such as “Ash declined”.
    sentence = gettext("%(cause)s. A recount will fill that seat.")
    if seating and seating.drawn:
        sentence = gettext("%(cause)s, and the recount elected %(names)s by lot.")
    elif seating and seating.elected:
        sentence = gettext("%(cause)s, and the recount elected %(names)s.")
    elif seating:
        sentence = gettext("%(cause)s, and the recount found nobody to fill that seat.")
    return sentence % {"cause": cause, "names": all_of(seating.elected if seating else ())}


def passing_over(seats: Iterable[Seat], is_over: bool = False) -> str:
    """Whom a recount leaves out, for the seats that they hold elsewhere.

    >>> passing_over([Seat("Bob", 2, "Committee")])
    'It passes over Bob, for holding a seat in “Committee”.'
    """
    # Translators: “It” is the recount.
    sentence = gettext("It passes over %(names)s, for holding a seat in “%(title)s”.")
    if is_over:
        sentence = gettext("It passed over %(names)s, for holding a seat in “%(title)s”.")
    by_contest = groupby(sorted(seats, key=lambda s: s.contest), lambda s: (s.contest, s.title))
    return " ".join(
        sentence % {"names": all_of([seat.name for seat in group]), "title": title}
        for (_, title), group in by_contest
    )
