"""Creating an election, and changing it while it is a draft."""

import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from django.db import transaction

from elections.errors import Conflict, Refused
from elections.models import Candidate, Contest, Election, Organiser
from rules.prose import one_line
from rules.settings import Unranked

MAX_CONTESTS = 50
MAX_CANDIDATES = 200
MAX_NAME_LENGTH = 200
MAX_DESCRIPTION_LENGTH = 5_000
DEFAULT_RULE = "fb1"


@dataclass(frozen=True)
class ContestPlan:
    """What a contest will be."""

    title: str
    candidates: Sequence[str]
    rule: str = DEFAULT_RULE
    phi: float | None = None
    unranked: Unranked = "last"


@dataclass(frozen=True)
class Plan:
    """What an election will be."""

    title: str
    contests: Sequence[ContestPlan]
    description: str = ""
    live_results: bool = False


def candidate_names(typed: Iterable[str]) -> list[str]:
    """Tidy names for a ballot that people fill in, refusing any that voters would confuse."""
    names = [name for name in map(one_line, typed) if _as_seen(name)]
    if len(names) < 2:
        raise Refused("Give at least two candidates, each on a line of its own.", "candidates")
    if len(names) > MAX_CANDIDATES:
        raise Refused(
            f"There are {len(names):,} candidates, and a ballot holds at most {MAX_CANDIDATES}.",
            "candidates",
        )
    seen = set()
    for name in names:
        if len(name) > MAX_NAME_LENGTH:
            raise Refused(
                f"“{name[:30]}…” is longer than {MAX_NAME_LENGTH} characters.", "candidates"
            )
        folded = _as_seen(name)
        if folded in seen:
            raise Refused(f"“{name}” is listed twice. Make the names differ.", "candidates")
        seen.add(folded)
    return names


def _as_seen(text: str) -> str:
    """What is left to tell texts apart by, without letter case or invisible characters."""
    visible = "".join(c for c in text if unicodedata.category(c) != "Cf")
    return unicodedata.normalize("NFKC", visible).casefold().strip()


@transaction.atomic
def create(owner: Organiser, plan: Plan) -> Election:
    """Make a draft."""
    return _apply(Election(owner=owner), plan)


@transaction.atomic
def revise(election: Election, plan: Plan) -> Election:
    """Replace a draft's details and contests."""
    election = Election.objects.select_for_update().get(pk=election.pk)
    if election.state != Election.State.DRAFT:
        raise Conflict("Voting has opened, so the ballot can no longer be changed.")
    election.contests.all().delete()
    return _apply(election, plan)


def _title(typed: str) -> str:
    title = one_line(typed)
    return title if _as_seen(title) else "Untitled"


def _apply(election: Election, plan: Plan) -> Election:
    election.title = _title(plan.title)
    election.description = plan.description
    election.live_results = plan.live_results
    election.save()
    for number, wanted in enumerate(plan.contests, 1):
        contest = Contest.objects.create(
            election=election,
            number=number,
            title=_title(wanted.title),
            rule=wanted.rule,
            phi=wanted.phi,
            unranked=wanted.unranked,
        )
        Candidate.objects.bulk_create(
            Candidate(contest=contest, index=index, name=name)
            for index, name in enumerate(wanted.candidates)
        )
    return election
