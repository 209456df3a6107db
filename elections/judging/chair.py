"""What the organisers of a jury or a pairwise poll can do. Each is logged, and names no judge.

Asking again for what is already so succeeds, and logs nothing. Bars and the minimum can be set in a
draft too. Withdrawing an entry is `elections.lifecycle.amendments.withdraw`.
"""

from django.db import transaction

from elections import log
from elections.db import judgements, locks
from elections.errors import Conflict, Refused
from elections.judging import boards, entries
from elections.limits import MAX_ENTRIES, MAX_LEAST_LOOKS, MAX_NAME_LENGTH
from elections.models import Bar, Candidate, Election, Organiser, Voter
from rules.ballots.names import as_seen
from rules.election import events
from rules.prose.words import one_line


@transaction.atomic
def add_entry(
    election: Election,
    name: str,
    by: Organiser,
    description: str = "",
    link: str = "",
    affiliation: str = "",
    picture_id: str | None = None,
) -> Candidate:
    """Add an entry while judging goes on.

    Pass texts that `lifecycle.about` has tidied, and a picture from `lifecycle.pictures.keep`.
    """
    election = _judged(locks.under_way(election))
    contest, name = election.contests.get(), one_line(name)
    if not as_seen(name) or len(name) > MAX_NAME_LENGTH:
        raise Refused(f"Give a name of up to {MAX_NAME_LENGTH} characters.", "name")
    names = entries.of(election).names
    about = {
        "description": description,
        "link": link,
        "affiliation": affiliation,
        "picture_id": picture_id,
    }
    if same := [index for index, each in enumerate(names) if as_seen(each) == as_seen(name)]:
        known = contest.candidates.get(index=same[0])
        if known.withdrawn:
            raise Conflict(f"“{known}” was withdrawn. Give this one another name.", "name")
        if known.added and all(getattr(known, part) == said for part, said in about.items()):
            return known
        raise Conflict(f"“{known}” is there already. Make the names differ.", "name")
    if len(names) >= MAX_ENTRIES:
        raise Conflict(f"There can be at most {MAX_ENTRIES:,} {election.nouns}, withdrawn or not.")
    added = contest.candidates.create(index=len(names), name=name, added=True, **about)
    _changed(election, by, events.AddedEntry(contest=1, title=contest.title, candidate=name))
    return added


@transaction.atomic
def bar(election: Election, voter_id: int, name: str, by: Organiser, barred: bool = True) -> None:
    """Keep a judge from an entry, or lift that. While it holds, their ranking counts without it."""
    election = _changeable(election)
    judge = _judge(election, voter_id)
    own = Candidate.objects.filter(contest__election=election).only("name")
    if (entry := own.filter(name=one_line(name)).first()) is None:
        raise Refused(f"“{name[:MAX_NAME_LENGTH]}” is not an entry.", "entry")
    if barred and Bar.objects.get_or_create(voter=judge, candidate=entry)[1]:
        _changed(election, by, events.Barred(candidate=entry.name))
    if not barred and Bar.objects.filter(voter=judge, candidate=entry).delete()[0]:
        _changed(election, by, events.LiftedBar(candidate=entry.name))


@transaction.atomic
def set_minimum(election: Election, looks: int, by: Organiser) -> None:
    """Have every entry looked at this often before the likely winners get more."""
    election = _changeable(election)
    if not 1 <= looks <= MAX_LEAST_LOOKS:
        raise Refused(f"Give a number from 1 to {MAX_LEAST_LOOKS}.", "looks")
    if election.contests.exclude(least_looks=looks).update(least_looks=looks):
        _changed(election, by, events.SetMinimum(looks=looks))


@transaction.atomic
def set_aside(election: Election, voter_id: int, by: Organiser, aside: bool = True) -> None:
    """Leave a judge's ranking out of the standings and the count, or take them back.

    They can go on judging, and are not told.
    """
    election = locks.under_way(election)
    work = judgements.load(_judge(election, voter_id).pk)
    if work.aside != aside:
        work.aside = aside
        judgements.save(election, work)
        looks = sum(map(len, work.ranking(entries.of(election).withdrawn)))
        _changed(election, by, events.SetAside(looks=looks) if aside else events.TookBack())


def _changed(election: Election, by: Organiser, event: events.Event) -> None:
    log.write(election, by, event)
    if election.state != Election.State.DRAFT:
        boards.lay_out(election)


def _judged(election: Election) -> Election:
    if not election.is_judged:
        raise Conflict("This can be done only in a jury or a pairwise poll.")
    return election


def _changeable(election: Election) -> Election:
    election = _judged(locks.exclusive(election))
    if election.state != Election.State.DRAFT and not election.is_under_way:
        raise Conflict(f"{election.why_not_voting}.")
    return election


def _judge(election: Election, voter_id: int) -> Voter:
    if not election.is_jury:
        raise Conflict("Only a jury has judges.")
    if (judge := election.voters.filter(pk=voter_id).first()) is None:
        raise Refused("That judge is not on the roll.", "judge")
    return judge
