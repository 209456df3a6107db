"""Holding a record to its own public log, which anyone could read while voting went on."""

from collections.abc import Iterator
from typing import Any

from rules.election import lot
from rules.election.record import Record, race_in

FIXED_AT_OPENING = ("id", "access", "quorum", "quorum_in_percent")


def contradictions(record: Record) -> Iterator[str]:
    """Where the record's settings, roll, withdrawals or declines are not those that were logged."""
    election, stated = record["election"], record["lot"]

    def logged(*actions: str) -> list[dict[str, Any]]:
        return [entry["facts"] for entry in record["log"] if entry["action"] in actions]

    declines = [(facts["contest"], facts["candidate"]) for facts in logged("declined")]
    if declines != [(recount["contest"], recount["declined"]) for recount in record["recounts"]]:
        yield "The recounts are not those of the declines in the log."
    withdrawn = [(c["number"], name) for c in record["contests"] for name in c["withdrawn"]]
    if set(withdrawn) != {(facts["contest"], facts["candidate"]) for facts in logged("withdrew")}:
        yield "The withdrawals are not those in the log."
    if election["access"] == "upload":
        if logged("opened") or stated["commitment"] or record["trackers"]:
            yield "The record calls itself an upload, yet shows an election that was held here."
        return
    if lot.commitment(stated["seed"]) != stated["commitment"]:
        yield "The lot's seed does not match its commitment."
    roll = sum(facts["voters"] for facts in logged("added-voters", "removed-voters"))
    if roll != (election["voters"] or 0):
        yield f"The log adds up to a roll of {roll:,}, and the record says {election['voters']}."
    if len(logged("opened")) != 1:
        yield "The log does not show one opening."
        return
    (opening,) = logged("opened")
    now = {name: election[name] for name in FIXED_AT_OPENING} | {"commitment": stated["commitment"]}
    yield from _changes("The election", opening, now)
    if len(opening["contests"]) != len(record["contests"]):
        yield "The contests are not those that were logged at the opening."
    for then, contest in zip(opening["contests"], record["contests"], strict=False):
        now = {name: value for name, value in vars(race_in(contest)).items() if name != "withdrawn"}
        yield from _changes(f"“{contest['title']}”", vars(race_in(then)), now)


def _changes(whose: str, then: dict[str, Any], now: dict[str, Any]) -> Iterator[str]:
    for name, value in now.items():
        if then[name] != value:
            yield f"{whose}: “{name}” is not what was logged at the opening."
