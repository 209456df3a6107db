"""Replaying a record's log: it must be a possible history, and end where the record stands."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import datetime, timedelta

from rules.documents import field_names, plain
from rules.election import events
from rules.election.contest import FrozenContest
from rules.election.events import Event
from rules.election.log import CREDENCE, LoggedEvent
from rules.election.lot import commitment
from rules.election.record import Record
from rules.election.verify.sentences import Sentences

_ROLL = ("added-voters", "removed-voters", "shown-codes", "replaced-code")
_ANY_TIME = ("added-organiser", "removed-organiser", "retried-mail")
_COUNTS = ("cancelled-count", "continued-count", "stopped-short")
_PREPARING_JUDGES = ("barred", "lifted-bar", "set-minimum")
_OF_A_JURY = ("barred", "lifted-bar", "set-aside", "took-back")
_OF_JUDGING = (*_OF_A_JURY, "set-minimum", "added-entry", "replaced-used-code")
_POSSIBLE = {
    "before the election was created": ("created",),
    "in a draft": (*_ANY_TIME, *_ROLL, *_PREPARING_JUDGES, "missed-opening", "opened", "uploaded"),
    "while voting is open": (
        *(*_ANY_TIME, *_ROLL, *_OF_JUDGING, "reminded"),
        *(
            "extended",
            "withdrew",
            "added-option",
            "stopped-additions",
            "restored",
            "kept-ballots",
            "started-afresh",
            "resumed",
            "closed",
        ),
    ),
    "before the ballots are sealed": (*_ANY_TIME, "sealed"),
    "after the close": (
        *(*_ANY_TIME, *_COUNTS, "erased"),
        *("published", "released", "declined", "disqualified", "refilling", "recounted"),
    ),
}
_UNBORN, _DRAFT, _OPEN, _CLOSING, _CLOSED = _POSSIBLE
_NEXT = {
    "created": _DRAFT,
    "opened": _OPEN,
    "uploaded": _CLOSED,
    "closed": _CLOSING,
    "sealed": _CLOSED,
}
_ONCE = ("published", "released", "erased")
_AUTOMATIC = (
    *("sealed", "published", "recounted", "restored"),
    *("missed-opening", "stopped-short", "added-option"),
)
_BY_EITHER = ("opened", "closed", "reminded", "refilling")
_ENDS_PAUSE = events.KeptBallots | events.StartedAfresh | events.Resumed
_LOSES_SEAT = events.Declined | events.Disqualified
_SLACK = timedelta(minutes=1)
"""How far two readings of a server's clock may be out of order."""


class History:
    """Each entry is held to the event that the record and the entries before it call for.

    `recounts` are the events that the record's recounts call for, and `digest` is its ballots'.
    """

    def __init__(self, record: Record, recounts: Sequence[Event], digest: str) -> None:
        self._record, self._election, self._digest = record, record.election, digest
        self._contests = {contest.number: contest for contest in record.contests}
        self._recounts = list(recounts)
        self._sentences = Sentences(
            name for contest in record.contests for name in (contest.title, *contest.candidates)
        )
        self._phase = _UNBORN
        self._done: dict[str, LoggedEvent] = {}
        """The latest entry of each action."""
        self._roll = self._co_organisers = self._ever_added = 0
        self._labels = 1
        self._paused = self._has_all_facts = False
        self._unsettled: int | None = None
        """The restored ballots that nobody has yet kept or discarded."""
        self._must_settle = False
        self._last_to_commit = next(filter(_commits, reversed(record.log)), None)
        """The entry that commits to the seed that was used. Earlier seeds stay secret."""
        self._withdrawn: list[tuple[int, str]] = []
        self._added: list[tuple[int, str]] = []
        self._bars = self._aside = 0
        """The most that can be in force. Either ends unlogged when its judge leaves the roll."""
        self._stopped: set[int] = set()
        """The contests to which voters may no longer add."""
        self._schedule: events.Opened | events.Extended | None = None
        """The entry that last set the deadline, unless release 0.1.0 wrote it."""

    def contradictions(self) -> Iterator[str]:
        before = None
        for number, entry in enumerate(self._record.log, 1):
            where = f"Entry {number} of the log, “{entry.action}”,"
            if self._phase == _CLOSING and self._done["closed"].is_early:
                # Release 0.1.0 sealed the ballots without an entry.
                self._phase = _CLOSING if entry.action in _POSSIBLE[_CLOSING] else _CLOSED
            if entry.action not in _POSSIBLE[self._phase]:
                yield f"{where} cannot come {self._phase}."
                continue
            if before and entry.at < before.at - _SLACK:
                yield f"{where} is dated before the one above it."
            yield from (f"{where} {flaw}." for flaw in self._impossible(entry))
            yield from self._against_the_record(entry, where)
            self._note(entry)
            before = entry
        yield from self._at_the_end()

    def _impossible(self, entry: LoggedEvent) -> Iterator[str]:
        event, action = entry.event, entry.action
        if not self._may_write(entry):
            yield f"cannot be by {entry.by}"
        if action in _ONCE and action in self._done:
            yield "can come only once"
        if entry.is_early and self._has_all_facts:
            yield "lacks facts that the entries above it have"
        needs_roll = (
            action in (*_ROLL, "reminded", "erased", "replaced-used-code") and self._phase != _DRAFT
        )
        if needs_roll and self._election.access != "roll":
            yield "needs a roll, and there is none"
        if isinstance(event, events.AddedVoters) and event.voters < 1:
            yield "adds nobody"
        if isinstance(event, events.RemovedVoters) and not 0 < -event.voters <= self._roll:
            yield "removes voters who are not on the roll"
        if isinstance(event, events.RemovedOrganiser) and not self._co_organisers:
            yield "removes a co-organiser who was never added"
        if isinstance(event, events.AddedOption) and not self._takes_options(event.contest):
            yield "adds to a contest that voters may not add to"
        if isinstance(event, events.AddedOption) and self._paused:
            yield "comes while voting is paused"
        if isinstance(event, events.StoppedAdditions) and not self._takes_options(event.contest):
            yield "stops additions to a contest that takes none"
        if isinstance(event, events.Withdrew) and self._is_yet_to_be_added(event):
            yield "withdraws an option before it was added"
        if action in _OF_JUDGING:
            yield from self._impossible_in_judging(event)
        if isinstance(event, _ENDS_PAUSE) and not self._paused:
            yield "follows no pause"
        if isinstance(event, events.KeptBallots | events.StartedAfresh):
            if event.ballots != self._unsettled:
                yield "is not about the ballots that were restored"
        elif isinstance(event, events.Resumed | events.Closed) and self._must_settle:
            yield "comes before the restored ballots were kept or discarded"
        if isinstance(event, events.Released) and self._is_held is False:
            yield "releases results that were not held"
        if isinstance(event, events.Published | _LOSES_SEAT) and not self._all_decided:
            yield "comes while a contest is not decided"
        if isinstance(event, events.Published) and self._is_held and "released" not in self._done:
            yield "comes before the results were released"
        if isinstance(event, events.Frozen | events.Closed):
            moment = self._election.opened_at if action == "opened" else self._election.closed_at
            if not self._could_log(entry, moment):
                yield "is not dated as the record says"

    def _impossible_in_judging(self, event: Event) -> Iterator[str]:
        if isinstance(event, events.LiftedBar) and not self._bars:
            yield "lifts a bar that was never set"
        if isinstance(event, events.TookBack) and not self._aside:
            yield "takes back a judge who was never set aside"
        if isinstance(event, events.SetMinimum) and event.looks < 1:
            yield "asks for no looks"
        if self._phase == _DRAFT:
            return  # Its kind and its entries could still change.
        contest = self._record.contests[0]
        if event.action in _OF_A_JURY and contest.kind != "jury":
            yield "needs a jury, and this is none"
        elif not contest.is_judged:
            yield "needs a jury or a pairwise poll, and this is neither"
        if isinstance(event, events.AddedEntry) and event.contest != contest.number:
            yield "adds to a contest that there is not"
        if isinstance(event, events.Barred | events.LiftedBar):
            known = (*contest.as_opened.candidates, *(name for _, name in self._added))
            if event.candidate not in known:
                yield "names an entry that there was not"

    def _takes_options(self, number: int) -> bool:
        contest = self._contests.get(number)
        is_allowed = contest and contest.voters_can_add and self._election.access == "open"
        return bool(is_allowed) and number not in self._stopped

    def _is_yet_to_be_added(self, event: events.Withdrew) -> bool:
        contest = self._contests.get(event.contest)
        is_late = contest is not None and event.candidate in contest.added
        return is_late and (event.contest, event.candidate) not in self._added

    def _may_write(self, entry: LoggedEvent) -> bool:
        """Organisers are numbered as they first appear, and the owner is 1."""
        if entry.by == CREDENCE:
            return entry.action in (*_AUTOMATIC, *_BY_EITHER)
        label = re.fullmatch(r"Organiser ([1-9][0-9]{0,5})", entry.by)
        if not label or entry.action in _AUTOMATIC:
            return False
        # The server's operator, who need not be a co-organiser, can continue a failed count.
        if entry.action == "continued-count" and int(label[1]) > self._labels:
            self._ever_added += 1
        known = int(label[1]) <= min(self._labels, self._ever_added) + 1
        self._labels = max(self._labels, int(label[1]))
        return known

    def _could_log(self, entry: LoggedEvent, moment: datetime | None) -> bool:
        """A close at the deadline is logged whenever a worker next runs."""
        if moment is None or moment > entry.at + _SLACK:
            return False
        at_deadline = moment == self._election.closes_at
        return at_deadline or not entry.is_early or moment >= entry.at - _SLACK

    def _against_the_record(self, entry: LoggedEvent, where: str) -> Iterator[str]:
        due = self._due(entry)
        if due is None or due.action != entry.action:
            yield "The recounts are not those of the declines in the log."
            return
        for name in entry.facts if entry.is_early else field_names(type(due)):
            yield from _changed(where, name, getattr(entry.event, name), getattr(due, name))
        if not entry.is_early or self._words_are_known(entry):
            yield from self._sentences.compare(where, entry.text, due.say())
        elif isinstance(due, events.Opened) and due.commitment not in entry.text:
            yield f"{where} does not give the lot's commitment."

    def _words_are_known(self, early: LoggedEvent) -> bool:
        """Whether the record itself gives the facts that release 0.1.0 left out."""
        if early.action == "opened":
            return all(entry.action != "extended" for entry in self._record.log)
        return early.action in ("uploaded", "withdrew", "closed", "declined", "recounted")

    def _due(self, entry: LoggedEvent) -> Event | None:
        """The entry's event, with each fact that the record also gives taken from the record."""
        event, election = entry.event, self._election
        if isinstance(event, _LOSES_SEAT | events.Refilling | events.Recounted):
            due = self._recounts.pop(0) if self._recounts else None
            if entry.is_early and isinstance(due, events.Recounted):
                return replace(due, passed_over=())
            return due
        if isinstance(event, events.InContest):
            contest = self._contests.get(event.contest)
            return replace(event, title=contest.title if contest else "")
        if isinstance(event, events.Frozen):
            event = replace(event, **vars(self._record.frozen))
        if entry is self._last_to_commit:
            event = replace(event, commitment=commitment(self._record.lot.seed))  # type: ignore[call-arg]
        if isinstance(event, events.Opened):
            if entry.is_early:
                event = replace(event, closes_at=election.closes_at, time_zone=election.time_zone)
            return replace(event, voters=self._roll or None, opened_at=election.opened_at)
        if isinstance(event, events.Uploaded):
            return replace(
                event,
                ballots=election.ballots,
                source=self._record.contests[0].result.source,
                digest=self._digest,
                closed_at=election.closed_at,
            )
        if isinstance(event, events.Extended) and self._schedule:
            return replace(event, before=self._schedule.closes_at)
        if isinstance(event, events.Closed):
            return replace(event, closed_at=election.closed_at, closes_at=election.closes_at)
        if isinstance(event, events.Sealed):
            return replace(event, digest=self._digest)
        return event

    def _note(self, entry: LoggedEvent) -> None:
        event = entry.event
        self._phase = _NEXT.get(entry.action, self._phase)
        self._done[entry.action] = entry
        self._has_all_facts |= event.released is not None and not entry.is_early
        if isinstance(event, events.AddedVoters | events.RemovedVoters):
            self._roll += event.voters
        elif isinstance(event, events.AddedOrganiser):
            self._co_organisers, self._ever_added = self._co_organisers + 1, self._ever_added + 1
        elif isinstance(event, events.RemovedOrganiser):
            self._co_organisers -= 1
        elif isinstance(event, events.Restored):
            self._paused, self._unsettled = True, event.ballots
            self._must_settle = bool(event.ballots and event.commitment)
        elif isinstance(event, _ENDS_PAUSE):
            self._paused = not isinstance(event, events.Resumed)
            self._unsettled, self._must_settle = None, False
        elif isinstance(event, events.Withdrew):
            self._withdrawn.append((event.contest, event.candidate))
        elif isinstance(event, events.AddedOption | events.AddedEntry):
            self._added.append((event.contest, event.candidate))
        elif isinstance(event, events.Barred | events.LiftedBar):
            self._bars += 1 if isinstance(event, events.Barred) else -1
        elif isinstance(event, events.SetAside | events.TookBack):
            self._aside += 1 if isinstance(event, events.SetAside) else -1
        elif isinstance(event, events.StoppedAdditions):
            self._stopped.add(event.contest)
        elif isinstance(event, events.Opened | events.Extended) and not entry.is_early:
            self._schedule = event

    def _at_the_end(self) -> Iterator[str]:
        election, record = self._election, self._record
        if election.access == "upload":
            held_here = record.lot.commitment or record.trackers or election.opened_at
            if held_here or "uploaded" not in self._done:
                yield "The record calls itself an upload, yet shows an election that was held here."
            if (election.quorum, election.closes_at, election.time_zone) != (None, None, "UTC"):
                yield "An upload has no quorum, deadline or time zone."
        elif "closed" not in self._done:
            yield "The log does not show one opening and one close."
        elif not ("sealed" in self._done or sealed_early(record)):
            yield "The log does not show that the ballots were sealed."
        elif commitment(record.lot.seed) != record.lot.commitment:
            yield "The lot's seed does not match its commitment."
        if election.voters != (self._roll if election.access == "roll" else None):
            roll = f"a roll of {self._roll:,}"
            yield f"The log adds up to {roll}, and the record says {election.voters}."
        withdrawn = [(c.number, name) for c in record.contests for name in c.withdrawn]
        if sorted(withdrawn) != sorted(self._withdrawn):
            yield "The withdrawals are not those in the log."
        for contest in record.contests:
            added = tuple(name for number, name in self._added if number == contest.number)
            if contest.added != added or contest.candidates != contest.as_opened.candidates + added:
                yield f"The options added to “{contest.title}” are not those in the log."
        if self._recounts:
            yield "The recounts are not those of the declines in the log."
        schedule = election.closes_at, election.time_zone
        if self._schedule and (self._schedule.closes_at, self._schedule.time_zone) != schedule:
            yield "The deadline or its time zone is not the one in the log."
        if election.closes_at and election.closed_at > election.closes_at:
            yield "Voting is said to have gone on past the deadline."
        may_be_held = self._is_held is not False and "released" not in self._done
        if self._all_decided and not may_be_held and "published" not in self._done:
            yield "The log does not show that the results were published."

    @property
    def _all_decided(self) -> bool:
        return all(contest.result.seating for contest in self._record.contests)

    @property
    def _is_held(self) -> bool | None:
        """Whether the results waited for a release. None if release 0.1.0 did not log it."""
        opening = self._done.get("opened")
        if opening is None or not isinstance(opening.event, events.Opened):
            return False
        return None if opening.is_early else opening.event.results_for == "held"


def _commits(entry: LoggedEvent) -> bool:
    return bool(entry.facts.get("commitment")) or entry.action == "opened"


def sealed_early(record: Record) -> bool:
    """Whether release 0.1.0 closed the election, and so logged nothing of its ballots or counts."""
    return any(entry.is_early for entry in record.log if entry.action in ("closed", "uploaded"))


def _changed(where: str, name: str, logged: object, stated: object) -> Iterator[str]:
    """A contest's settings are compared one by one, so that the message can name the setting."""
    if logged == stated:
        return
    if isinstance(logged, FrozenContest) and isinstance(stated, FrozenContest):
        for setting in field_names(FrozenContest):
            pair = getattr(logged, setting), getattr(stated, setting)
            yield from _changed(f"{where} for “{logged.title}”,", setting, *pair)
    elif name == "contests" and isinstance(logged, tuple) and isinstance(stated, tuple):
        if len(logged) != len(stated):
            yield f"{where} has other contests than the record."
        for pair in zip(logged, stated, strict=False):
            yield from _changed(where, name, *pair)
    else:
        then, now = (str(plain(value))[:200] for value in (logged, stated))
        yield f"{where} “{name}” is not what was logged: {then} then, and {now} by the record."
