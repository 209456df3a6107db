"""Closed elections made from ballots that were cast elsewhere."""

from dataclasses import replace

from django.db import transaction
from django.utils import timezone

from elections import drafting, sealing
from elections.drafting import ContestPlan, Plan
from elections.models import BallotBox, Election, Organiser
from rules import Reading
from rules.formats import orders
from rules.prose import one_line


def create(
    owner: Organiser, reading: Reading, source: str, contest: ContestPlan, description: str = ""
) -> Election:
    """Store a file's ballots as a closed election of one contest, and queue its count."""
    counts = orders.write_counts(reading.profile.counts)
    title = (contest.title or reading.title or source)[:200]
    contest = replace(contest, title=title, candidates=reading.profile.candidates)
    with transaction.atomic():
        election = drafting.create(owner, Plan(title, [contest], description))
        election.access = Election.Access.UPLOAD
        election.closed_at = timezone.now()
        election.sealed_ballots = reading.profile.ballots
        election.save()
        BallotBox.objects.create(
            contest=election.contests.get(),
            counts=counts,
            source=one_line(source)[:255],
            repairs=reading.repairs,
        )
        sealing.finish(election)
    election.refresh_from_db()
    return election
