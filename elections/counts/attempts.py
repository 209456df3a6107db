"""Running one count in a worker."""

import logging
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial
from queue import SimpleQueue
from threading import Event
from typing import cast

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

import rules
from elections.counts import queueing, seats
from elections.counts.weighing import Weighing, can_be_weighed, seconds_after
from elections.db import claims, locks, loose
from elections.models import Count, Election
from elections.models.job import stage, stored
from rules.analyses.stability import Stability, watched_stability
from rules.documents import Document, plain
from rules.election import boxes, events
from rules.election.analysis import Analysis, analyse, outcome_of
from rules.election.contest import Terms
from rules.election.count import ContestCount, source_of
from rules.election.count import Purpose as CountPurpose
from rules.election.lot import Lot
from rules.election.seating import Assignment
from rules.kernels import clock
from rules.settings import parse_phi

logger = logging.getLogger(__name__)

Purpose, State = Count.Purpose, Count.State
BEAT_SECONDS = 0.4


class _Superseded(Exception):
    """The count was cancelled, deleted or given to another worker."""


def run(count_id: int) -> None:
    """Claim a queued count, do it and store its document. A repeated message does nothing."""
    mine = claims.claim(
        Count.objects.filter(pk=count_id),
        heartbeat=timezone.now(),
        outdated=False,
        progress=0,
        stage=stage("reading"),
    )
    count = None if mine is None else mine.select_related("contest__election").first()
    if mine is None or count is None:
        return
    try:
        _Attempt(count, mine).run()
    except (_Superseded, Election.DoesNotExist):
        return
    except rules.InputError as error:
        mine.update(state=State.FAILED, stage=stage("as-written", str(error)[:200]))
    except Exception:
        # Left running with no heartbeat, so the sweep tries it again a bounded number of times.
        logger.exception("Count %s failed.", count_id)
    else:
        if count.purpose != Purpose.LIVE:
            took = (timezone.now() - count.heartbeat).total_seconds()
            logger.info(
                "Election %s: %s count in %.1f s.", count.contest.election_id, count.purpose, took
            )
        queueing.catch_up(Count.objects.filter(pk=count_id))


@dataclass(frozen=True)
class _Work:
    """What a job has found so far. A count `is_whole` once it has every rule's result."""

    found: ContestCount | Analysis | None
    stability: Stability | None = None
    is_whole: bool = False
    document: Document = field(init=False)

    def __post_init__(self) -> None:
        # Made here, so that a large one holds up neither the heartbeat nor the election's lock.
        object.__setattr__(self, "document", stored(self.found, self.stability))

    @property
    def counted(self) -> ContestCount | None:
        return self.found if isinstance(self.found, ContestCount) else None


class _Attempt:
    """A second thread does all the work and never touches the database. This one only reports."""

    def __init__(self, count: Count, mine: QuerySet[Count]) -> None:
        self._count, self._mine = count, mine
        self._progress: rules.Progress | None = None
        self._stopped = Event()
        self._parts: SimpleQueue[_Work] = SimpleQueue()
        self._rules_done = 0

    def run(self) -> None:
        is_analysis = self._count.purpose == Purpose.ANALYSIS
        work = self._analysis() if is_analysis else self._counting()
        self._finish(claims.beating(work, self._beat, BEAT_SECONDS, self._stopped.set))

    def _analysis(self) -> Callable[[], _Work]:
        count = self._count
        ballots, _ = _ballots(count)
        official = count.contest.counts.get(purpose=Purpose.OFFICIAL)

        def meanwhile(analysis: Analysis) -> None:
            self._parts.put(_Work(analysis))

        def work() -> _Work:
            assert official.counted
            outcome, rule = outcome_of(official.counted, ballots()), official.counted.rule
            known, start = official.stability, clock()
            if known is None and can_be_weighed(official.counted):
                known = watched_stability(outcome, rule, count.time_limit / 2, self._watch)
                self._parts.put(_Work(None, known))
            left = max(count.time_limit - (clock() - start), count.time_limit / 2)
            return _Work(analyse(outcome, rule, left, self._watch, known, meanwhile))

        return work

    def _counting(self) -> Callable[[], _Work]:
        count, is_live = self._count, self._count.purpose == Purpose.LIVE
        ballots, source = _ballots(count)
        assignment, weighing = _assignment(count, source), Weighing(self._watch)

        def watch(progress: rules.Progress) -> None:
            self._watch(progress)
            done = len(progress.so_far.results)
            # A count that is continued keeps its earlier results on show until it ends.
            # Under restrictions, a rule's own winners would mislead.
            waits = is_live or count.has_whole_document or assignment.restrictions
            if done > self._rules_done and not waits:
                self._rules_done = done
                counted = assignment.summed_up(progress.so_far)
                self._parts.put(_Work(counted, weighing.at_once(counted, progress.so_far)))
                if stability := weighing.meanwhile(counted, progress.so_far):
                    self._parts.put(_Work(counted, stability))

        def work() -> _Work:
            earlier = None if is_live else count.counted
            outcome = assignment.count(ballots(), count.time_limit, watch, earlier)
            counted = assignment.concluded(outcome, watch, earlier)
            found = _Work(counted, weighing.at_once(counted, outcome), is_whole=True)
            if found.stability or not (seconds := seconds_after(counted)):
                return found
            self._parts.put(found)
            return _Work(counted, weighing.within(seconds, counted, outcome))

        return work

    def _watch(self, progress: rules.Progress) -> None:
        if self._stopped.is_set():
            raise _Superseded
        self._progress = progress

    def _beat(self) -> None:
        while not self._parts.empty():
            part = self._parts.get()
            self._store(part, **({"has_whole_document": True} if part.is_whole else {}))
        changes: dict[str, object] = {"heartbeat": timezone.now()}
        if progress := self._progress:
            changes |= {"progress": progress.fraction, "stage": plain(progress.at)}
        if not self._mine.update(**changes):
            raise _Superseded

    @transaction.atomic
    def _store(self, work: _Work, **changes: object) -> None:
        election = locks.exclusive(self._count.contest.election)
        if not self._mine.update(document=work.document, **changes):
            raise _Superseded
        if work.counted and work.counted.seating:
            seats.decided(election, self._count, work.counted.seating.elected)

    @transaction.atomic
    def _finish(self, work: _Work) -> None:
        count, counted = self._count, work.counted
        self._store(work, state=State.DONE, progress=1, stage=None, has_whole_document=True)
        if counted and counted.short_rules:
            queueing.log_of(count, None, events.StoppedShort)
        if counted and counted.has_evidence and count.purpose == Purpose.OFFICIAL:
            queueing.analyse(count)


def _assignment(count: Count, source: str) -> Assignment:
    contest, election = count.contest, count.contest.election
    frozen = replace(contest.frozen, phi=parse_phi(count.phi))
    assignment = Assignment(frozen, count.asked, cast(CountPurpose, count.purpose), source)
    if count.purpose == Purpose.LIVE:
        return replace(assignment, terms=Terms(frozen.seats, frozen.withdrawn))
    quorate = election.turnout >= election.ballots_needed
    assignment = replace(assignment, quorate=quorate, voters=election.roll_size)
    if count.purpose not in Count.BINDING:
        return assignment
    trackers = election.trackers.values_list("pk", flat=True)
    return replace(assignment, lot=Lot.of(election.seed, contest.number, trackers))


def _ballots(count: Count) -> tuple[Callable[[], rules.Profile], str]:
    """A function that parses the contest's ballots, and where they are from."""
    contest = count.contest
    source = source_of(contest.election_id)
    if count.purpose == Purpose.LIVE:
        contests = contest.election.contests_in_brief()
        # A voter may add an option at any moment, so all of this count goes by one reading.
        count.contest = contest = contests[contest.number - 1]
        names = contest.names
        ballots = (marks for _, marks in loose.opened(contest.election))
        counts = loose.counts(ballots, contests, contest.number)
        return lambda: rules.Profile(names, counts), source
    box, names = contest.box, contest.names
    raters = box.raters if boxes.reads_raters(contest.settings) else ""
    return partial(boxes.opened, names, box.counts, raters), box.source or source
