"""Ballots as PrefLib, BLT, ABIF or CSV. As sorted counts, they show no order of casting."""

import json
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain

from rules.ballots.no_opinion import parts
from rules.ballots.profile import Profile, Ranking
from rules.ballots.traits import Traits
from rules.errors import InputError
from rules.exports import by_rater
from rules.formats import orders, spreadsheet
from rules.formats.preflib import BLANKS, DESCRIPTIONS, written_name
from rules.formats.tables.cells import NO_OPINION
from rules.formats.tables.headings import COUNT
from rules.formats.tables.recognisers.exports import OUR_HEADING
from rules.formats.tables.recognisers.ours import JUDGE
from rules.prose.words import counted, listed, one_line
from rules.registry import RULES
from rules.settings import Unranked


@dataclass(frozen=True)
class Outline:
    """All that must be known of `Ballots` to say what a format has no place for."""

    names: Sequence[str]
    traits: Traits
    title: str
    seats: int
    unranked: Unranked
    rule: str
    phi: float | None
    is_rated: bool


@dataclass(frozen=True)
class Ballots:
    """A contest's ballots, with the settings that they are counted under."""

    profile: Profile
    title: str = ""
    seats: int = 1
    unranked: Unranked = "last"
    rule: str = ""
    """Empty for ballots that come from a file, and so have no rule or φ to lose."""
    phi: float | None = None
    is_rated: bool = False
    """Whether their count turns on which came from one judge."""

    @cached_property
    def counts(self) -> list[tuple[Ranking, int]]:
        """The commonest first. Where unranked is ignored, no opinion is the same as unranked."""
        counts: Counter[Ranking] = Counter()
        for ranking, times in self.profile.counts.items():
            counts[parts(ranking)[0] if self.unranked == "ignored" else ranking] += times
        return sorted(counts.items(), key=lambda item: (-item[1], item[0]))

    @cached_property
    def names(self) -> list[str]:
        return [one_line(name) for name in self.profile.candidates]

    @cached_property
    def outline(self) -> Outline:
        traits = Traits.of(self.profile.counts.items(), len(self.names))
        settings = self.title, self.seats, self.unranked, self.rule, self.phi
        return Outline(self.names, traits, *settings, self.is_rated)


@dataclass(frozen=True)
class Writer:
    """A format, and what it has a place for."""

    name: str
    used_by: str
    extension: Callable[[Outline], str]
    lines: Callable[[Ballots], Iterator[str]]
    holds_seats: bool = False
    holds_no_opinion: bool = False
    caution: Callable[[Outline], list[str]] = lambda ballots: []
    holds_raters: bool = False
    """With them, it also holds the seats, and is read back as a file of judging."""

    def refusal(self, ballots: Outline) -> str:
        """Why these ballots cannot be written without changing them, if that is so."""
        if self.holds_no_opinion or ballots.unranked == "ignored" or not ballots.traits.abstaining:
            return ""
        return (
            f'{self.name} cannot tell "{NO_OPINION}" from unranked, which would change '
            f"{counted(ballots.traits.abstaining, 'ballot')}. Use CSV."
        )

    def notes(self, ballots: Outline) -> list[str]:
        """What whoever counts the file must be told besides. It is ASCII, to fit in a header."""
        if ballots.is_rated and self.holds_raters:
            return []
        notes = []
        if ballots.is_rated:
            notes.append("The file cannot say which ballots are one judge's. CSV can.")
        if ballots.rule:
            rule = RULES[ballots.rule]
            phi = "learned from the ballots" if ballots.phi is None else f"= {ballots.phi}"
            how = f"{rule.name} ({rule.id})" + (f", with phi {phi}" if rule.reads("phi") else "")
            notes.append(f"The file cannot say that the rule is {how}.")
        if ballots.seats > 1 and not self.holds_seats:
            notes.append(f"The file cannot say that there are {ballots.seats:,} seats.")
        return notes + self.caution(ballots)

    def write(self, ballots: Ballots) -> Iterator[str]:
        """The file, in pieces."""
        if refusal := self.refusal(ballots.outline):
            raise InputError(refusal)
        return self.lines(ballots)


def _preflib_type(ballots: Outline) -> str:
    return f"{'t' if ballots.traits.has_ties else 's'}o{'c' if ballots.traits.is_complete else 'i'}"


def _preflib(ballots: Ballots) -> Iterator[str]:
    ranked = [(ranking, times) for ranking, times in ballots.counts if ranking]
    kind, blanks = _preflib_type(ballots.outline), ballots.outline.traits.blanks
    header = {
        "FILE NAME": f"ballots.{kind}",
        "TITLE": one_line(ballots.title),
        "DESCRIPTION": DESCRIPTIONS[ballots.unranked],
        "DATA TYPE": kind,
        "MODIFICATION TYPE": "original",
        # These must be present, but concern PrefLib's own collection, which the file is no part of.
        "RELATES TO": "",
        "RELATED FILES": "",
        "PUBLICATION DATE": "",
        "MODIFICATION DATE": "",
        "NUMBER ALTERNATIVES": len(ballots.names),
        "NUMBER VOTERS": ballots.profile.ballots - blanks,
        "NUMBER UNIQUE ORDERS": len(ranked),
    }
    if blanks:
        header[BLANKS] = blanks
    header |= {
        f"ALTERNATIVE NAME {id_}": written_name(name) for id_, name in enumerate(ballots.names, 1)
    }
    yield from (f"# {key}: {value}\n" for key, value in header.items())
    yield from (f"{times}: {orders.order(ranking)}\n" for ranking, times in ranked)


def _blt(ballots: Ballots) -> Iterator[str]:
    yield f"{len(ballots.names)} {ballots.seats}\n"
    for ranking, times in ballots.counts:
        places = ("=".join(str(c + 1) for c in place) for place in ranking)
        yield " ".join([str(times), *places, "0\n"])
    yield "0\n"
    for text in (*_blt_names(ballots), _blt_string(one_line(ballots.title))):
        yield f'"{text}"\n'


def _blt_string(text: str) -> str:
    """BLT has no escape for a double quote, and OpenSTV refuses an empty string."""
    return text.replace('"', "'") or "Untitled"


def _blt_names(ballots: Ballots) -> list[str]:
    """A name that has to change, and would then be someone else's, gets its number added."""
    taken, names = set(ballots.names), []
    for id_, own in enumerate(ballots.names, 1):
        name = _blt_string(own)
        while name != own and name in taken:
            name = f"{name} ({id_})"
        taken.add(name)
        names.append(name)
    return names


def _abif(ballots: Ballots) -> Iterator[str]:
    metadata = {"title": one_line(ballots.title), "seats": ballots.seats}
    for key, value in (metadata | {"unranked": ballots.unranked}).items():
        yield json.dumps({key: value}, ensure_ascii=False) + "\n"
    for id_, name in enumerate(ballots.names, 1):
        # Brackets have no escape, and quotes have.
        enclosed = json.dumps(name, ensure_ascii=False) if set("[]") & set(name) else f"[{name}]"
        yield f"=C{id_}:{enclosed}\n"
    for ranking, times in ballots.counts:
        places = ("=".join(f"C{c + 1}" for c in place) for place in ranking)
        yield f"{times}:{'>'.join(places)}\n"


def _csv(ballots: Ballots) -> Iterator[str]:
    def ranks(ranking: Ranking) -> list[object]:
        places, unranked = parts(ranking)
        absent = NO_OPINION if unranked is not None or ballots.unranked == "ignored" else ""
        cells: list[object] = [absent] * len(ballots.names)
        for c in unranked or ():
            cells[c] = ""
        for rank, place in enumerate(places, 1):
            for c in place:
                cells[c] = rank
        return cells

    profile, headings = ballots.profile, list(map(OUR_HEADING.format, ballots.names))
    if not ballots.is_rated:
        rows = ([times, *ranks(ranking)] for ranking, times in ballots.counts)
        return spreadsheet.pieces(chain[Sequence[object]]([[COUNT, *headings]], rows))
    if ballots.unranked == "ignored" and by_rater.is_of_pairs(profile):
        return spreadsheet.pieces(by_rater.log(profile, ballots.names, ballots.seats))
    return spreadsheet.pieces(by_rater.table(profile, [JUDGE, *headings], ranks, ballots.seats))


def _about_unranked(ballots: Outline) -> list[str]:
    if ballots.unranked == "ignored" and (ballots.traits.blanks or not ballots.traits.is_complete):
        return ["Other tools must be told that unranked candidates take part in no comparison."]
    return []


def _about_preflib(ballots: Outline) -> list[str]:
    notes = _about_unranked(ballots)
    if ballots.traits.blanks:
        notes.append(
            f"Other tools will not count the {counted(ballots.traits.blanks, 'blank ballot')}."
        )
    return notes


def _about_blt(ballots: Outline) -> list[str]:
    notes = []
    if _about_unranked(ballots):
        notes.append("The file cannot say that unranked candidates take part in no comparison.")
    if ballots.traits.has_ties:
        notes.append("Ties are written as 2=3, which some tools take for an overvote.")
    changed = [f"candidate {id_}" for id_, name in enumerate(ballots.names, 1) if '"' in name]
    if '"' in ballots.title:
        changed.insert(0, "the title")
    if changed:
        notes.append(f"Double quotes are written as single ones, in {listed(changed)}.")
    return notes


WRITERS = {
    "csv": Writer(
        "CSV", "spreadsheets", lambda _: "csv", _csv, holds_no_opinion=True, holds_raters=True
    ),
    "preflib": Writer(
        "PrefLib", "research libraries", _preflib_type, _preflib, caution=_about_preflib
    ),
    "blt": Writer("BLT", "STV programs", lambda _: "blt", _blt, True, caution=_about_blt),
    "abif": Writer(
        "ABIF", "reading as plain text", lambda _: "abif", _abif, True, caution=_about_unranked
    ),
}
