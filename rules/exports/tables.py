"""Outcomes as rows for a spreadsheet."""

from collections.abc import Iterator, Sequence

from rules.counts.rows import COLUMNS, candidate_rows, fields_of, figures_of, further_columns
from rules.election.outcome import ContestOutcome

SUMMARY = [
    "file",
    "rule",
    "phi",
    "ballots",
    "candidates",
    "seats",
    "unranked",
    "winners",
    "tied",
    "settled",
    "probability",
    "risk",
    "phi_used",
    "method",
    "error",
    "distance",
    "proven",
    "warnings",
]
CANDIDATES = [*COLUMNS, "elected", "outcome", "quorate", "chance"]


def summary(outcome: ContestOutcome) -> Iterator[list[object]]:
    """A row for each rule. The probability and the risk are those of its leader."""
    count, settings = outcome.count, outcome.count.settings
    for rule, result in count.results.items():
        codes = [each.code for each in outcome.warnings if each.rule in (None, rule)]
        yield [
            count.source,
            rule,
            settings.phi,
            count.ballots,
            len(count.candidates),
            settings.seats,
            settings.unranked,
            "; ".join(result.winners),
            "; ".join(result.tied),
            result.settled,
            *figures_of(result, result.ranking[0], ("probability", "risk")),
            *fields_of(result, ("phi", "method", "error", "distance", "proven")),
            "; ".join(dict.fromkeys(codes)),
        ]


def in_full(outcome: ContestOutcome) -> list[Sequence[object]]:
    """With its headings: a motion's one row, or the candidates' rows."""
    count = outcome.count
    if not count.motion:
        return [[*CANDIDATES, *further_columns(count.results)], *candidates(outcome)]
    row = {"motion": count.title, **count.motion}
    row |= {"votes_needed": count.votes_needed, "quorate": count.quorate}
    return [list(row), list(row.values())]


def candidates(outcome: ContestOutcome) -> Iterator[list[object]]:
    """A row for each rule and candidate, and under the official rule for those it did not count.

    `winner` is the rule's answer in the first count. `elected` and `outcome` are after any quorum,
    lot and decline, and are empty for a file or a what-if. `chance` is the confidence's, under the
    official rule.
    """
    count, chances = outcome.count, outcome.confidence.chances if outcome.confidence else {}

    def fate(name: str) -> list[object]:
        standing = outcome.standing_of(name)
        elected = standing and ("yes" if name in outcome.starred else "no")
        return [elected, standing, None if count.purpose == "file" else count.quorate]

    further = further_columns(count.results)
    for row in candidate_rows(count.results):
        name = str(row["candidate"])
        chance = chances.get(name) if row["rule"] == count.rule else None
        yield [*map(row.get, COLUMNS), *fate(name), chance, *map(row.get, further)]
    counted = set(count.official.ranking if count.official else ())
    for name in outcome.everyone:
        if name not in counted:
            row = dict.fromkeys(COLUMNS) | {"rule": count.rule, "candidate": name}
            yield [*row.values(), *fate(name), None, *(None for _ in further)]
