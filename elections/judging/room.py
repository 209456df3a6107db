"""How many more looks each entry could get from those on a roll. The advice asks for no others."""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import chain

from elections.db import judgements
from elections.judging.entries import Entries
from elections.models import Election
from rules.ballots.profile import Ranking
from rules.judging.assessment import looks_in


def in_a_jury(election: Election, entries: Entries) -> list[int]:
    """One from each judge who counts, and who could still be dealt it."""
    works = judgements.by_judge(election)
    able = election.voters.count() - sum(work.aside for work in works.values())
    done = Counter(chain(*(work.done_with for work in works.values() if not work.aside)))
    return [max(0, able - done[entry]) for entry in range(len(entries.names))]


def in_a_poll(
    election: Election, entries: Entries, answers: Sequence[Mapping[Ranking, int]]
) -> list[int] | None:
    """One from each voter against each other option. An open link has no limit."""
    if not election.has_roll:
        return None
    most = election.voters.count() * (int(entries.standing.sum()) - 1)
    return [max(0, most - done) for done in looks_in(answers, len(entries.names)).tolist()]
