"""Changing the roll, and handing out codes. The public log counts each change."""

from collections.abc import Iterable, Sequence

from django.conf import settings
from django.db import transaction
from django.db.models import CharField, F, Q, QuerySet
from django.db.models.functions import Cast
from django.utils import timezone

from elections import codes, log
from elections.db import bulk, judgements, locks, wipe
from elections.db.right_of_way import giving_way
from elections.errors import Conflict, Refused
from elections.mail import outbox
from elections.models import Board, Code, Election, Mail, Organiser, Suggestion, Voter
from elections.roll import entries
from elections.roll.entries import Entry
from rules.election import events

_BATCH = 250
_TROUBLED = Mail.seen_by_organisers.exclude(error="")

FILTERS = {
    "waiting": Q(has_voted=False),
    "voted": Q(has_voted=True),
    "trouble": Q(pk__in=_TROUBLED.values("voter")),
}


def matching(election: Election, shown: str) -> QuerySet[Voter]:
    """The voters whom one of the `FILTERS` shows, or else everyone."""
    return election.voters.filter(FILTERS.get(shown, Q()))


def listed(election: Election) -> list[Entry]:
    """Everyone on the roll, for spotting duplicates."""
    return [Entry(*voter) for voter in election.voters.values_list("name", "email")]


def unmailed(election: Election) -> QuerySet[Voter]:
    """Those who have yet to vote, and can get a code only from an organiser."""
    waiting = election.voters.filter(has_voted=False)
    if not settings.SENDS_MAIL:
        return waiting
    if election.state == Election.State.DRAFT:
        return waiting.filter(email="")
    invited = election.mail.filter(kind__in=Mail.INVITING).exclude(state=Mail.State.FAILED)
    return waiting.filter(Q(email="") | ~Q(pk__in=invited.values("voter")))


def without_codes(election: Election) -> QuerySet[Voter]:
    """The `unmailed` voters whose code has not yet been shown to an organiser."""
    return unmailed(election).exclude(codes__given_by=codes.BY_ORGANISER)


def add(election: Election, sound: Sequence[Entry], by: Organiser) -> QuerySet[Voter]:
    """Put sifted entries on the roll, unless they are on it. If voting is open, invite them."""
    columns = ("election_id", "name", "email", "key", "has_voted")
    rows = [(election.pk, entry.name, entry.email, entry.key, False) for entry in sound]
    with transaction.atomic():
        election = _changeable(election)
        last = election.voters.last()
        bulk.insert(Voter, columns, rows, skipping_repeats=True)
        entries.check_size(election.voters.count())
        added = election.voters.filter(pk__gt=last.pk if last else 0)
        if number := added.count():
            log.write(election, by, events.AddedVoters(voters=number))
            if election.state == Election.State.OPEN:
                outbox.post(election, Mail.Kind.INVITATION, added)
            _refit(election)
    return added


@transaction.atomic
def remove(election: Election, voter_id: int, by: Organiser) -> None:
    """Take someone off the roll, with their codes.

    Someone who has voted is refused, since their ballot cannot be found to be taken back.
    """
    election = _changeable(election)
    voter = _listed(election, voter_id)
    if voter.has_voted and election.is_jury:
        raise Conflict(f"{voter} has begun judging, so cannot be removed. Set them aside instead.")
    if voter.has_voted:
        raise Conflict(f"{voter} has voted, so cannot be removed.")
    voter.delete()
    log.write(election, by, events.RemovedVoters(voters=-1))
    _refit(election)


def _refit(election: Election) -> None:
    """The advice on stopping turns on who could still judge, so the sweep must have it refitted."""
    if election.is_judged:
        Board.objects.filter(pk=election.pk).update(revision=F("revision") + 1)


@transaction.atomic
def clear(election: Election, by: Organiser) -> None:
    """Empty a draft's roll."""
    election = locks.draft(election)
    if size := election.roll_size:
        _drop(election)
        log.write(election, by, events.RemovedVoters(voters=-size, whole_roll=True))


def _drop(election: Election) -> None:
    """Delete a roll with its codes and mail, under the election's lock."""
    Mail.objects.filter(election=election).delete()
    Code.objects.filter(voter__election=election).delete()
    for rows in (*judgements.rows(election), election.voters.all()):
        bulk.delete(rows)
    wipe.erase_after_commit()


def show_codes(
    election: Election, chosen: Iterable[Voter], by: Organiser
) -> list[tuple[Voter, str]]:
    """New codes for an organiser to hand out. Only their hashes are kept."""
    removals = election.log.filter(action=events.RemovedVoters.action)
    removed, voters = removals.count(), list(chosen)
    batch = codes.Batch(election, voters, codes.BY_ORGANISER)
    with transaction.atomic():
        election = _changeable(election)
        if removals.count() != removed:
            raise Conflict("Someone was taken off the roll just now. Ask for the codes again.")
        if voters:
            log.write(election, by, events.ShownCodes(codes=len(voters)))
        batch.store()
    return list(zip(voters, batch.codes, strict=True))


@transaction.atomic
def replace_code(election: Election, voter_id: int, by: Organiser, show: bool) -> str | None:
    """Revoke a voter's codes, and mail a new one or give it back. The voter is told either way."""
    election = _changeable(election)
    voter = _listed(election, voter_id)
    mailable = settings.SENDS_MAIL and voter.email and election.state == Election.State.OPEN
    if voter.has_voted and not election.is_judged:
        raise Conflict(f"{voter} has voted, so cannot be given a new code.")
    if voter.has_voted and election.is_pairs and (show or not mailable):
        # With the code, an organiser could change or find out answers that are secret from them.
        raise Conflict(f"{voter} has voted, so a new code can only be mailed to them.")
    voter.codes.all().delete()
    Mail.objects.filter(voter=voter, kind=Mail.Kind.LOST_LINK).delete()  # They may ask again.
    log.write(election, by, events.ReplacedUsedCode() if voter.has_voted else events.ReplacedCode())
    only = election.voters.filter(pk=voter.pk)
    if mailable:
        voter.mail.exclude(state=Mail.State.SENT).delete()
        outbox.post(election, Mail.Kind.REVOKED if show else Mail.Kind.NEW_CODE, only)
    return None if mailable and not show else show_codes(election, only, by)[0][1]


def erase(election: Election, by: Organiser) -> None:
    """Delete the voters' names and addresses, and judges' own rankings and notes.

    The turnout, the record and the results stay.
    """
    mail = Mail.objects.filter(election=election)
    if election.state == Election.State.CLOSED:  # In batches, to keep the transaction short.
        for batch in giving_way(bulk.batches(mail, _BATCH)):
            bulk.delete(batch)
    with transaction.atomic():
        election = locks.closed(election)
        if election.has_roll and not election.erased_at:
            election.voters.update(name="", email="", key=Cast("pk", CharField()))
            mail.delete()
            for rows in judgements.rows(election):
                bulk.delete(rows)
            election.pending.all().delete()
            Suggestion.objects.filter(contest__election=election).delete()
            election.erased_at = timezone.now()
            election.save()
            log.write(election, by, events.Erased())
            wipe.erase_after_commit()


def require_roll(election: Election) -> None:
    """Refuse an election that has none."""
    if not election.has_roll:
        raise Conflict("This election has no roll: anyone with the link may vote.")


def _changeable(election: Election) -> Election:
    election = locks.exclusive(election)
    require_roll(election)
    if election.state != Election.State.DRAFT and not election.is_under_way:
        raise Conflict("Voting has closed, so the roll can no longer be changed.")
    return election


def _listed(election: Election, voter_id: int) -> Voter:
    voter = election.voters.filter(pk=voter_id).first()
    if voter is None:
        raise Refused("That voter is not on the roll.", "voter")
    return voter
