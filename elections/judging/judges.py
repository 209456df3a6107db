"""What a judge on a jury reads and does. They are known by any of their codes, and none is spent.

Each step gives the judge's `Desk` as it then is. It is safe to repeat, and safe from a stale page.
One that would change nothing succeeds even after the close; any other then raises `Conflict`. A
wrong code raises `Refused` with the field "code", so call these within `throttles.guessing`.
"""

from collections.abc import Callable, Iterable, Mapping
from copy import copy
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from django.db import connection
from django.utils.translation import gettext

from elections.db import judgements
from elections.db.judgements import Work
from elections.errors import Conflict, Refused
from elections.judging import boards, fitting, rankings
from elections.judging.boards import Table
from elections.judging.entries import Entries, Entry
from elections.limits import MAX_NOTE_LENGTH
from elections.models import Election, Note
from rules import InputError
from rules.ballots.profile import NamedRanking, Ranking, encode_ranking
from rules.prose.numbers import whole

HOLD_SECONDS = 600
"""For this long, an entry that one judge was dealt is kept from others if any is as useful."""
_REMEMBERED = 100
"""The number of a judge's earlier rankings that are known if they come again."""
_BEGIN = "UPDATE elections_voter SET has_voted = TRUE WHERE id = %s"


@dataclass(frozen=True)
class Desk:
    """What one judge may see. It says nothing of the standings, or of being set aside."""

    entries: Entries
    _work: Work

    @property
    def voter_id(self) -> int:
        return self._work.voter_id

    @cached_property
    def entry(self) -> Entry | None:
        """The one that they were dealt and have yet to judge, if any."""
        held = self._work.holding
        return self.entries.shown(held) if held is not None and self._unseen[held] else None

    @cached_property
    def ranking(self) -> tuple[tuple[str, ...], ...]:
        """Places from best to worst, each with the names that are tied there."""
        return self.entries.places(self._work.ranking(self.entries.withdrawn))

    @property
    def looks(self) -> int:
        """The number of entries in their ranking."""
        return sum(map(len, self.ranking))

    @property
    def left(self) -> int:
        """The number that could still be dealt to them, with the one that they hold."""
        return int(self._unseen.sum())

    @property
    def skipped(self) -> tuple[str, ...]:
        """Those that `revisit` would bring back."""
        return self.entries.named(self._work.skipped - self._work.hidden(()))

    @property
    def conflicts(self) -> tuple[str, ...]:
        return self.entries.named(self._work.conflicts - self._work.barred)

    @cached_property
    def notes(self) -> dict[str, str]:
        """By name. Only this judge may be shown them."""
        own = Note.objects.filter(voter=self.voter_id).order_by("entry")
        return {self.entries.names[at]: text for at, text in own.values_list("entry", "text")}

    @cached_property
    def _unseen(self) -> np.ndarray:
        return _unseen(self.entries, self._work)


def read(election: Election, code: str) -> Desk:
    """A judge's desk, from the opening until the voters are erased. It changes nothing."""
    _require_jury(election)
    work = judgements.load(boards.holder(election, code))
    return Desk(boards.read(election).entries, work)


def next_entry(election: Election, code: str) -> Desk:
    """Deal an entry, unless they hold one. The desk's `entry` is None if none is left for them."""
    _require_jury(election)
    with boards.turn(election, code) as table:
        work = judgements.load(boards.holder(election, code))
        if not table.election.takes_votes:
            raise Conflict(f"{table.election.why_not_voting}.")
        before, now = (work.holding, work.dealt_at), fitting.now()
        unseen = _unseen(table.entries, work)
        if work.holding is None or not unseen[work.holding]:
            work.holding = _choose(table, unseen, now) if unseen.any() else None
        is_stale = now - work.dealt_at > HOLD_SECONDS / 2
        if work.holding is not None and (work.holding != before[0] or is_stale):
            work.dealt_at = now
        if (work.holding, work.dealt_at) != before:
            judgements.save(election, work)
    return Desk(table.entries, work)


def place(
    election: Election, code: str, name: str, above: str | None = None, tied: bool = False
) -> Desk:
    """Rank an entry just `above` another, or `tied` with that one, or else last.

    If it is ranked already it stays where it is, so a late repeat cannot undo a `move`.
    """

    def change(table: Table, work: Work) -> None:
        if table.entries.index(name, "entry") not in work.placed:
            _put(table, work, name, above, tied)

    return _step(election, code, change)


def move(
    election: Election, code: str, name: str, above: str | None = None, tied: bool = False
) -> Desk:
    """The same, whether or not it is ranked already."""
    return _step(election, code, lambda table, work: _put(table, work, name, above, tied))


def skip(election: Election, code: str, name: str) -> Desk:
    """Pass over an entry that they have not ranked. It is dealt again only after `revisit`."""
    return submit(election, code, skips=[name])


def revisit(election: Election, code: str, name: str | None = None) -> Desk:
    """Let the entries that they skipped be dealt again, or hand them the one that is named."""

    def change(table: Table, work: Work) -> None:
        if name is None:
            work.skipped.clear()
        elif (entry := table.entries.index(name, "entry")) in work.skipped:
            work.skipped.remove(entry)
            work.holding, work.dealt_at = entry, fitting.now()

    return _step(election, code, change)


def declare_conflict(election: Election, code: str, name: str) -> Desk:
    """Take an entry out of their ranking, and never deal it to them."""
    return submit(election, code, conflicts=[name])


def write_note(election: Election, code: str, name: str, text: str) -> Desk:
    """Replace their private note on an entry. An empty text removes it."""
    return submit(election, code, notes={name: text})


def submit(
    election: Election,
    code: str,
    ranking: NamedRanking | None = None,
    skips: Iterable[str] = (),
    conflicts: Iterable[str] = (),
    no_conflicts: Iterable[str] = (),
    notes: Mapping[str, str] | None = None,
) -> Desk:
    """Several changes, all or none. `ranking` is given whole, and never removes an entry.

    A ranked entry whose conflict is taken back is where it was.
    """

    def change(table: Table, work: Work) -> None:
        index = table.entries.index
        work.conflicts -= {index(name, "no_conflicts") for name in no_conflicts}
        work.conflicts |= {index(name, "conflicts") for name in conflicts}
        work.skipped |= {index(name, "skip") for name in skips}
        if ranking is not None:
            _rank(table, work, ranking)
        for name, text in (notes or {}).items():
            _note(table, work, index(name, "notes"), text)

    return _step(election, code, change)


def _step(election: Election, code: str, change: Callable[[Table, Work], None]) -> Desk:
    _require_jury(election)
    with boards.turn(election, code) as table:
        old = judgements.load(boards.holder(election, code))
        work = Work(**{name: copy(value) for name, value in vars(old).items()})
        change(table, work)
        work.skipped -= work.placed
        if (work.places, work.skipped, work.conflicts) != (old.places, old.skipped, old.conflicts):
            table.require_voting()
            _store(table, old, work)
    return Desk(table.entries, work)


def _store(table: Table, old: Work, work: Work) -> None:
    before, after = (each.ranking(table.entries.withdrawn) for each in (old, work))
    if work.holding is not None and not _unseen(table.entries, work)[work.holding]:
        work.holding = None
    _remember(work, after)
    judgements.save(table.election, work)
    if work.places and not old.places:
        with connection.cursor() as cursor:
            cursor.execute(_BEGIN, [work.voter_id])
    if after != before or work.done_with != old.done_with:  # The advice allows for a skip too.
        had, has = ({e for tie in each for e in tie if not work.aside} for each in (before, after))
        table.count(has - had, had - has)


def _put(table: Table, work: Work, name: str, above: str | None, tied: bool) -> None:
    entry = table.entries.index(name, "entry")
    anchor = None if above is None else table.entries.index(above, "above")
    if anchor is not None and anchor not in work.placed:
        raise Conflict(gettext("“%(name)s” is not in your ranking.") % {"name": above}, "above")
    if entry not in work.hidden(table.entries.withdrawn):
        work.places = rankings.put(work.places, entry, anchor, tied)


def _rank(table: Table, work: Work, named: NamedRanking) -> None:
    try:
        sent = encode_ranking(named, table.entries.indexes)
    except InputError as error:
        raise Refused(str(error), "ranking") from None
    withdrawn = table.entries.withdrawn
    allowed, current = judgements.without(sent, work.hidden(withdrawn)), work.ranking(withdrawn)
    omits = {e for tie in current for e in tie} - {e for tie in allowed for e in tie}
    is_old = omits and rankings.digest(sent) in work.earlier
    if allowed != current and not is_old:
        work.places = rankings.merged(work.places, allowed)
        _remember(work, sent)


def _remember(work: Work, ranking: Ranking) -> None:
    if (digest := rankings.digest(ranking)) not in work.earlier:
        work.earlier = [*work.earlier[1 - _REMEMBERED :], digest]


def _note(table: Table, work: Work, entry: int, typed: str) -> None:
    text = typed.replace("\r\n", "\n").replace("\0", "").strip()
    if len(text) > MAX_NOTE_LENGTH:
        too_long = gettext("A note can have at most %(most)s characters.")
        raise Refused(too_long % {"most": whole(MAX_NOTE_LENGTH)}, "notes")
    own = Note.objects.filter(voter=work.voter_id, entry=entry)
    if text != (own.values_list("text", flat=True).first() or ""):
        table.require_voting()
        own.delete()
        if text:
            Note.objects.create(voter_id=work.voter_id, entry=entry, text=text)


def _unseen(entries: Entries, work: Work) -> np.ndarray:
    unseen = entries.standing.copy()
    unseen[list(work.done_with)] = False
    return unseen


def _choose(table: Table, unseen: np.ndarray, now: float) -> int | None:
    entries, guide = table.entries, table.guide
    table.hold()  # So that no two judges are dealt an entry in ignorance of each other.
    held = np.array(judgements.held_since(table.election, now - HOLD_SECONDS), np.intp)
    busy = np.bincount(held, minlength=len(unseen))
    chosen = guide.next_entry(
        entries.seats,
        table.looks,
        entries.standing,
        unseen,
        busy,
        np.random.default_rng(),
        least_looks=entries.least_looks,
    )
    return None if chosen is None else int(chosen)


def _require_jury(election: Election) -> None:
    if not election.is_jury:
        raise Conflict("This is not a jury.")
