"""Closed elections made from ballots that were cast elsewhere."""

from collections.abc import Sequence
from dataclasses import replace

from django.db import transaction
from django.utils import timezone

from elections import log
from elections.ballots import sealing
from elections.db import pending
from elections.errors import Refused
from elections.lifecycle import drafts, soundness
from elections.lifecycle.plans import ContestPlan, Plan
from elections.limits import MAX_NAME_LENGTH
from elections.models import BallotBox, Election, Organiser
from rules import InputError, Reading, count, limits
from rules.ballots.traits import Traits
from rules.counts import consistency
from rules.counts.warning_kinds import ConsistencyUnknown
from rules.counts.warnings import PropertyWarning, Warnings
from rules.documents import plain
from rules.election import boxes, defaults, events
from rules.election.count import source_of
from rules.election.lot import ballots_digest, new_seed
from rules.formats import orders
from rules.formats.combining import Combined
from rules.prose.words import one_line

MAX_FILES = 100
_LONGEST_NAME = 600
"""Long enough for a web page as a candidate. A longer name would not fit PostgreSQL's indexes."""
_CHECK_SECONDS = 2.0
"""The time to count the files together, and again to count them apart. A request is waiting."""


def check_sizes(sizes: Sequence[int]) -> None:
    """Refuse files that are too many, or too large together."""
    if len(sizes) > MAX_FILES:
        raise InputError(f"There are more files than the limit of {MAX_FILES}.")
    limits.check_file_size(sum(sizes))


def inconsistency(combined: Combined, contest: ContestPlan) -> Warnings:
    """A warning if the files agree under the official rule, yet give another result together."""
    soundness.check(contest, contest.candidates, Election.Access.UPLOAD)
    if len(combined.parts) < 2:
        return Warnings()
    rule = contest.rule or defaults.rule_for(combined.reading)
    try:
        whole = count(
            combined.reading.profile,
            [rule],
            phi=contest.phi,
            unranked=contest.unranked,
            seats=contest.seats,
            time_limit=_CHECK_SECONDS,
        )
    except InputError:  # They are too many to tally in this time. The count itself has longer.
        return Warnings([PropertyWarning.of(ConsistencyUnknown(), rule)])
    return consistency.check(combined.profiles, whole)


def create(
    owner: Organiser,
    reading: Reading,
    source: str,
    contest: ContestPlan,
    description: str = "",
    inconsistency: Sequence[PropertyWarning] = (),
    preview: str = "",
) -> Election:
    """Store a file's ballots as a closed election of one contest, and queue its count.

    The key of their `preview`, if they had one, is used up.
    """
    if len(longest := max(reading.profile.candidates, key=len)) > _LONGEST_NAME:
        raise Refused(f"“{longest[:30]}…” is longer than {_LONGEST_NAME} characters. Rename it.")
    counts = orders.write_counts(reading.profile.counts)
    repairs = tuple(remark for remark in reading.remarks if remark.is_repair)
    title = (contest.title or reading.title or source)[:MAX_NAME_LENGTH]
    rule = contest.rule or defaults.rule_for(reading)
    contest = replace(contest, title=title, candidates=reading.profile.candidates)
    contest = replace(contest, rule=rule, beside=defaults.beside(reading, rule))
    source, seed = one_line(source)[:255], new_seed()
    raters = orders.write_raters(reading.raters)
    digest = ballots_digest(seed, [], [boxes.digested(contest, counts, raters)])
    traits = Traits.of(reading.profile.counts.items(), len(reading.profile.candidates))
    with transaction.atomic():
        if preview:
            pending.use_up(preview)
        plan = Plan(title, [contest], description, Election.Access.UPLOAD)
        election = drafts.create(owner, plan)
        election.closed_at, election.seed = timezone.now(), seed
        election.sealed_ballots = ballots = reading.profile.ballots
        uploaded = events.Uploaded(
            **vars(election.frozen),
            ballots=ballots,
            digest=digest,
            source=source or source_of(election.pk),
            closed_at=election.closed_at,
        )
        log.write(election, owner, uploaded)
        BallotBox.objects.create(
            contest=election.contests.get(),
            counts=counts,
            stored_traits=plain(traits),
            raters=raters,
            source=source,
            repairs=plain(repairs, sentences=False),
            warnings=plain(tuple(inconsistency), sentences=False),
        )
        sealing.finish(election)
    election.refresh_from_db()
    return election
