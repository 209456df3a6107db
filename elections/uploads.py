"""Closed elections made from ballots that were cast elsewhere."""

from dataclasses import replace

from django.db import transaction
from django.utils import timezone

from elections import drafting, lifecycle, log, sealing
from elections.models import BallotBox, Election, Organiser
from elections.plans import ContestPlan, Plan
from rules import Reading
from rules.formats import orders
from rules.prose import counted, one_line


def create(
    owner: Organiser, reading: Reading, source: str, contest: ContestPlan, description: str = ""
) -> Election:
    """Store a file's ballots as a closed election of one contest, and queue its count."""
    counts = orders.write_counts(reading.profile.counts)
    title = (contest.title or reading.title or source)[:200]
    contest = replace(contest, title=title, candidates=reading.profile.candidates)
    with transaction.atomic():
        plan = Plan(title, [contest], description, Election.Access.UPLOAD)
        election = drafting.create(owner, plan)
        election.closed_at, election.seed = timezone.now(), lifecycle.new_seed()
        election.sealed_ballots = reading.profile.ballots
        uploaded = counted(reading.profile.ballots, "ballot")
        log.write(election, owner, "uploaded", f"Uploaded {uploaded} that were cast elsewhere.")
        BallotBox.objects.create(
            contest=election.contests.get(),
            counts=counts,
            source=one_line(source)[:255],
            repairs=reading.repairs,
        )
        sealing.finish(election)
    election.refresh_from_db()
    return election
