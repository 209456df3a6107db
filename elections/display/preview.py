"""What a preview shows of the ballots that were read."""

from collections import Counter
from dataclasses import dataclass
from itertools import islice

from rules import Profile
from rules.ballots.no_opinion import parts
from rules.ballots.profile import Ranking
from rules.formats.combining import Combined
from rules.formats.registry import FORMATS
from rules.prose.words import counted, listed

_FIRST_BALLOTS = 6
_PLACES = 8


@dataclass(frozen=True)
class Preview:
    """The figures and sentences of the preview page."""

    files: list[tuple[str, str, int]]
    """Each file's name, format and number of ballots."""
    ballots: int
    blanks: int
    raters: int
    candidates: list[tuple[str, int, int]]
    """Each name, with the ballots that put it alone in first place, and those that rank it.
    Those with the most first choices lead."""
    first: list[tuple[int, str]]
    """The first rankings in words, each after its number of ballots."""
    repairs: tuple[str, ...]
    notes: tuple[str, ...]
    unit: str
    """What one ballot is called."""


def preview(combined: Combined) -> Preview:
    """Arrange a contest that is not yet stored."""
    reading, profile = combined.reading, combined.reading.profile
    firsts, ranked = Counter[int](), Counter[int]()
    for ranking, times in profile.counts.items():
        for place in parts(ranking)[0]:
            for c in place:
                ranked[c] += times
        if ranking and len(ranking[0]) == 1:
            firsts[ranking[0][0]] += times
    candidates = [(name, firsts[c], ranked[c]) for c, name in enumerate(profile.candidates)]
    is_log = reading.is_judged and all(sum(map(len, parts(r)[0])) <= 2 for r in profile.counts)
    first = islice(profile.counts.items(), _FIRST_BALLOTS)
    return Preview(
        [(p.source, FORMATS[p.reading.format], p.reading.profile.ballots) for p in combined.parts],
        profile.ballots,
        profile.counts.get((), 0),
        len(reading.raters),
        sorted(candidates, key=lambda candidate: -candidate[1]),
        [(n, in_words(parts(r)[0] if is_log else r, profile)) for r, n in first],
        reading.repairs,
        reading.notes,
        "comparison" if is_log else "ballot",
    )


def in_words(ranking: Ranking, profile: Profile) -> str:
    """A ballot as a sentence or two."""
    places, unranked = parts(ranking)
    if not places:
        return "Blank."
    tied = ([profile.candidates[c] for c in place] for place in places[:_PLACES])
    ranks = [f"{listed(names)} equally" if len(names) > 1 else listed(names) for names in tied]
    if len(places) > _PLACES:
        ranks.append(counted(len(places) - _PLACES, "more rank"))
    said = ", then ".join(ranks)
    if unranked is None:
        return f"{said}."
    present = set(unranked).union(*places)
    absent = [name for c, name in enumerate(profile.candidates) if c not in present]
    whom = listed(absent, most=3) if unranked or len(absent) <= 3 else "the rest"
    return f"{said}. No opinion on {whom}."
