"""What a voter in a pairwise poll reads and does.

`key` is their secret on an open link, and any of their codes on a roll. Each step gives their
`Turn` as it then is, and is safe to repeat, even after the close. A wrong key raises `Refused` with
the field "code" or "secret", so call these within `throttles.guessing`.
"""

import hmac
from dataclasses import dataclass
from functools import cached_property
from math import comb
from typing import Literal

import numpy as np
from django.utils.translation import gettext

from elections import codes
from elections.db import comparisons, loose
from elections.db.comparisons import Pair, Sheet, Verdict
from elections.errors import Conflict, Refused
from elections.judging import boards
from elections.judging.entries import Entries, Entry
from elections.models import Election

Answer = Literal["first", "tie", "skip"]

MOST_PAIRS = 5_000
"""That one voter answers or skips. It is hours of work, and keeps their row quick to read."""
_ACKNOWLEDGED = 20
"""The number of a voter's last answers that are still known after the close."""


@dataclass(frozen=True)
class Turn:
    """What one voter may see. It does not show their answers."""

    entries: Entries
    _sheet: Sheet

    @cached_property
    def pair(self) -> tuple[Entry, Entry] | None:
        """The two that they were dealt and have yet to answer on, left and right."""
        held = _held(self.entries, self._sheet)
        return (self.entries.shown(held[0]), self.entries.shown(held[1])) if held else None

    @property
    def answered(self) -> int:
        """The number of pairs, not counting skips. Sealing forgets it."""
        return self._sheet.answered

    @property
    def left(self) -> int:
        """The number of pairs that they could still be dealt, with the one that they hold."""
        gone, asked = self.entries.withdrawn, self._sheet.verdicts
        unasked = comb(len(self.entries.names) - len(gone), 2) - sum(map(gone.isdisjoint, asked))
        return min(unasked, MOST_PAIRS - len(asked))

    @property
    def tracker(self) -> str:
        """What the record will list, once they have answered. Empty after sealing."""
        return self._sheet.tracker


def read(election: Election, key: str) -> Turn:
    """A voter's turn. It changes nothing, and deals nothing."""
    _require_pairs(election)
    sheet = _sheet(election, loose.key_of(election), key)
    return Turn(boards.read(election).entries, sheet)


def next_pair(election: Election, key: str) -> Turn:
    """Deal a pair, unless they hold one. The turn's `pair` is None if they are done."""
    _require_pairs(election)
    with boards.turn(election, key) as table:
        election, entries = table.election, table.entries
        if not (election.takes_votes and election.ballot_key):
            raise Conflict(f"{election.why_not_voting}.")
        locker = loose.Key(election.ballot_key)
        sheet = _sheet(election, locker, key)
        if not _held(entries, sheet) and Turn(entries, sheet).left:
            chosen = table.guide.next_pair(
                entries.seats,
                table.looks,
                entries.standing,
                set(sheet.verdicts),
                np.random.default_rng(),
                goal=entries.settings.goal,
                least_looks=entries.least_looks,
            )
            if chosen:
                sheet.holding = int(chosen[0]), int(chosen[1])
                comparisons.save(election, locker, sheet)
    return Turn(entries, sheet)


def answer(election: Election, key: str, first: str, second: str, said: Answer = "first") -> Turn:
    """Say that the first is better, or that they tie, or skip them. They need not have been dealt.

    It replaces the voter's earlier answer on this pair, except that a skip never replaces one. An
    answer about an option that has been withdrawn is dropped.
    """
    _require_pairs(election)
    with boards.turn(election, key) as table:
        election, entries = table.election, table.entries
        pair, verdict = _verdict(entries.index(first, "pair"), entries.index(second, "pair"), said)
        digest = _digest(election, key, pair, verdict)
        locker = loose.Key(election.ballot_key) if election.ballot_key else None
        sheet = _sheet(election, locker, key)
        earlier = sheet.verdicts.get(pair)
        if earlier == verdict or (earlier and verdict == "?"):
            return Turn(entries, sheet)
        if not (locker and election.takes_votes):
            # Sealing lists these before it deletes any sheet, so this order cannot miss an answer.
            if not election.acknowledgements.filter(pk=digest).exists():
                table.require_voting()
            return Turn(entries, sheet)
        if not entries.withdrawn.isdisjoint(pair):
            return Turn(entries, sheet)
        if not earlier and len(sheet.verdicts) >= MOST_PAIRS:
            raise Conflict(gettext("You have answered as many pairs as one person can."))
        if election.has_roll and verdict != "?" and not sheet.answered:
            codes.spend(election, key)  # This marks the roll. The code goes on working.
        _forget(election, key, sheet, pair)
        sheet.verdicts[pair] = verdict
        sheet.acknowledged = [*sheet.acknowledged[1 - _ACKNOWLEDGED :], digest]
        comparisons.save(election, locker, sheet)
        if verdict != "?":
            table.count(gained=pair if earlier in (None, "?") else ())
    return Turn(entries, sheet)


def undo(election: Election, key: str, left: str, right: str) -> Turn:
    """Take back an answer or a skip, and hold that pair again."""
    _require_pairs(election)
    with boards.turn(election, key) as table:
        table.require_voting()
        election, entries = table.election, table.entries
        sides = entries.index(left, "pair"), entries.index(right, "pair")
        locker = loose.Key(election.ballot_key or "")
        sheet, pair = _sheet(election, locker, key), (min(sides), max(sides))
        if pair in sheet.verdicts and entries.withdrawn.isdisjoint(pair):
            was_answer, sheet.holding = sheet.verdicts[pair] != "?", sides
            _forget(election, key, sheet, pair)
            comparisons.save(election, locker, sheet)
            if was_answer:
                table.count(lost=pair)
            if was_answer and not sheet.answered:
                comparisons.unsave(locker, sheet)
                if election.has_roll:
                    voter_id = codes.holders_id(election, key)
                    election.voters.filter(pk=voter_id).update(has_voted=False)
    return Turn(entries, sheet)


def _forget(election: Election, key: str, sheet: Sheet, pair: Pair) -> None:
    if earlier := sheet.verdicts.pop(pair, None):
        digest = _digest(election, key, pair, earlier)
        sheet.acknowledged = [each for each in sheet.acknowledged if each != digest]


def _sheet(election: Election, locker: loose.Key | None, key: str) -> Sheet:
    if not (election.has_roll or loose.SECRET.fullmatch(key)):
        raise Refused(gettext("That is not a code or a private link from this election."), "secret")
    is_over = election.has_roll and not election.is_under_way
    if is_over and not codes.find(election, key) and codes.is_known(election, key):
        return Sheet("")  # Sealing forgets whose each reminder's code was.
    voter_id = boards.holder(election, key) if election.has_roll else None
    if locker is None:
        return Sheet("")
    tracker = locker.tracker_of(voter_id) if voter_id else loose.tracker_for(election, key)
    return comparisons.load(election, locker, tracker)


def _held(entries: Entries, sheet: Sheet) -> Pair | None:
    held = sheet.holding
    if held and (min(held), max(held)) not in sheet.verdicts and entries.withdrawn.isdisjoint(held):
        return held
    return None


def _verdict(first: int, second: int, said: Answer) -> tuple[Pair, Verdict]:
    if first == second:
        raise Refused("A pair is two different options.", "pair")
    verdicts: dict[Answer, Verdict] = {"first": ">" if first < second else "<", "tie": "="}
    return (min(first, second), max(first, second)), verdicts.get(said, "?")


def _digest(election: Election, key: str, pair: Pair, verdict: Verdict) -> str:
    own = codes.tidy(key) if election.has_roll else key
    return hmac.digest(own.encode(), f"{election.pk}{pair}{verdict}".encode(), "sha256")[:12].hex()


def _require_pairs(election: Election) -> None:
    if not election.is_pairs:
        raise Conflict("This is not a pairwise poll.")
