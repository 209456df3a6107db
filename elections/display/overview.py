"""How an election stands, in brief, for its organisers: who won, or what needs doing.

Nothing here reads a ranked contest's count, whose document can run to megabytes.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, reduce
from operator import or_

from django.db.models import Prefetch, prefetch_related_objects
from django.utils import timezone
from django.utils.timesince import timeuntil

from elections import visibility
from elections.counts import seats
from elections.lifecycle import readiness
from elections.mail import outbox
from elections.models import Candidate, Contest, Count, Election, Mail
from rules.prose.words import listed

State = Election.State


@dataclass(frozen=True)
class Seats:
    """Who holds a contest's seats. `winners` is None until that is decided."""

    contest: Contest
    winners: list[str] | None
    is_counting: bool
    has_stopped: bool
    """Whether a count ended without deciding, and waits to be continued."""
    motion: str = ""
    """Whether a motion is carried, once that is decided."""

    @property
    def vacant(self) -> int:
        """The seats that stay empty beside some that are filled."""
        return self.contest.settings.seats - len(self.winners) if self.winners else 0

    @property
    def result(self) -> str:
        """In a few words. Empty if nobody is elected."""
        return self.motion or listed(self.winners or [])


@dataclass(frozen=True)
class Overview:
    """`counts` are the election's binding ones, in the order of their ids."""

    election: Election
    counts: Sequence[Count]
    has_failed_mail: bool = False

    @cached_property
    def by_contest(self) -> list[Seats]:
        """One for each contest, once voting has closed."""
        election = self.election
        may_see = visibility.allows(election, visibility.Reader(organiser=True))
        if election.state == State.OPEN or not may_see:
            return []
        contests = election.contests.all()
        holders = seats.replay(contests, self.counts).holders

        def of(contest: Contest) -> Seats:
            undecided = [c for c in self.counts if c.contest_id == contest.pk and c.elected is None]
            has_stopped = any(not count.unfinished for count in undecided)
            winners = holders.get(contest.number)
            is_counting = (winners is None or bool(undecided)) and not has_stopped
            return Seats(
                contest, winners, is_counting, has_stopped, self._motions.get(contest.pk, "")
            )

        return list(map(of, contests))

    @cached_property
    def _motions(self) -> dict[int, str]:
        """By the contest's id. A motion's document is small."""
        motions = (count for count in self.counts if count.contest.settings.is_motion)
        return {
            count.contest_id: "Carried" if count.counted.motion["carried"] else "Not carried"
            for count in motions
            if count.counted and count.counted.motion
        }

    @property
    def has_motions(self) -> bool:
        return bool(self._motions)

    @property
    def is_counting(self) -> bool:
        return any(each.is_counting for each in self.by_contest)

    @cached_property
    def winners(self) -> list[str]:
        """A line for each contest with a result. Where there are several, it has their title."""
        several = len(self.by_contest) > 1
        return [
            f"{each.contest.title}: {each.result}" if several else each.result
            for each in self.by_contest
            if each.result
        ]

    @property
    def lacks_quorum(self) -> bool:
        return self.election.turnout < self.election.ballots_needed

    @property
    def awaits_votes(self) -> bool:
        """Whether anyone can still cast a first ballot, or go on judging."""
        election = self.election
        return election.takes_votes and (
            election.is_judged or election.turnout != election.roll_size
        )

    @property
    def is_due_to_close(self) -> bool:
        election = self.election
        return election.state == State.OPEN and not (election.paused or self.awaits_votes)

    @property
    def time_left(self) -> str:
        """Until a draft opens by itself, or an open election closes. Empty if it will not."""
        election = self.election
        moment = election.opens_at if election.state == State.DRAFT else election.closes_at
        return timeuntil(moment, timezone.now()) if moment else ""

    @cached_property
    def need(self) -> str:
        """What holds the election up until an organiser acts, if anything does."""
        election = self.election
        if blockers := readiness.blockers(election):
            return blockers[0].text
        voting = "judging" if election.is_jury else "voting"
        for applies, text in (
            (election.paused, f"Restored from a backup. Check it, and resume {voting}."),
            (any(each.has_stopped for each in self.by_contest), "The count stopped. Continue it."),
            (
                self.is_due_to_close,
                "Its time is up. Close it."
                if election.is_judged
                else "Nobody is left to vote. Close voting.",
            ),
            (
                bool(self.by_contest) and election.is_held,
                "The results are held until you release them.",
            ),
        ):
            if applies:
                return text
        return ""


def overview_of(election: Election) -> Overview:
    """One election's, without its mail. This also fetches its contests and candidates."""
    _fetch_contests([election])
    return Overview(election, _binding_counts([election]))


def overviews(ids: Sequence[str]) -> list[Overview]:
    """Those of a page of elections, in a fixed number of queries."""
    found = Election.objects.with_turnout().with_rolls().in_bulk(ids)
    elections = [found[pk] for pk in ids if pk in found]
    _fetch_contests(elections)
    counts = _binding_counts(elections)
    stuck = reduce(or_, (outbox.stuck(e) for e in elections if e.has_roll), Mail.objects.none())
    failed = set(stuck.order_by().values_list("election", flat=True).distinct())
    return [
        Overview(each, [c for c in counts if c.contest.election_id == each.pk], each.pk in failed)
        for each in elections
    ]


def _fetch_contests(elections: Sequence[Election]) -> None:
    names = Prefetch("contests__candidates", Candidate.objects.defer("description"))
    prefetch_related_objects(elections, names)


def _binding_counts(elections: Sequence[Election]) -> list[Count]:
    counts = Count.objects.filter(contest__election__in=elections, purpose__in=Count.BINDING)
    counts = counts.select_related("contest").defer("contest__text").order_by("pk")
    found = list(counts.defer("document"))
    motions = counts.in_bulk([count.pk for count in found if count.contest.settings.is_motion])
    return [motions.get(count.pk, count) for count in found]
