"""Comparing a count that a record states with its recount."""

from collections.abc import Iterator
from dataclasses import replace

from rules.ballots.tally import Tally
from rules.counts import principles
from rules.counts.warnings import PropertyWarning, compared
from rules.documents import field_names, plain
from rules.election.count import ContestCount
from rules.election.selection import Selection
from rules.election.verify.sentences import Sentences
from rules.prose.sentence import as_written
from rules.prose.words import listed
from rules.results.differences import differs
from rules.results.result import Result
from rules.settings import MAX_TIME_LIMIT
from rules.transfers.result import TransferResult

_OUT_OF_TIME = "the recount ran out of time, so it confirms nothing. Give it a longer limit."
_TALLIED = ("candidates", "ballots", "blanks", "firsts")
_GIVEN = ("format", "source", "title", "rule", "purpose", "struck", "unopposed", "quorate")
_OF_A_MOTION = ("motion", "votes_needed")
_ALWAYS_WARNED = (
    "no-preferences",
    "majority-winner-loses",
    "condorcet-winner-loses",
    "unsettled",
    "never-compared",
    "tie",
    "rules-disagree",
    "cycle",
    "lower-cycle",
)
"""The warnings that every release gives. An older record may lack any that is added later."""


def compare(stated: ContestCount, found: ContestCount, tally: Tally) -> Iterator[str]:
    """Each way in which they differ, except in who is seated."""
    for name in (*_TALLIED, *_GIVEN, *_OF_A_MOTION):
        yield from differs(f"“{name}”", getattr(stated, name), getattr(found, name))
    for name in ("phi", "unranked", "seats"):
        ours, theirs = getattr(stated.settings, name), getattr(found.settings, name)
        yield from differs(f"the setting “{name}”", repr(ours), repr(theirs))
    if not 0 < stated.settings.time_limit <= MAX_TIME_LIMIT:
        yield "no count has such a time limit."
    yield from differs("the rules counted", sorted(stated.results), sorted(found.results))
    if stated.candidates != found.candidates or stated.results.keys() != found.results.keys():
        return
    yield from _table("ballots with {} above {}", stated.wins, found.wins, found.candidates)
    yield from _table("margin of {} over {}", stated.margins, found.margins, found.candidates)
    seats, sentences = found.settings.seats, Sentences(found.candidates)
    pairs = [(f"under {rule}", stated.results[rule], each) for rule, each in found.results.items()]
    if stated.by_lot and found.by_lot:
        pairs.append(("with the lots drawn", stated.by_lot, found.by_lot))
    elif stated.by_lot:
        yield "the recount did not come to the lots that the record draws."
    if misshapen := [f"{how}, {flaw}" for how, ours, _ in pairs for flaw in _flaws(ours, tally)]:
        yield from misshapen
        return
    for how, ours, theirs in pairs:
        for difference in (*_winners(ours, theirs, seats), *ours.differences(theirs, tally, seats)):
            yield f"{how}, {difference}"
        for what, written, true in _texts(ours, theirs):
            yield from sentences.compare(f"{how}, {what}", written, true)
    yield from _selection(stated.selection, found.selection)
    yield from _warnings(stated, found, tally, sentences)


def _selection(stated: Selection | None, found: Selection | None) -> Iterator[str]:
    if not (stated and found):
        if stated or found:
            yield "the record and the recount differ on whether None of the above or a cap applies."
    elif stated.settled and not found.settled:
        yield _OUT_OF_TIME
    else:
        due = found if stated.settled else Selection(found.restrictions, settled=False)
        for name in field_names(Selection):
            ours, theirs = plain(getattr(stated, name)), plain(getattr(due, name))
            yield from differs(f"in the selection, “{name}”", ours, theirs)


def _table(
    what: str, stated: list[list[int]], found: list[list[int]], names: tuple[str, ...]
) -> Iterator[str]:
    """The first cell that differs."""
    if list(map(len, stated)) != list(map(len, found)):
        yield "a table does not have a row and a column for each candidate."
    elif stated != found:
        i = next(i for i, row in enumerate(found) if row != stated[i])
        j = next(j for j, cell in enumerate(found[i]) if cell != stated[i][j])
        yield from differs(f"the {what.format(names[i], names[j])}", stated[i][j], found[i][j])


def _flaws(result: Result, tally: Tally) -> Iterator[str]:
    """What no result can be like, whatever the ballots."""
    everyone = sorted(tally.candidates)
    for name, listing in {"ranking": result.ranking, **result.figures}.items():
        if sorted(listing) != everyone:
            yield f"“{name}” does not list each candidate once."
    for name, some, of in (
        ("winners", result.winners, everyone),
        ("tied", result.tied, result.winners),
    ):
        if len(set(of).intersection(some)) < len(some):
            yield f"“{name}” names someone twice, or someone who cannot be there."
    if result.tied and not result.settled:
        yield "a count that is not settled cannot know of a tie."


def _winners(stated: Result, found: Result, seats: int) -> Iterator[str]:
    if stated.settled and not found.settled:
        yield _OUT_OF_TIME
    elif stated.settled:
        yield from differs("“winners”", sorted(stated.winners), sorted(found.winners))
        yield from differs("“tied”", sorted(stated.tied), sorted(found.tied))
    elif found.settled and not set(found.winners) <= set(stated.winners):
        yield f"the recount elects {listed(found.winners)}, whom the record rules out."
    if not set(stated.leaders(seats)) <= set(stated.winners):
        yield "the ranking does not start with the winners."


def _texts(stated: Result, found: Result) -> Iterator[tuple[str, str, str]]:
    """Each sentence as the record has it, and as the recount words it."""
    if stated.settled and found.settled:
        for name, is_text in field_names(type(found)).items():
            if is_text:
                yield f"“{name}”", as_written(stated), getattr(found, name)
    if isinstance(stated, TransferResult) and isinstance(found, TransferResult):
        for number, (ours, theirs) in enumerate(zip(stated.rounds, found.rounds, strict=False), 1):
            yield f"round {number}", as_written(ours), theirs.action


def _warnings(
    stated: ContestCount, found: ContestCount, tally: Tally, sentences: Sentences
) -> Iterator[str]:
    """They follow from the record's own results, which may be less finished than the recount's."""
    results = {rule: stated.results[rule] for rule in found.results}
    codes = [warning.code for warning in stated.warnings]
    due = principles.check(tally, results, found.settings.seats)
    wanted = [warning for warning in due if warning.code in (*_ALWAYS_WARNED, *codes)]
    if codes != [warning.code for warning in wanted]:
        yield from differs("the warnings", codes, [warning.code for warning in wanted])
        return
    for ours, theirs in zip(stated.warnings, wanted, strict=True):
        what = f"the warning “{ours.code}”"
        if _as_compared(replace(ours, arguments=theirs.arguments), tally) != _as_compared(
            theirs, tally
        ):
            yield f"{what} is not about the rule, candidates and margins that the recount finds."
        elif ours.arguments not in (None, theirs.arguments):
            yield f"{what} has other arguments than the recount finds."
        yield from sentences.compare(what, as_written(ours), theirs.message)


def _as_compared(warning: PropertyWarning, tally: Tally) -> PropertyWarning:
    """Releases up to 0.4.0 also gave a margin of 0 for a pair that nobody compared."""
    named = {name for each in warning.margins for name in (each.over, each.under)}
    if not named <= set(tally.candidates):
        return warning
    return replace(warning, margins=compared(tally, warning.margins))
