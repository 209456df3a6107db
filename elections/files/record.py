"""The record of a closed election: all that a recount needs, and nothing about any voter."""

import json
from collections.abc import Iterator
from dataclasses import asdict
from typing import Any

from django.core.serializers.json import DjangoJSONEncoder

from elections import log, visibility
from elections.counts import seats
from elections.errors import Conflict
from elections.models import Election
from rules import __version__
from rules.ballots.no_opinion import parts
from rules.election.record import FORMAT, KIND
from rules.formats import orders

_DETAILS = ("id", "title", "description", "access", "quorum", "quorum_in_percent", "time_zone")
_TIMES = ("opened_at", "closes_at", "closed_at")


def text(election: Election, reader: visibility.Reader) -> Iterator[str]:
    """The record as JSON, in pieces: an upload can hold millions of different rankings."""
    shown = visibility.visible_counts(election, reader)
    if election.state != Election.State.CLOSED:
        raise Conflict("The record is published once voting has closed and the count is done.")
    recounts = list(seats.recounts(election))
    every = [count for _, count in shown] + list(recounts)
    if not all(count and count.has_whole_document for count in every):
        raise Conflict("The record is published once the count is done.")
    holders = seats.ledger(election).holders
    contests = [
        asdict(contest.race)
        | {
            "elected": holders.get(contest.number),
            "result": count and count.document,
            "ballots": _ballots(contest.box.counts, len(contest.names)),
        }
        for contest, count in shown
    ]
    record = {
        "kind": KIND,
        "format": FORMAT,
        "version": __version__,
        "election": {name: getattr(election, name) for name in (*_DETAILS, *_TIMES)}
        | {"voters": election.roll_size, "ballots": election.turnout},
        "lot": {"commitment": election.commitment, "seed": election.seed},
        "log": iter(
            [
                {key: getattr(line, key) for key in ("at", "by", "action", "text", "facts")}
                for line in log.read(election, reader)
            ]
        ),
        "contests": iter(contests),
        "recounts": iter(
            [
                {"contest": c.contest.number, "declined": c.declined, "result": c.document}
                for c in recounts
            ]
        ),
        "trackers": iter(sorted(election.trackers.values_list("pk", flat=True))),
    }
    return _pieces(record)


def _ballots(box: str, candidates: int) -> Iterator[dict[str, Any]]:
    for ranking, count in orders.each_count(box, candidates):
        places, unranked = parts(ranking)
        yield {"count": count, "ranking": places} | (
            {} if unranked is None else {"unranked": unranked}
        )


def _pieces(value: Any) -> Iterator[str]:
    """JSON in which an iterator is a list with a line for each item."""
    if isinstance(value, Iterator):
        yield "["
        for index, item in enumerate(value):
            yield ",\n" if index else "\n"
            yield from _pieces(item)
        yield "\n]"
    elif isinstance(value, dict) and any(isinstance(part, Iterator) for part in value.values()):
        for index, (key, part) in enumerate(value.items()):
            yield f'{"," if index else "{"}\n"{key}": '
            yield from _pieces(part)
        yield "\n}"
    else:
        yield json.dumps(value, cls=DjangoJSONEncoder, ensure_ascii=False)
