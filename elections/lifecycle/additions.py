"""Options that voters add to a poll while it is open."""

from collections.abc import Iterable

from django.conf import settings
from django.db import transaction
from django.utils import translation
from django.utils.translation import gettext, gettext_noop

from elections import log
from elections.counts import queueing
from elections.db import locks
from elections.errors import Conflict, Refused
from elections.lifecycle import amendments, typed_names
from elections.limits import MAX_CANDIDATES
from elections.models import Contest, Election, Organiser
from elections.throttles import Rate
from rules.ballots.names import as_seen
from rules.election import events
from rules.election.settings import NONE_OF_THE_ABOVE

MAX_ADDED = 30
"""To one contest. An option that an organiser takes off makes room for another."""
MAX_LIVE = 20
"""Voters cannot grow a contest with live results beyond this many options.

Its count then takes about a second, and so stays in the quick queue. At 25 it takes about ten.
"""

_TOO_MANY = gettext_noop("options added from your network")
BURST = Rate(_TOO_MANY, 15, 1)
"""To one contest."""
HOURLY = Rate(_TOO_MANY, 200, 60)
"""To all polls together."""


def add_option(election: Election, number: int, typed: str, address: str) -> str:
    """Put an option on the ballot, unless it is there. Gives its name as the ballot has it."""
    name = typed_names.required(typed)
    # A request that will change nothing is answered without the lock, which holds up voting.
    if known := _known_as(_contest(election, number), name):
        return known
    BURST.check(address, election.pk, number)
    HOURLY.check(address)
    with transaction.atomic():
        election = locks.exclusive(election)
        contest = _contest(election, number)
        if known := _known_as(contest, name):
            return known
        BURST.spend(address, election.pk, number)
        HOURLY.spend(address)
        contest.candidates.create(index=len(contest.names), name=name, added=True)
        added = events.AddedOption(contest=number, title=contest.title, candidate=name)
        log.write(election, None, added)
        queueing.ballots_changed(election)
    return name


def room(contest: Contest) -> int:
    """How many more options voters may add."""
    if not contest.settings.voters_can_add or is_stopped(contest):
        return 0
    standing = contest.standing
    left = [MAX_ADDED - sum(each.added for each in standing), MAX_CANDIDATES - len(contest.names)]
    if contest.election.live_results:
        left.append(MAX_LIVE - len(standing))
    return max(0, min(left))


def is_stopped(contest: Contest) -> bool:
    """Whether an organiser has stopped additions. The log is the only record of that."""
    stops = contest.election.log.filter(action=events.StoppedAdditions.action)
    return stops.filter(facts__contest=contest.number).exists()


@transaction.atomic
def stop(election: Election, number: int, by: Organiser) -> None:
    """Let voters add no more to a contest, for good. What they have added stays."""
    election = locks.under_way(election)
    contest = election.contests.filter(number=number).first()
    if not (contest and contest.settings.voters_can_add):
        raise Refused(f"There is no contest {number} to which voters can add.", "contest")
    if not is_stopped(contest):
        log.write(election, by, events.StoppedAdditions(contest=number, title=contest.title))


@transaction.atomic
def moderate(contest: Contest, unwanted: Iterable[str], stopping: bool, by: Organiser) -> None:
    """Take options off and stop additions in one step, so that none can slip into their places."""
    if stopping:
        stop(contest.election, contest.number, by)
    for name in unwanted:
        amendments.withdraw(contest.election, contest.number, name, by)


def _contest(election: Election, number: int) -> Contest:
    """The contest, if it is one that voters may add to now."""
    if not election.takes_votes:
        raise Conflict(gettext("Options can be added only while voting is open."))
    contests = election.contests_in_brief()
    contest = next((each for each in contests if each.number == number), None)
    if not (contest and contest.settings.voters_can_add):
        raise Refused(gettext("Voters cannot add options to this question."), "contest")
    return contest


def _known_as(contest: Contest, name: str) -> str | None:
    """The option that a name already is, or None if it may be added. Any other is refused."""
    wanted = as_seen(name)
    is_none = wanted in _none_of_the_above()
    if is_none and contest.settings.none_of_the_above:
        raise Refused(gettext("“%(name)s” is on the ballot already.") % {"name": name}, "name")
    for candidate in contest.candidates.all():
        if as_seen(candidate.name) == wanted and candidate.withdrawn:
            gone = gettext("“%(name)s” was taken off the ballot, and cannot be added again.")
            raise Conflict(gone % {"name": name}, "name")
        if as_seen(candidate.name) == wanted:
            return candidate.name
    if is_none:
        raise Refused(
            gettext("“%(name)s” is not something that could win.") % {"name": name}, "name"
        )
    if not room(contest):
        raise Conflict(gettext("No more options can be added."))
    return None


def _none_of_the_above() -> set[str]:
    """Its name on every voter's ballot."""
    names = set()
    for language, _ in settings.LANGUAGES:
        with translation.override(language):
            names.add(as_seen(gettext(NONE_OF_THE_ABOVE)))
    return names
