"""Running one count in a worker."""

import logging
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import replace

from django.db import transaction
from django.db.models import F
from django.utils import timezone

import rules
from elections.ballots import sealing
from elections.counts import analysis, queueing, seats
from elections.db import locks
from elections.models import Count, Election
from rules.counts.outcome import Document
from rules.election.contest import Terms
from rules.election.lot import Lot
from rules.election.seating import Question
from rules.formats import orders
from rules.settings import parse_phi

logger = logging.getLogger(__name__)

Purpose, State = Count.Purpose, Count.State
BEAT_SECONDS = 0.4


class _Superseded(Exception):
    """The count was cancelled, deleted or given to another worker."""


def run(count_id: int) -> None:
    """Claim a queued count, do it and store its document. A repeated message does nothing."""
    with transaction.atomic():
        claimed = Count.objects.filter(pk=count_id, state=State.QUEUED).update(
            state=State.RUNNING,
            attempt=F("attempt") + 1,
            heartbeat=timezone.now(),
            outdated=False,
            progress=0,
            stage="Reading the ballots",
        )
        if not claimed:
            return
        count = Count.objects.select_related("contest__election").get(pk=count_id)
    attempt = _Attempt(count)
    try:
        attempt.run()
    except (_Superseded, Election.DoesNotExist):
        return
    except rules.InputError as error:
        attempt.mine.update(state=State.FAILED, stage=str(error)[:200])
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


class _Attempt:
    """Counts in a second thread, which never touches the database, while this one reports."""

    def __init__(self, count: Count) -> None:
        self.mine = Count.objects.filter(pk=count.pk, state=State.RUNNING, attempt=count.attempt)
        self._count = count
        self._progress: rules.Progress | None = None
        self._stopped = False
        self._is_live = count.purpose == Purpose.LIVE
        self._shows_parts = not (
            count.has_whole_document or self._is_live or count.purpose == Purpose.ANALYSIS
        )
        self._rules_stored = 0

    def run(self) -> None:
        count = self._count
        self._question = _question(count)
        ballots, self._source = _ballots(count)
        earlier = None if self._is_live else count.document
        if count.purpose == Purpose.ANALYSIS:
            earlier = count.contest.counts.get(purpose=Purpose.OFFICIAL).document

        def work() -> Document:
            question, limit = self._question, count.time_limit
            if earlier and count.purpose == Purpose.ANALYSIS:
                return analysis.analysis(question, ballots(), earlier, limit, self._watch)
            return self._document(question.count(ballots(), limit, self._watch, earlier))

        with ThreadPoolExecutor(1) as pool:
            future = pool.submit(work)
            try:
                while wait([future], BEAT_SECONDS).not_done:
                    self._beat()
            finally:
                self._stopped = True
        self._store(
            future.result(), state=State.DONE, progress=1, stage="", has_whole_document=True
        )

    def _document(self, outcome: rules.Outcome) -> Document:
        return self._question.document(outcome, self._source) | {"purpose": self._count.purpose}

    def _watch(self, progress: rules.Progress) -> None:
        if self._stopped:
            raise _Superseded
        self._progress = progress

    def _beat(self) -> None:
        changes: dict[str, object] = {"heartbeat": timezone.now()}
        if progress := self._progress:
            changes |= {"progress": progress.fraction, "stage": progress.stage}
            if self._shows_parts and len(progress.so_far.results) > self._rules_stored:
                self._rules_stored = len(progress.so_far.results)
                self._store(self._document(progress.so_far))
        if not self.mine.update(**changes):
            raise _Superseded

    @transaction.atomic
    def _store(self, document: Document, **changes: object) -> None:
        election = locks.exclusive(self._count.contest.election)
        if not self.mine.update(document=document, **changes):
            raise _Superseded
        if self._count.purpose in Count.BINDING and document["seating"]:
            seats.decided(election, self._count, document["seating"]["elected"])
        ended = self._count.purpose == Purpose.OFFICIAL and "state" in changes
        if ended and analysis.is_wanted(document):
            queueing.analyse(self._count)


def _question(count: Count) -> Question:
    contest, election = count.contest, count.contest.election
    question = Question(replace(contest.race, phi=parse_phi(count.phi)), Terms(**count.terms))
    if count.purpose == Purpose.LIVE:
        return question
    question = replace(question, quorate=election.turnout >= election.ballots_needed)
    if count.purpose not in Count.BINDING:
        return question
    trackers = election.trackers.values_list("pk", flat=True)
    return replace(question, lot=Lot.of(election.seed, contest.number, trackers))


def _ballots(count: Count) -> tuple[Callable[[], rules.Profile], str]:
    """A function that parses the contest's ballots, and where they are from."""
    contest = count.contest
    names, source = contest.names, f"election {contest.election_id}"
    if count.purpose == Purpose.LIVE:
        loose = sealing.loose_counts(contest)
        return lambda: rules.Profile(names, loose), source
    box = contest.box
    return (
        lambda: rules.Profile(names, orders.read_counts(box.counts, len(names))),
        box.source or source,
    )
