"""Asking for counts: official ones, recounts, live ones and what-ifs."""

from django.db import transaction
from django.db.models import QuerySet
from django.db.models.functions import Length
from django.utils import timezone

from elections import log, queue
from elections.db import locks
from elections.errors import Conflict
from elections.models import BallotBox, Contest, Count, Election, Organiser
from elections.models.job import stage
from rules.documents import parse, plain
from rules.election import events
from rules.election.contest import Terms
from rules.election.ledger import Seat
from rules.settings import DEFAULT_TIME_LIMIT

Purpose, State = Count.Purpose, Count.State

ANALYSIS_TIME_LIMIT = 40
LIVE_TIME_LIMIT = 10
WHAT_IFS_AT_ONCE = 2
WHAT_IFS_IN_ALL = 10
WHAT_IFS_KEPT = 30
_QUICK_CANDIDATES = 22
_QUICK_CHARACTERS = 5_000_000


def phi_text(phi: float | None) -> str:
    """φ as a count stores it, and as it stands in a what-if's address."""
    return "auto" if phi is None else str(phi)


def start(
    contest: Contest,
    purpose: Count.Purpose,
    phi: float | None,
    terms: Terms,
    declined: Seat | None = None,
) -> Count:
    """Queue a count, unless it exists."""
    boxes = BallotBox.objects.filter(contest=contest).annotate(size=Length("counts"))
    long = (
        len(contest.names) > _QUICK_CANDIDATES or boxes.filter(size__gt=_QUICK_CHARACTERS).exists()
    )
    usual = queue.LONG if long else queue.QUICK, DEFAULT_TIME_LIMIT
    name, time_limit = {
        Purpose.LIVE: (usual[0], LIVE_TIME_LIMIT),
        Purpose.WHAT_IF: (queue.SPARE, DEFAULT_TIME_LIMIT),
        Purpose.ANALYSIS: (queue.SPARE, ANALYSIS_TIME_LIMIT),
    }.get(purpose, usual)
    defaults = {"terms": plain(terms), "queue": name, "time_limit": time_limit}
    defaults["disqualified_for"] = declined.disqualified_for if declined else ""
    count, created = contest.counts.get_or_create(
        purpose=purpose,
        phi=phi_text(phi),
        declined=declined.name if declined else "",
        declined_in=declined.contest if declined else 0,
        defaults=defaults,
    )
    if created:
        queue.publish("count", count.pk, queue=count.queue)
    return count


def start_live(election: Election) -> None:
    """Queue the counts that follow the ballots while voting is open. Judging has its own."""
    for contest in () if election.is_judged else election.contests.all():
        start(contest, Purpose.LIVE, contest.settings.phi, Terms(contest.settings.seats))


def analyse(official: Count) -> None:
    """Queue the analysis of an official count that has just ended, in place of any earlier one."""
    contest = official.contest
    contest.counts.filter(purpose=Purpose.ANALYSIS).delete()
    start(contest, Purpose.ANALYSIS, contest.settings.phi, official.asked)


def requeue(counts: QuerySet[Count], to: str = "", **changes: object) -> None:
    """Queue again each count that still matches the query when it is written to."""
    for pk, name in list(counts.values_list("pk", "queue")):
        queued = {"state": State.QUEUED, "heartbeat": timezone.now(), "queue": to or name}
        if counts.filter(pk=pk).update(**queued, **changes):
            queue.publish("count", pk, queue=to or name)


def ballots_changed(election: Election) -> None:
    """Have any live counts catch up. However fast ballots come, each runs once at a time."""

    def refresh() -> None:
        live = Count.objects.filter(contest__election=election, purpose=Purpose.LIVE)
        live.filter(outdated=False).update(outdated=True)
        catch_up(live)

    if election.live_results and not election.is_judged:
        # After the commit, so that a count which starts now sees the ballot.
        transaction.on_commit(refresh, robust=True)


def catch_up(counts: QuerySet[Count]) -> None:
    """Run again those finished counts that have missed some ballots."""
    requeue(counts.filter(state=State.DONE, outdated=True), resends=0, crashes=0)


@transaction.atomic
def what_if(contest: Contest, phi: float | None) -> Count:
    """Recount a closed contest under another φ. Anyone may ask, so the work is bounded."""
    if contest.settings.is_motion:
        raise Conflict("A motion is only counted, so φ has no part in it.")
    if contest.settings.is_judged:
        raise Conflict("The noise of judging is always learned, so φ has no part in it.")
    locks.exclusive(contest.election)
    terms = contest.counts.filter(purpose=Purpose.OFFICIAL).values_list("terms", flat=True).first()
    if terms is None:
        raise Conflict("What-ifs are offered once voting has closed.")
    asked = contest.counts.filter(purpose=Purpose.WHAT_IF)
    if same := asked.filter(phi=phi_text(phi)).exclude(state=State.FAILED).first():
        return same
    waiting = Count.objects.filter(purpose=Purpose.WHAT_IF, state__in=Count.UNFINISHED)
    here = waiting.filter(contest=contest)
    if here.count() >= WHAT_IFS_AT_ONCE or waiting.count() >= WHAT_IFS_IN_ALL:
        raise Conflict("Other what-ifs are still being counted. Try again in a moment.")
    finished = asked.exclude(state__in=Count.UNFINISHED).order_by("-pk")
    asked.filter(pk__in=list(finished.values_list("pk", flat=True)[WHAT_IFS_KEPT:])).delete()
    asked.filter(state=State.FAILED).delete()
    return start(contest, Purpose.WHAT_IF, phi, parse(Terms, terms))


def binding(election: Election) -> QuerySet[Count]:
    """The counts that fill an election's seats, in the order in which they were asked for."""
    found = Count.objects.filter(contest__election=election, purpose__in=Count.BINDING)
    return found.order_by("pk")


@transaction.atomic
def cancel(count: Count, by: Organiser) -> None:
    """Stop a count. Its worker notices at the next heartbeat, and what it had finished stays."""
    locks.exclusive(count.contest.election)
    running = Count.objects.filter(pk=count.pk, state__in=Count.UNFINISHED)
    if running.exclude(purpose=Purpose.LIVE).update(
        state=State.CANCELLED, stage=stage("cancelled")
    ):
        log_of(count, by, events.CancelledCount)


@transaction.atomic
def resume(count: Count, time_limit: float, by: Organiser) -> None:
    """Run the rules that a stopped count left unfinished. Results that were final stay."""
    if count.can_continue:
        locks.exclusive(count.contest.election)
        stopped = Count.objects.filter(pk=count.pk, state=count.state, attempt=count.attempt)
        requeue(stopped, queue.LONG, time_limit=time_limit, resends=0, crashes=0, progress=0)
        log_of(count, by, events.ContinuedCount)


def log_of(count: Count, by: Organiser | None, kind: type[events.InContest]) -> None:
    """Log what happens to a count, if it is one that elects."""
    contest = count.contest
    if count.purpose in Count.BINDING:
        log.write(contest.election, by, kind(contest=contest.number, title=contest.title))
