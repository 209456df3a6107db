"""Reading each contest's outcome from its rows, for whoever may see it."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

from elections import visibility
from elections.counts import seats
from elections.counts.weighing import can_be_weighed
from elections.models import BallotBox, Contest, Count, Election
from rules.counts.warnings import Warnings
from rules.election.ledger import Ledger
from rules.election.outcome import ContestOutcome, Recount
from rules.prose.words import one_line

Purpose = Count.Purpose


@dataclass(frozen=True)
class Counted:
    """A contest with its jobs. `job` is its official, live or what-if count, once queued."""

    contest: Contest
    book: Ledger
    job: Count | None
    recount_jobs: list[Count] = field(default_factory=list)
    analysis_job: Count | None = None

    @property
    def waiting(self) -> bool:
        """Whether the count has more to come."""
        return self.job is None or self.job.unfinished

    @property
    def analysing(self) -> bool:
        """Whether an analysis may still come."""
        return self.waiting or bool(self.analysis_job and self.analysis_job.unfinished)

    @property
    def weighing(self) -> bool:
        """Whether the confidence may still come."""
        if self.outcome is None:
            return self.waiting
        is_due = self.waiting or (self.analysing and can_be_weighed(self.outcome.count))
        return is_due and self.outcome.confidence is None

    @property
    def is_whole(self) -> bool:
        """Whether the count and each recount have every rule's result."""
        return all(job and job.has_whole_document for job in (self.job, *self.recount_jobs))

    @cached_property
    def box(self) -> BallotBox | None:
        """What is known of an uploaded file, without its ballots."""
        if self.contest.election.access != Election.Access.UPLOAD:
            return None
        return BallotBox.objects.defer("counts", "raters").get(contest=self.contest)

    @cached_property
    def outcome(self) -> ContestOutcome | None:
        """None until the count has stored something."""
        if not (self.job and self.job.counted):
            return None
        contest, official = self.contest, self.job.purpose == Purpose.OFFICIAL
        holders = self.book.holders.get(contest.number)
        vacancies = [seats.vacancy_of(job, contest.number, self.book) for job in self.recount_jobs]
        # While a count is continued, its analysis is of an earlier result.
        analysed = None if self.waiting else self.analysis_job
        return ContestOutcome(
            self.job.counted,
            analysis=analysed.analysis if analysed else None,
            early_stability=self.job.stability or (analysed.stability if analysed else None),
            elected=tuple(holders) if official and holders is not None else None,
            recounts=tuple(
                Recount(vacancy, self.book.passed_over[vacancy], job.counted)
                for vacancy, job in zip(vacancies, self.recount_jobs, strict=True)
            ),
            contest=contest.frozen,
            ballots_needed=contest.election.ballots_needed,
            turnout=contest.election.sealed_ballots,
            inconsistency=self.box.inconsistency if self.box and official else Warnings(),
        )

    def what_if(self, phi: str) -> Self | None:
        """The same contest under another φ, if that has been asked for."""
        job = self.contest.counts.filter(purpose=Purpose.WHAT_IF, phi=one_line(phi)).first()
        return replace(self, job=job, recount_jobs=[], analysis_job=None) if job else None


def load(election: Election, reader: visibility.Reader) -> list[Counted]:
    """Every contest. Raises `Hidden` unless the reader may see results."""
    visibility.check(election, reader)
    contests = election.contests_in_brief()
    rows = Count.objects.filter(contest__election=election).exclude(purpose=Purpose.WHAT_IF)
    jobs = list(rows.order_by("pk"))
    book = seats.replay(contests, [job for job in jobs if job.purpose in Count.BINDING])
    first = Purpose.LIVE if election.state == Election.State.OPEN else Purpose.OFFICIAL

    def counted(contest: Contest) -> Counted:
        own = [job for job in jobs if job.contest_id == contest.pk]
        latest = {job.purpose: job for job in own}
        recounts = [job for job in own if job.purpose == Purpose.RECOUNT]
        return Counted(contest, book, latest.get(first), recounts, latest.get(Purpose.ANALYSIS))

    return list(map(counted, contests))
