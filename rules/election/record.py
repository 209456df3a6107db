"""The published record of an election: its shape, and reading one. docs/trust.md describes it."""

import json
import math
from collections import Counter
from collections.abc import Mapping
from typing import Any

from rules import limits
from rules.ballots.no_opinion import among
from rules.ballots.profile import Profile, Ranking
from rules.documents import parse
from rules.election.contest import Race
from rules.election.settings import ContestSettings
from rules.errors import InputError
from rules.formats.text import decoded

KIND = "credence-record"
FORMAT = 1

Record = dict[str, Any]


def ballots_needed(quorum: int | None, in_percent: bool, voters: int | None) -> int:
    """The least number of ballots, blank ones included, that meets a quorum.

    >>> ballots_needed(25, True, 10), ballots_needed(25, False, 100), ballots_needed(None, True, 9)
    (3, 25, 0)
    """
    return math.ceil((quorum or 0) * (voters or 0) / 100) if in_percent else quorum or 0


def tidy_tracker(typed: str) -> str:
    """A tracker as the record lists it, from one in any letter case and spacing."""
    return "".join(typed.replace("-", " ").split()).lower()


def read(data: bytes) -> Record:
    """Parse a record, refusing any other file."""
    try:
        record = json.loads(decoded(data))
    except json.JSONDecodeError as error:
        raise InputError(f"This is not JSON: {error.msg}.", line=error.lineno) from None
    except (RecursionError, ValueError) as error:
        raise InputError(f"This is not JSON that can be read. {error}") from None
    if not isinstance(record, dict) or record.get("kind") != KIND:
        raise InputError("This is not an election's record. Download that from its results page.")
    if record.get("format") != FORMAT:
        raise InputError(f"This record has format {record.get('format')}. Upgrade Credence.")
    return record


def race_in(contest: Mapping[str, Any]) -> Race:
    """One of a record's contests. A setting that the record lacks has its default."""
    try:
        settings = parse(ContestSettings, contest)
    except InputError as error:
        raise InputError(f"The record is malformed: {error}.") from None
    names = contest["candidates"], contest["withdrawn"]
    return Race(contest["number"], contest["title"], *names, **vars(settings))


def profile_in(contest: Mapping[str, Any]) -> Profile:
    """The ballots of one of a record's contests, each of them checked."""
    names = tuple(contest["candidates"])
    limits.check_candidates(len(names))
    indexes = set(range(len(names)))
    counts: Counter[Ranking] = Counter()
    for number, line in enumerate(contest["ballots"], 1):
        named = [c for place in line["ranking"] for c in place]
        named += line.get("unranked", [])
        sound = len(indexes.intersection(named)) == len(named) and all(line["ranking"])
        if not (sound and all(type(n) is int for n in (*named, line["count"]))):
            raise InputError(f"In “{contest['title']}”, entry {number} is no count of a ranking.")
        if line["count"] < 1:
            raise InputError(f"In “{contest['title']}”, entry {number} has a count below 1.")
        ranking = tuple(tuple(sorted(place)) for place in line["ranking"])
        if "unranked" in line:
            ranking = among(ranking, line["unranked"], len(names))
        counts[ranking] += line["count"]
    return Profile(names, dict(counts))
