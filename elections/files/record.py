"""The record of a closed election: all that a recount needs, and nothing about any voter."""

import json
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import chain, repeat
from operator import add
from typing import NamedTuple

from elections import log, visibility
from elections.counts import outcomes
from elections.db import bulk
from elections.errors import Conflict
from elections.models import Election
from rules import __version__
from rules.ballots.no_opinion import parts
from rules.ballots.profile import Ranking
from rules.documents import Document, field_names, plain
from rules.election.boxes import reads_raters
from rules.election.record import FORMAT, KIND, Details, RecordedRecount, Seed
from rules.formats import orders


def text(election: Election, reader: visibility.Reader) -> Iterator[str]:
    """The record as JSON, in pieces: an upload can hold millions of different rankings."""
    entries = log.entries(election)
    contests = outcomes.load(election, reader)
    if election.state != Election.State.CLOSED:
        raise Conflict("The record is published once voting has closed and the count is done.")
    if not all(each.is_whole for each in contests):
        raise Conflict("The record is published once the count is done.")
    if election.log.count() != len(entries):
        raise Conflict("The election changed just now. Ask for the record again.")
    recounts = {
        job.pk: RecordedRecount(each.contest.number, result=recount.count, **recount.cause)
        for each in contests
        if each.outcome
        for job, recount in zip(each.recount_jobs, each.outcome.recounts, strict=True)
        if recount.count
    }
    return _pieces(
        {
            "kind": KIND,
            "format": FORMAT,
            "version": __version__,
            "election": plain(_details(election)),
            "lot": plain(Seed(election.commitment, election.seed)),
            "log": map(plain, entries),
            "contests": iter([_contest(each) for each in contests]),
            "recounts": (plain(recounts[pk]) for pk in sorted(recounts)),
            "trackers": _Lines(f'"{tracker}"' for tracker in bulk.keys_of(election.trackers.all())),
        }
    )


def _details(election: Election) -> Details:
    sources = {name: name for name in field_names(Details)}
    sources |= {"voters": "roll_size", "ballots": "turnout"}
    return Details(**{name: getattr(election, source) for name, source in sources.items()})


def _contest(counted: outcomes.Counted) -> Document:
    contest, outcome = counted.contest, counted.outcome
    assert outcome
    box, size = contest.box, len(contest.names)
    document = {
        **plain(contest.frozen),
        "elected": plain(outcome.elected),
        "result": plain(outcome.count),
        "ballots": _Lines(_ballots(orders.each_count(box.counts, size))),
    }
    if box.raters and reads_raters(contest.settings):
        raters = orders.read_raters(box.raters, size)
        document["raters"] = _Lines(f"[{', '.join(_ballots(own.items()))}]" for own in raters)
    return document


_place = lru_cache(maxsize=4096)(json.dumps)


class _Lines(NamedTuple):
    """A list with a line for each item, where each is JSON already."""

    items: Iterable[str]


def _ballots(counts: Iterable[tuple[Ranking, int]]) -> Iterator[str]:
    """The JSON of each line. There may be millions, and `json.dumps` takes thrice as long."""
    for ranking, count in counts:
        places, unranked = parts(ranking)
        rest = "" if unranked is None else f', "unranked": {_place(unranked)}'
        yield f'{{"count": {count}, "ranking": [{", ".join(map(_place, places))}]{rest}}}'


def _pieces(value: object) -> Iterator[str]:
    """JSON in which an iterator is a list with a line for each item."""
    if isinstance(value, _Lines):
        yield "["
        yield from map(add, _separators(), value.items)
        yield "\n]"
    elif isinstance(value, Iterator):
        yield "["
        for separator, item in zip(_separators(), value, strict=False):
            yield separator
            yield from _pieces(item)
        yield "\n]"
    elif isinstance(value, dict) and any(isinstance(v, Iterator | _Lines) for v in value.values()):
        for index, (key, part) in enumerate(value.items()):
            yield f'{"," if index else "{"}\n"{key}": '
            yield from _pieces(part)
        yield "\n}"
    else:
        yield json.dumps(value, ensure_ascii=False)


def _separators() -> Iterator[str]:
    return chain(["\n"], repeat(",\n"))
