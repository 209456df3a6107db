"""Filling the seats: counting contests in turn, publishing, and refilling a declined seat."""

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from elections import log
from elections.counts import queueing
from elections.db import locks
from elections.errors import Conflict, Refused
from elections.mail import outbox
from elections.models import Count, Election, Mail, Organiser
from rules.election.contest import Ledger
from rules.wording.prose import listed, one_line


def ledger(election: Election) -> Ledger:
    """Who holds which seat now, after every count and decline so far."""
    races = {c.pk: c.race for c in election.contests.prefetch_related("candidates")}
    book = Ledger(list(races.values()))
    steps = queueing.binding(election).values_list("contest", "declined", "elected")
    for contest, declined, elected in steps:
        if declined:
            book.decline(races[contest], declined)
        if elected is not None:
            book.fill(races[contest], elected)
    return book


def recounts(election: Election) -> QuerySet[Count]:
    """One for each seat that was declined, in order."""
    return (
        queueing.binding(election).filter(purpose=Count.Purpose.RECOUNT).select_related("contest")
    )


def advance(election: Election) -> None:
    """Queue each count that waits for no other, and publish once all are decided.

    Call it under the election's lock, in the transaction that changed what it depends on.
    """
    book = ledger(election)
    counted = set(queueing.binding(election).values_list("contest", flat=True))
    for contest in election.contests.exclude(pk__in=counted):
        if terms := book.first_terms(contest.race):
            queueing.start(contest, Count.Purpose.OFFICIAL, contest.settings.phi, terms)
    if len(book.holders) == len(book.races) and not (election.is_held or election.published_at):
        Election.objects.filter(pk=election.pk).update(published_at=timezone.now())
        log.write(election, None, "published", "Published the results.")
        outbox.post(election, Mail.Kind.RESULTS, election.voters.all())


def decided(election: Election, count: Count, elected: list[str]) -> None:
    """Note whom a binding count has elected. That is final: only the first call counts."""
    if Count.objects.filter(pk=count.pk, elected__isnull=True).update(elected=elected):
        if count.declined:
            found = f"elected {listed(elected)}" if elected else "left the seat empty"
            log.write(election, None, "recounted", f"The recount of “{count.contest}” {found}.")
        advance(election)


@transaction.atomic
def release(election: Election, by: Organiser) -> Election:
    """Show held results to anyone with the link."""
    election = locks.closed(election)
    if election.results_for != Election.Audience.HELD:
        raise Conflict("These results are not being held.")
    if not election.released_at:
        election.released_at = timezone.now()
        election.save()
        log.write(election, by, "released", "Released the results.")
        advance(election)
    return election


@transaction.atomic
def decline(election: Election, number: int, name: str, by: Organiser) -> None:
    """Note that a winner declines, and queue the recount that fills that one seat."""
    election, name = locks.closed(election), one_line(name)
    contest = election.contests.filter(number=number).first()
    if contest is None:
        raise Refused(f"There is no contest {number}.", "contest")
    book = ledger(election)
    if name in book.declined.get(number, []):
        return
    pending = queueing.binding(election).filter(elected__isnull=True)
    if len(book.holders) < len(book.races) or pending.exists():
        raise Conflict("Wait until every count so far has been decided.")
    if name not in book.holders[number]:
        raise Refused(f"“{name}” holds no seat in “{contest.title}”.", "candidate")
    text = f"{name} declined a seat in “{contest.title}”."
    log.write(election, by, "declined", text, contest=number, candidate=name)
    queueing.start(
        contest, Count.Purpose.RECOUNT, contest.settings.phi, book.decline(contest.race, name), name
    )
