"""Running one count in a worker."""

import logging
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from typing import cast

from django.db import transaction
from django.db.models import F, QuerySet
from django.utils import timezone

import rules
from elections import counts, sealing
from elections.models import Count
from rules.formats import orders
from rules.outcome import Document, results_in
from rules.registry import DEFAULT_RULES
from rules.settings import Unranked, parse_phi

logger = logging.getLogger(__name__)

State = Count.State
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
    mine = Count.objects.filter(pk=count_id, state=State.RUNNING, attempt=count.attempt)
    try:
        document = _Attempt(count, mine).document()
    except _Superseded:
        return
    except rules.InputError as error:
        mine.update(state=State.FAILED, stage=str(error)[:200])
    except Exception:
        # Left running with no heartbeat, so the sweep tries it again a bounded number of times.
        logger.exception("Count %s failed.", count_id)
    else:
        mine.update(state=State.DONE, progress=1, stage="", document=document)
        counts.catch_up(Count.objects.filter(pk=count_id))


class _Attempt:
    """Counts in a second thread, which never touches the database, while this one reports."""

    def __init__(self, count: Count, mine: QuerySet[Count]) -> None:
        self._count = count
        self._mine = mine
        self._progress: rules.Progress | None = None
        self._stopped = False
        self._is_live = count.purpose == Count.Purpose.LIVE
        self._rules_stored = 0
        self._profile, self._source = _ballots(count)

    def document(self) -> Document:
        with ThreadPoolExecutor(1) as pool:
            future = pool.submit(self._work)
            try:
                while wait([future], BEAT_SECONDS).not_done:
                    self._beat()
            finally:
                self._stopped = True
        return future.result()

    def _work(self) -> Document:
        contest, earlier = self._count.contest, self._count.document
        outcome = rules.count(
            self._profile(),
            [*DEFAULT_RULES, contest.rule],
            phi=parse_phi(self._count.phi),
            unranked=cast(Unranked, contest.unranked),
            time_limit=self._count.time_limit,
            watch=self._watch,
            earlier=results_in(earlier) if earlier and not self._is_live else None,
        )
        return self._labelled(outcome)

    def _labelled(self, outcome: rules.Outcome) -> Document:
        contest = self._count.contest
        labels = {"title": contest.title, "rule": contest.rule, "purpose": self._count.purpose}
        return outcome.document(self._source) | labels

    def _watch(self, progress: rules.Progress) -> None:
        if self._stopped:
            raise _Superseded
        self._progress = progress

    def _beat(self) -> None:
        changes: dict[str, object] = {"heartbeat": timezone.now()}
        if progress := self._progress:
            changes |= {"progress": progress.fraction, "stage": progress.stage}
            whole = self._count.has_whole_document
            if not (whole or self._is_live) and len(progress.so_far.results) > self._rules_stored:
                self._rules_stored = len(progress.so_far.results)
                changes["document"] = self._labelled(progress.so_far)
        if not self._mine.update(**changes):
            raise _Superseded


def _ballots(count: Count) -> tuple[Callable[[], rules.Profile], str]:
    """A function that parses the contest's ballots, and where they are from."""
    contest = count.contest
    names, source = contest.names, f"election {contest.election_id}"
    if count.purpose == Count.Purpose.LIVE:
        loose = sealing.loose_counts(contest)
        return lambda: rules.Profile(names, loose), source
    box = contest.box
    return (
        lambda: rules.Profile(names, orders.read_counts(box.counts, len(names))),
        box.source or source,
    )
