"""Comparing a published result document with that of a recount."""

import math
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from rules.counts.outcome import Document
from rules.wording.prose import ResultPart, listed

_ROUNDING = 1e-7
_TALLY = ("candidates", "ballots", "blanks", "firsts", "rule", "struck", "unopposed", "quorate")


def compare(stated: Document, found: Document) -> Iterator[str]:
    """Each way in which a record's document differs from a recount's."""
    for key in _TALLY:
        yield from differs(f"“{key}”", stated[key], found[key])
    for key in ("phi", "unranked", "seats"):
        yield from differs(f"the setting “{key}”", stated["settings"][key], found["settings"][key])
    if stated["candidates"] != found["candidates"]:
        return
    names = found["candidates"]
    for table, what in (("wins", "ballots with {} above {}"), ("margins", "margin of {} over {}")):
        wrong = (
            (f"the {what.format(a, b)}", ours, theirs)
            for a, *rows in zip(names, stated[table], found[table], strict=True)
            for b, ours, theirs in zip(names, *rows, strict=True)
            if ours != theirs
        )
        yield from differs(*next(wrong, ("", 0, 0)))
    yield from differs("the rules counted", sorted(stated["results"]), sorted(found["results"]))
    for rule in stated["results"].keys() & found["results"].keys():
        ours, theirs = stated["results"][rule], found["results"][rule]
        for difference in (*_winners(ours, theirs), *_figures(ours, theirs, found)):
            yield f"under {rule}, {difference}"
    if stated["by_lot"] and found["by_lot"]:
        yield from _winners(stated["by_lot"], found["by_lot"])
    for key in ("elected", "drawn"):
        seatings = [(document["seating"] or {}).get(key) for document in (stated, found)]
        yield from differs(f"who is {key}", *seatings)


def _winners(stated: ResultPart, found: ResultPart) -> Iterator[str]:
    if stated["settled"] and not found["settled"]:
        yield "the recount ran out of time, so it confirms nothing. Give it a longer limit."
    elif stated["settled"]:
        for key in ("winners", "tied"):
            yield from differs(f"“{key}”", sorted(stated[key]), sorted(found[key]))
        for key in found.keys() & {"score", "rounds", "place", "quota", "outcomes"}:
            yield from differs(f"“{key}”", stated[key], found[key])
    elif found["settled"] and not set(found["winners"]) <= set(stated["winners"]):
        yield f"the recount elects {listed(found['winners'])}, whom the record rules out."


def _figures(stated: ResultPart, found: ResultPart, document: Document) -> Iterator[str]:
    if "distance" in found:
        order = list(map(document["candidates"].index, stated["ranking"]))
        distance = int(np.tril(np.array(document["wins"])[np.ix_(order, order)]).sum())
        yield from differs("the distance of the ranking", stated["distance"], distance)
        least = stated["distance"] if stated["proven"] else stated["lower_bound"]
        if least > found["distance"]:
            yield from differs("the least distance", least, found["distance"])
    if not stated["settled"] and "lottery" in found:
        return
    # What is exact in the recount was exact in the count, whatever error the record claims.
    exact = not found.get("error") and stated.get("method") != "unfinished"
    allowed = _ROUNDING + (0 if exact else found["error"] + stated["error"])
    if exact and "phi" in found and not math.isclose(stated["phi"], found["phi"], rel_tol=1e-6):
        yield from differs("φ", stated["phi"], found["phi"])
    for key in found.keys() & {"probability", "risk", "lottery"}:
        for name, value in found[key].items():
            if not math.isclose(stated[key][name], value, abs_tol=allowed):
                yield from differs(f"the {key} of {name}", stated[key][name], value)
                break


def differs(what: str, stated: object, found: object) -> Iterator[str]:
    """A sentence, if the two are not equal."""
    if stated != found:
        yield f"{what}: the record says {_shown(stated)}, and the recount {_shown(found)}."


def _shown(value: Any) -> str:
    if isinstance(value, list) and all(isinstance(item, str) for item in value):
        return listed(value) or "nobody"
    if isinstance(value, Mapping | list):
        return str(value)[:200]
    return "nothing" if value is None else str(value)
