"""Collecting suggestions for a draft. Anyone with the link may make one.

Whether a name is new, declined or on the ballot never changes the answer that its sender gets.
"""

from dataclasses import dataclass

from django.db import transaction
from django.db.models import QuerySet
from django.utils.crypto import salted_hmac
from django.utils.translation import gettext, gettext_noop

from elections.db import locks, wipe
from elections.errors import Conflict, Refused
from elections.lifecycle import typed_names
from elections.models import Candidate, Contest, Election, Proposal, Suggestion
from elections.throttles import Rate
from rules.ballots.names import as_seen
from rules.prose.numbers import whole
from rules.prose.words import one_line

MAX_WORDS_LENGTH = 2_000
MAX_PROPOSALS = 1_000
"""For one contest. Repeats count, or being refused would show that a name is new."""

_TOO_MANY = gettext_noop("suggestions from your network")
RATES = Rate(_TOO_MANY, 120, 5), Rate(_TOO_MANY, 300, 60)
"""For one election. A hundred people on one network can each make one at once, and two more."""


@dataclass(frozen=True)
class Typed:
    """What someone puts forward. `key` is the same in a resend of the request, or else empty."""

    name: str
    words: str = ""
    proposer: str = ""
    key: str = ""


def collecting(election: Election) -> list[Contest]:
    """The contests that take suggestions now."""
    is_draft = election.state == Election.State.DRAFT
    return list(election.contests.filter(takes_suggestions=True)) if is_draft else []


def ended(election: Election) -> str:
    """What to tell someone who finds nothing to suggest for."""
    if election.is_poll:
        return gettext("This poll is not taking suggestions.")
    return gettext("This election is not taking nominations.")


def contest_of(election: Election, contest_id: int) -> Contest:
    """A contest that a stale page may name."""
    if contest := election.contests.filter(pk=contest_id).first():
        return contest
    raise Conflict("That contest has been removed.")


@transaction.atomic
def collect(election: Election, contest_id: int, on: bool) -> None:
    """Start or stop collecting. What has come in stays, to be decided."""
    contest = contest_of(locks.draft(election), contest_id)
    if on and contest.settings.is_motion:
        raise Refused("A motion has no candidates to suggest.", "contest")
    contest.takes_suggestions = on
    contest.save(update_fields=["takes_suggestions"])


def suggest(election: Election, contest_id: int, typed: Typed, address: str) -> str:
    """Put a name forward, and give it tidied. A name that is there already gains a proposal."""
    name, words = typed_names.required(typed.name), _tidy_words(typed.words)
    proposer = typed_names.tidy(typed.proposer, "proposer")
    sent = repr((typed.key, contest_id, name, words, proposer))
    mark = salted_hmac(__name__, sent, algorithm="sha256").hexdigest() if typed.key else ""
    # A request that will change nothing is answered without the lock, which others wait for.
    if _taker(election, contest_id, mark, address):
        with transaction.atomic():
            election = locks.exclusive(election)
            if contest := _taker(election, contest_id, mark, address):
                for rate in RATES:
                    rate.spend(address, election.pk)
                _entry(contest, name).proposals.create(words=words, proposer=proposer, mark=mark)
    return name


def namesake(contest: Contest, name: str) -> Candidate | None:
    """The candidate of this name, however it is spelt."""
    wanted = as_seen(name)
    return next((each for each in contest.nominees if as_seen(each.name) == wanted), None)


def proposals(election: Election) -> QuerySet[Proposal]:
    """All that were made, in any of the contests."""
    return Proposal.objects.filter(suggestion__contest__election=election)


def room(contest: Contest) -> int:
    """How many more times a name can be put forward."""
    return MAX_PROPOSALS - Proposal.objects.filter(suggestion__contest=contest).count()


@transaction.atomic
def erase_proposers(election: Election) -> None:
    """Forget who proposed what, in any state of the election."""
    if proposals(locks.exclusive(election)).exclude(proposer="").update(proposer="", mark=""):
        wipe.erase_after_commit()


def _tidy_words(typed: str) -> str:
    if len(typed.strip()) > MAX_WORDS_LENGTH:
        too_long = gettext("Write at most %(most)s characters.")
        raise Refused(too_long % {"most": whole(MAX_WORDS_LENGTH)}, "words")
    return "\n".join(map(one_line, typed.splitlines())).strip()


def _taker(election: Election, contest_id: int, mark: str, address: str) -> Contest | None:
    """The contest that will take a proposal, or None if it has this very one."""
    if mark and proposals(election).filter(mark=mark).exists():
        return None
    contest = next((each for each in collecting(election) if each.pk == contest_id), None)
    if contest is None:
        closed = gettext("That part of the ballot is not taking names any more.")
        raise Conflict(closed if collecting(election) else ended(election))
    if room(contest) <= 0:
        raise Conflict(gettext("So many names have come in that no more can be taken just now."))
    for rate in RATES:
        rate.check(address, election.pk)
    return contest


def _entry(contest: Contest, name: str) -> Suggestion:
    wanted = as_seen(name)
    for pk, known in contest.suggestions.values_list("pk", "name"):
        if as_seen(known) == wanted:
            return contest.suggestions.get(pk=pk)
    standing = namesake(contest, name)
    return contest.suggestions.create(name=name, candidate=standing, merged=bool(standing))
