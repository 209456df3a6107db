"""How sure a result is, in one line that can be read aloud."""

from rules.analyses.confidence import Confidence
from rules.election.outcome import ContestOutcome
from rules.prose.words import listed
from rules.results.result import Result

_MORE = "with many more voters like these"


def sureness(outcome: ContestOutcome, result: Result, weighing: bool) -> str:
    """For the settled official result. `weighing` says whether its confidence may still come."""
    count, found = outcome.count, outcome.confidence
    if len(count.candidates) == 1:
        return "There is no other candidate."
    if found is None:
        late = "There was not time to work out how sure that is."
        return "Working out how sure that is…" if weighing else late
    if result.tied:
        return _tied(found, result)
    weakest = min(result.winners, key=found.chances.__getitem__)
    if found.likelier:
        rival = max(found.likelier, key=found.chances.__getitem__)
        return (
            f"{_MORE.capitalize()}, {rival} would be likelier to win: "
            f"{found.percent_of(rival)}, against {found.percent} for {weakest}."
        )
    words = "Voting is still open" if count.purpose == "live" else found.words
    if count.settings.seats == 1:
        return f"{words}: {found.percent} likely to hold {_MORE}."
    if all(found.percent_of(name) == found.percent for name in result.winners):
        return f"{words}: each is {found.percent} likely to still win {_MORE}."
    return f"{words}: the least sure, {weakest}, is {found.percent} likely to still win {_MORE}."


def _tied(found: Confidence, result: Result) -> str:
    percents = [found.percent_of(name) for name in result.tied]
    if len(set(percents)) == 1:
        who = "each of those who tie" if result.outright else "each"
        return f"{_MORE.capitalize()}, {who} would be {percents[0]} likely to win."
    likeliest = max(result.tied, key=found.chances.__getitem__)
    percent = found.percent_of(likeliest)
    best = [name for name in result.tied if found.percent_of(name) == percent]
    return (
        f"{_MORE.capitalize()}, {listed(best, 'or', most=3)} would be the likeliest of those who "
        f"tie to win, at {percent}."
    )


def reassurance(outcome: ContestOutcome) -> str:
    """What to tell someone who may think that a low chance puts the result in doubt."""
    found = outcome.confidence
    if not found or outcome.count.purpose != "official" or outcome.recounts:
        return ""
    if found.grade == "disputed":
        return "The result stands: chances never change who wins."
    return (
        "A narrow win is still a win." if found.narrow and found.grade in ("close", "open") else ""
    )
