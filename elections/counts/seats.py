"""Filling the seats: counting contests in turn, publishing, and refilling a declined seat."""

from collections.abc import Iterable, Sequence

from django.db import transaction
from django.utils import timezone

from elections import log
from elections.counts import queueing
from elections.db import locks
from elections.db.contests import numbered
from elections.errors import Conflict, Refused
from elections.mail import outbox
from elections.models import Contest, Count, Election, Mail, Organiser
from rules.ballots.names import as_seen
from rules.election import events
from rules.election.ledger import Ledger, Vacancy
from rules.prose.words import one_line


def ledger(election: Election) -> Ledger:
    """Who holds which seat now, after every count and decline so far."""
    contests = election.contests_in_brief()
    return replay(contests, queueing.binding(election).defer("document"))


def replay(contests: Iterable[Contest], binding: Iterable[Count]) -> Ledger:
    """The same, from rows that are at hand. The counts must be in the order of their ids."""
    frozen = {contest.pk: contest.frozen for contest in contests}
    book = Ledger(list(frozen.values()))
    for count in binding:
        number = frozen[count.contest_id].number
        if count.declined:
            book.reopen(vacancy_of(count, number, book))
        if count.elected is not None:
            book.fill(number, count.asked, count.elected)
    return book


def vacancy_of(recount: Count, number: int, book: Ledger) -> Vacancy:
    """Why there is this recount of the contest with this number."""
    return Vacancy(
        number, book.seat(recount.declined_in, recount.declined, recount.disqualified_for)
    )


def advance(election: Election) -> None:
    """Queue each count that waits for no other, and publish once all are decided.

    Call it under the election's lock, in the transaction that changed what it depends on.
    """
    book = ledger(election)
    counted = set(queueing.binding(election).values_list("contest", flat=True))
    for contest in election.contests.exclude(pk__in=counted):
        if terms := book.first_terms(contest.number):
            queueing.start(contest, Count.Purpose.OFFICIAL, contest.settings.phi, terms)
    if book.all_decided and not (election.is_held or election.published_at):
        Election.objects.filter(pk=election.pk).update(published_at=timezone.now())
        log.write(election, None, events.Published())
        outbox.post(election, Mail.Kind.RESULTS, election.voters.all())


def decided(election: Election, count: Count, elected: Sequence[str]) -> None:
    """Note whom a binding count has elected. That is final: only the first call counts."""
    if not Count.objects.filter(pk=count.pk, elected__isnull=True).update(elected=list(elected)):
        return
    if not count.declined:
        advance(election)
        return
    book = ledger(election)
    log.write(election, None, book.end_of(vacancy_of(count, count.contest.number, book), elected))
    if vacancy := book.refill_due():
        _recount(election, book, vacancy, None)


@transaction.atomic
def release(election: Election, by: Organiser) -> Election:
    """Show held results to anyone with the link."""
    election = locks.closed(election)
    if election.results_for != Election.Audience.HELD:
        raise Conflict("These results are not being held.")
    if not election.released_at:
        election.released_at = timezone.now()
        election.save()
        log.write(election, by, events.Released())
        advance(election)
    return election


def decline(election: Election, number: int, name: str, by: Organiser) -> None:
    """Note that a winner declines, and queue the recount that fills that one seat."""
    _unseat(election, number, name, by, "")


def disqualify(election: Election, number: int, name: str, reason: str, by: Organiser) -> None:
    """Take a winner's seat away for a reason that is published, and recount in the same way."""
    if not as_seen(reason := one_line(reason)):
        raise Refused("Give the reason. It appears in the public log.", "reason")
    _unseat(election, number, name, by, reason)


@transaction.atomic
def _unseat(election: Election, number: int, name: str, by: Organiser, reason: str) -> None:
    election, name = locks.closed(election), one_line(name)
    contest = numbered(election, number)
    book = ledger(election)
    seat = book.seat(number, name, reason)
    if seat in book.declined:
        earlier = book.declined[book.declined.index(seat)].disqualified_for
        if earlier == reason:
            return
        raise Conflict(f"{name} {'was disqualified' if earlier else 'declined'} already.")
    if not _is_at_rest(election, book):
        raise Conflict("Wait until every count so far has been decided.")
    if name not in book.holders[number]:
        raise Refused(f"“{name}” holds no seat in “{contest.title}”.", "candidate")
    _recount(election, book, Vacancy(number, seat), by)


def fillable(election: Election) -> Contest | None:
    """A contest with an empty seat that someone is free to take.

    That seat's recount starts by itself, so there is one only where release 0.1.0 left it.
    """
    vacancy = _refill_left_waiting(election, ledger(election))
    return election.contests.get(number=vacancy.contest) if vacancy else None


@transaction.atomic
def refill(election: Election, by: Organiser) -> Election:
    """Queue the recount for such a seat, if there is one."""
    election = locks.closed(election)
    book = ledger(election)
    if vacancy := _refill_left_waiting(election, book):
        _recount(election, book, vacancy, by)
    return election


def _refill_left_waiting(election: Election, book: Ledger) -> Vacancy | None:
    vacancy = book.refill_due()
    return vacancy if vacancy and _is_at_rest(election, book) else None


def _is_at_rest(election: Election, book: Ledger) -> bool:
    return book.all_decided and not queueing.binding(election).filter(elected__isnull=True).exists()


def _recount(election: Election, book: Ledger, vacancy: Vacancy, by: Organiser | None) -> None:
    contest = election.contests.get(number=vacancy.contest)
    log.write(election, by, book.cause_of(vacancy))
    terms = book.reopen(vacancy)
    queueing.start(contest, Count.Purpose.RECOUNT, contest.settings.phi, terms, vacancy.declined)
