"""Keeping the standings up to date in a worker, one fit at a time for each election."""

import secrets
import time

from django.db.models import F
from django.utils import timezone

from elections import queue
from elections.judging import entries, raters
from elections.models import Board, Election, Fit
from rules.documents import plain

State = Fit.State


def prompt(election: Election, rested: bool = True) -> None:
    """Queue a fit if the standings are behind, unless one is under way or has yet to rest."""
    due = Fit.objects.filter(pk=election.pk, state=State.IDLE, revision__lt=F("board__revision"))
    if (due.filter(rests_until__lte=time.time()) if rested else due).update(
        state=State.QUEUED, heartbeat=time.time()
    ):
        queue.publish("fit", election.pk, queue=queue.SPARE)


def run(election_id: str) -> None:
    """Run a queued fit."""
    from rules.judging.assessment import assess

    own = Fit.objects.filter(pk=election_id)
    if not own.filter(state=State.QUEUED).update(state=State.RUNNING):
        return
    began, board = time.time(), Board.objects.get(pk=election_id)
    election = board.election
    listed = entries.of(election)
    everyone = list(raters.of(election, listed))
    found, guide = assess(
        listed.names,
        [each.ballots for each in everyone],
        listed.settings.seats,
        withdrawn=[listed.names[index] for index in listed.withdrawn],
        aside=[at for at, each in enumerate(everyone) if each.aside],
        pairs=election.is_pairs,
        goal=listed.settings.goal,
        least_looks=listed.least_looks,
    )
    own.update(
        state=State.IDLE,
        fitted_at=timezone.now(),
        keenest=max((len(each.ballots) for each in everyone), default=0),
        revision=board.revision,
        rests_until=time.time() + min(20, 3 * (time.time() - began)),
        edition=secrets.token_hex(16),
        judges=[each.voter_id for each in everyone if each.voter_id],
        assessment=plain(found),
        guide=guide.to_bytes(),
    )
