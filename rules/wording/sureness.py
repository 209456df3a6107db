"""How sure a result is, in one line that can be read aloud."""

from rules.analyses.confidence import UNSURE
from rules.election.outcome import ContestOutcome
from rules.results.result import Result


def sureness(outcome: ContestOutcome, result: Result, weighing: bool) -> str:
    """For the settled official result. Its first figure is the least sure winner's own chance.

    `weighing` says whether the confidence may still come.
    """
    count, found = outcome.count, outcome.confidence
    if len(count.candidates) == 1:
        return "There is no other candidate."
    if found is None:
        late = "There was not time to work out how sure that is."
        return "Working out how sure that is…" if weighing else late
    in_doubt = result.tied or result.winners
    is_alike = all(found.percent_of(name) == found.percent for name in in_doubt)
    who = found.least_sure
    if in_doubt[1:] and is_alike:
        who = "Each of those who tie" if result.tied and result.outright else "Each"
    claim = f"is {found.percent} likely to win with many more voters like these."
    others = found.likelier or [name for name in result.tied if name != found.least_sure]
    rival = max(others, key=found.chances.__getitem__, default=None)
    if rival and found.chances[rival] > found.value and found.percent_of(rival) != found.percent:
        return f"{who} {claim} {rival} is likelier, at {found.percent_of(rival)}."
    if result.tied or count.purpose == "live":
        return f"{who} {claim}"
    if result.winners[1:]:
        who = "each" if is_alike else f"the least sure, {who},"
    return f"{found.words}: {who} {claim}"


def reassurance(outcome: ContestOutcome) -> str:
    """What to tell someone who may think that a low chance puts the result in doubt."""
    found = outcome.confidence
    if not found or outcome.count.purpose != "official" or outcome.recounts:
        return ""
    if found.grade == "disputed":
        return "The result stands: chances never change who wins."
    return "A narrow win is still a win." if found.narrow and found.grade in UNSURE else ""
