"""Keeping the standings up to date in a worker, one fit at a time for each election.

Judgements only raise the board's revision. A fit takes in all that have come, and then rests for
longer than it worked. It runs in the spare queue, so it delays no sealing, mail or official count.
"""

import logging
import secrets
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from datetime import timedelta
from typing import Any

from django.db.models import OuterRef, Q, QuerySet, Subquery
from django.utils import timezone

from elections import queue
from elections.db import claims
from elections.judging import entries, raters, room
from elections.models import BallotBox, Board, Election, Fit
from rules.ballots.profile import Ranking
from rules.documents import plain
from rules.formats import orders
from rules.judging.assessment import assess
from rules.kernels import clock

logger = logging.getLogger(__name__)

State = Fit.State

BEAT_SECONDS = 2
_REST_PER_WORK = 2
_SHORTEST_REST, _LONGEST_REST = 0.25, 120
"""Seconds. The longest is also the most that is waited before a lost or crashed fit's next try."""
_MOST_SETBACKS = 7


def now() -> float:
    """The time as boards and judgements store it."""
    return timezone.now().timestamp()


def prompt(election: Election) -> None:
    """Queue a fit if the standings are behind, unless one is under way or has yet to rest."""
    _queue(_behind().filter(pk=election.pk, rests_until__lte=now()), election.pk)


def keep_going(stale: timedelta) -> None:
    """Start each fit that is due, and each that has had no heartbeat for longer than `stale`."""
    moment, patience = now(), stale.total_seconds()
    # A time that lies further ahead than any is set was set by a clock that was wrong.
    is_rested = Q(rests_until__lte=moment) | Q(rests_until__gt=moment + 2 * _LONGEST_REST)
    due = _behind().filter(is_rested)
    for pk in list(due.values_list("pk", flat=True)):
        _queue(due.filter(pk=pk), pk)
    unfinished = Fit.objects.exclude(state=State.IDLE)
    for pk, heartbeat, setbacks in list(unfinished.values_list("pk", "heartbeat", "setbacks")):
        if abs(moment - heartbeat) > min(patience * 2**setbacks, _LONGEST_REST):
            stalled = unfinished.filter(pk=pk, heartbeat=heartbeat)
            _queue(stalled, pk, setbacks=min(setbacks + 1, _MOST_SETBACKS))


def forget(election: Election) -> None:
    """Drop the last fit's figures, and those of any that is running."""
    Fit.objects.filter(pk=election.pk).update(
        state=State.IDLE, edition="", judges=[], assessment={}, guide=b"", fitted_at=None, keenest=0
    )


def run(election_id: str) -> None:
    """Claim a queued fit, do it and store what it finds. A repeated message does nothing."""
    mine = claims.claim(Fit.objects.filter(pk=election_id), heartbeat=now())
    if mine is None:
        return
    began, worked = clock(), time.process_time()
    try:
        found = _beating(mine, _task(election_id))
    except Exception:
        # Left running with no heartbeat, so the sweep tries it again, less and less often.
        if mine.filter(board__election__deleted=False).exists():
            logger.exception("Election %s: a fit failed.", election_id)
        return
    # One leaves out compiling, and the other waiting for a core.
    work = min(clock() - began, time.process_time() - worked)
    rest = min(max(_REST_PER_WORK * work, _SHORTEST_REST), _LONGEST_REST)
    mine.update(state=State.IDLE, setbacks=0, rests_until=now() + rest, **found)


def _behind() -> QuerySet[Fit]:
    # With a join, PostgreSQL would not look at the state again after waiting for another's UPDATE.
    latest = Board.objects.filter(pk=OuterRef("pk")).values("revision")
    return Fit.objects.filter(state=State.IDLE, revision__lt=Subquery(latest))


def _queue(fit: QuerySet[Fit], election_id: str, **changes: int) -> None:
    if fit.update(state=State.QUEUED, heartbeat=now(), **changes):
        queue.publish("fit", election_id, queue=queue.SPARE)


def _beating(mine: QuerySet[Fit], task: Callable[[], dict[str, Any]]) -> dict[str, Any]:
    def beat() -> None:
        mine.update(heartbeat=now())

    beat()  # Reading the judgements may have taken long.
    return claims.beating(task, beat, BEAT_SECONDS)


def _task(election_id: str) -> Callable[[], dict[str, Any]]:
    """Read the judgements, and give the work that turns them into the fields of a `Fit`."""
    # This is read first. What comes while the rest is read then leaves the fit behind the board.
    revision = Board.objects.values_list("revision", flat=True).get(pk=election_id)
    election = Election.objects.get(pk=election_id)
    everyone = list(raters.of(election, entries.of(election)))
    listed = entries.of(election)  # After the judgements, which may name one that was just added.
    ballots: Sequence[Mapping[Ranking, int]] = [each.ballots for each in everyone]
    election = Election.objects.get(pk=election_id)
    if election.erased_at or (election.is_pairs and election.sealed_ballots is not None):
        sealed = BallotBox.objects.values_list("raters", flat=True).get(contest__election=election)
        everyone, ballots = [], orders.read_raters(sealed, len(listed.names))
    if election.is_pairs:
        further = room.in_a_poll(election, listed, ballots)
    else:
        further = None if election.erased_at else room.in_a_jury(election, listed)

    def task() -> dict[str, Any]:
        found, guide = assess(
            listed.names,
            ballots,
            listed.seats,
            withdrawn=[listed.names[index] for index in listed.withdrawn],
            aside=[at for at, each in enumerate(everyone) if each.aside],
            pairs=election.is_pairs,
            goal=listed.settings.goal,
            least_looks=listed.least_looks,
            room=further,
        )
        judges = [each.voter_id for each in everyone if each.voter_id]
        return {
            "revision": revision,
            "edition": secrets.token_hex(16),
            "fitted_at": timezone.now(),
            "keenest": max(map(len, ballots), default=0),
            "judges": judges,
            "assessment": plain(found if judges else replace(found, judges=())),
            "guide": guide.to_bytes(),
        }

    return task
