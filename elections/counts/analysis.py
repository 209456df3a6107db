"""What is worked out after the winner is known: how sure it is, and what other rules would say."""

from collections.abc import Callable

import rules
from rules.analyses.explanation import explain
from rules.ballots import majority
from rules.ballots.edits import without
from rules.counts.outcome import Document, plain, results_in
from rules.election.seating import Question, has_preferences
from rules.settings import Settings

TIME_LIMIT = 40

_BYLAWS = ("borda", "schulze", "irv", "stv")
_FOR_CYCLES = ("top-cycle", "bipartisan", "maximal-lottery", "markov")
_COMPARISONS_SHARE = 0.25


def is_wanted(document: Document) -> bool:
    """Whether an official count has anything to explain."""
    return bool(document["quorate"] and document["results"]) and has_preferences(document)


def analysis(
    question: Question,
    profile: rules.Profile,
    official: Document,
    time_limit: float,
    watch: Callable[[rules.Progress], None],
) -> Document:
    """The official document, with the explanation and the `comparisons` added."""
    race, seats = question.race, question.terms.seats
    tally = rules.Tally.of(without(profile, question.terms.struck), race.unranked)
    outcome = rules.Outcome(
        tally, Settings(race.phi, race.unranked, seats=seats), results_in(official)
    )
    explaining = time_limit * (1 - _COMPARISONS_SHARE)
    explanation = explain(outcome, race.rule, time_limit=explaining, watch=watch)
    compared = rules.count(
        tally.profile,
        [rule for rule in _comparisons(tally, seats) if rule not in outcome.results],
        unranked=race.unranked,
        seats=seats,
        time_limit=time_limit - explaining,
        watch=watch,
    )
    return explanation.added_to(official) | {"comparisons": plain(compared.results)}


def _comparisons(tally: rules.Tally, seats: int) -> list[str]:
    if seats > 1:
        return [rule for rule in _BYLAWS if rules.RULES[rule].many_seats]
    circles = majority.condorcet_winner(tally.margins) is None
    # For one seat, STV is instant runoff.
    return [rule for rule in (*_BYLAWS, *_FOR_CYCLES * circles) if rule != "stv"]
