"""The running totals that each step reads and writes, and the lock under which it does.

Like casts, steps hold the election's lock shared, and so are either counted or refused. One
person's take turns. Different people's do so only at the end, when they `hold` the board.
"""

import secrets
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import lru_cache, partial

import numpy as np
from django.db import connection, transaction
from django.db.models import F
from django.utils.translation import gettext
from numpy.typing import NDArray

from elections import codes
from elections.db import bulk, judgements, locks, loose
from elections.db.judgements import Work
from elections.errors import Conflict
from elections.judging import entries, fitting, raters
from elections.judging.entries import Entries
from elections.models import Board, Election, Fit
from rules.judging.assessment import looks_in
from rules.judging.guide import Guide

_LOOKS = np.dtype("<i4")
_SELECT = (
    "SELECT b.edition, b.looks, f.edition, f.state, f.rests_until FROM elections_board b "
    "JOIN elections_fit f ON f.board_id = b.election_id WHERE b.election_id = %s"
)
_HOLD = "SELECT looks FROM elections_board WHERE election_id = %s FOR NO KEY UPDATE"
_UPDATE = "UPDATE elections_board SET looks = %s, revision = revision + 1 WHERE election_id = %s"


@dataclass
class Table:
    """An election that has opened, with its board as one step finds it."""

    election: Election
    entries: Entries
    looks: NDArray[np.int64]
    fit_edition: str
    fit_may_start: bool

    @property
    def guide(self) -> Guide:
        """What the last fit says to ask."""
        return _guide(self.election.pk, self.fit_edition)

    def hold(self) -> None:
        """Keep others from the board until the commit, and bring the `looks` up to date."""
        if connection.vendor == "postgresql":  # On SQLite, the transaction has the only write lock.
            with connection.cursor() as cursor:
                (looks,) = cursor.execute(_HOLD, [self.election.pk]).fetchone()
            self.looks = np.frombuffer(looks, _LOOKS).astype(np.int64)

    def count(self, gained: Iterable[int] = (), lost: Iterable[int] = ()) -> None:
        """Note that a judgement has changed, with the entries that gained or lost a look."""
        self.hold()
        self.looks[list(gained)] += 1
        self.looks[list(lost)] -= 1
        with connection.cursor() as cursor:
            cursor.execute(_UPDATE, [self.looks.astype(_LOOKS).tobytes(), self.election.pk])
        if self.fit_may_start:
            transaction.on_commit(partial(fitting.prompt, self.election), robust=True)

    def require_voting(self) -> None:
        """Refuse a step that would change something, unless judging is open."""
        if self.election.is_jury and self.election.paused:
            raise Conflict(gettext("Judging is paused, so this was not saved."))
        if self.election.is_jury and not self.election.takes_votes:
            raise Conflict(gettext("Judging has closed, so this was not saved."))
        if self.election.paused:
            raise Conflict(gettext("Voting is paused, so this was not saved."))
        if not self.election.takes_votes:
            raise Conflict(gettext("Voting has closed, so this was not saved."))


def read(election: Election) -> Table:
    """The board as it now is, without a lock."""
    with connection.cursor() as cursor:
        row = cursor.execute(_SELECT, [election.pk]).fetchone()
    if row is None:
        raise Conflict(gettext("Voting has not opened yet."))
    edition, looks, fit_edition, state, rests_until = row
    listed = entries.in_edition(election.pk, edition)
    # Without the lock, an entry may just have been added, and have no looks yet.
    totals = np.zeros(len(listed.names), np.int64)
    totals[: len(looks) // _LOOKS.itemsize] = np.frombuffer(looks, _LOOKS)
    may_start = state == Fit.State.IDLE and rests_until <= fitting.now()
    return Table(election, listed, totals, fit_edition, may_start)


@contextmanager
def turn(election: Election, key: str) -> Iterator[Table]:
    """The transaction of one step, by the holder of a code or a secret."""
    with locks.casting(election, loose.tracker_for(election, ascii(key))) as current:
        yield read(current)


def holder(election: Election, code: str) -> int:
    """Whose a code is. Within a `turn`, this waits for steps that they took with other codes."""
    voter_id = codes.holders_id(election, code)
    if connection.in_atomic_block:
        locks.also(f"voter {voter_id}")
    return voter_id


def lay_out(election: Election) -> None:
    """Make the board anew from the entries and judgements, under the election's exclusive lock."""
    listed = entries.of(election)
    counting = (each.ballots for each in raters.of(election, listed) if not each.aside)
    looks = looks_in(counting, len(listed.names))
    fresh = {"edition": secrets.token_hex(16), "looks": looks.astype(_LOOKS).tobytes()}
    if not Board.objects.filter(pk=election.pk).update(revision=F("revision") + 1, **fresh):
        Fit.objects.create(board=Board.objects.create(election=election, revision=1, **fresh))
    fitting.prompt(election)


def start_afresh(election: Election) -> None:
    """Drop all rankings and figures, once the ballots are gone. Notes, conflicts and bars stay."""
    bulk.delete(election.newcomers.all())
    for work in judgements.everyones(election):
        judgements.save(election, Work(work.voter_id, work.aside, conflicts=work.conflicts))
    fitting.forget(election)
    lay_out(election)


@lru_cache(maxsize=64)
def _guide(election_id: str, edition: str) -> Guide:
    stored = Fit.objects.values_list("guide", flat=True).get(pk=election_id)
    return Guide.from_bytes(bytes(stored))
