"""Consistency: if every part of an electorate elects someone, the whole should elect just them."""

from collections.abc import Sequence

from rules.ballots.profile import Profile
from rules.ballots.tally import Tally
from rules.budget import Budget
from rules.counts.outcome import Document, Outcome, plain
from rules.counts.warnings import PropertyWarning
from rules.formats.combining import Combined
from rules.registry import RULES
from rules.results.kinds import Result
from rules.wording.prose import listed


def document(files: Combined, whole: Outcome) -> Document:
    """The result document of files that were counted as one, with any warning about its parts."""
    own = whole.document(files.source)
    return own | {"warnings": plain(check(files.profiles, whole)) + own["warnings"]}


def check(parts: Sequence[Profile], whole: Outcome) -> tuple[PropertyWarning, ...]:
    """Count the parts by each rule of the whole. Each rule has the time limit for all of them."""
    if len(parts) < 2:
        return ()
    tallies = [Tally.of(part, whole.settings.unranked) for part in parts if part.counts]
    found = (_warning(rule, tallies, whole) for rule in whole.results)
    return tuple(warning for warning in found if warning)


def _warning(rule: str, tallies: Sequence[Tally], whole: Outcome) -> PropertyWarning | None:
    result, label = whole.results[rule], RULES[rule].label
    budget = Budget(whole.settings.time_limit)
    own: list[Result] = []
    common = set(whole.tally.candidates)
    for tally in tallies:
        own.append(RULES[rule].decide(tally, whole.settings, budget.share(0.5)))
        common &= set(own[-1].winners)
        if not common:
            return None
    if not all(each.settled for each in (*own, result)):
        message = f"Time ran out before {label} could be compared on each file and on all together."
        return PropertyWarning("consistency-unknown", rule, message, (), ())
    # Parts that agree on some seats only cannot say who should have the others.
    whole_seats = len(common) >= whole.settings.seats
    if common == set(result.winners) or (not whole_seats and common < set(result.winners)):
        return None
    names = tuple(name for name in whole.tally.candidates if name in common)
    together = f"{'give a tie between' if result.tied else 'elect'} {listed(result.winners)}"
    verb = "puts first" if any(each.tied for each in own) else "elects"
    message = (
        f"Under {label}, each file alone {verb} {listed(names)}, but together they {together}."
    )
    return PropertyWarning("inconsistent", rule, message, names, ())
