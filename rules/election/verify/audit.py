"""Recounting a published record, and naming whatever does not match."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from rules.ballots.profile import Profile
from rules.counts.outcome import Document
from rules.counts.run import Progress
from rules.election import lot
from rules.election.contest import Ledger, Race, Terms
from rules.election.record import Record, ballots_needed, profile_in, race_in
from rules.election.seating import Question
from rules.election.verify import history
from rules.election.verify.comparison import compare, differs
from rules.errors import InputError
from rules.wording.prose import counted


@dataclass(frozen=True)
class Verdict:
    """`differences` is empty only if the whole record holds. `elected` is by the recount."""

    differences: tuple[str, ...]
    elected: tuple[tuple[str, tuple[str, ...] | None], ...]


def verify(
    record: Record,
    time_limit: float | None = None,
    watch: Callable[[Progress], None] | None = None,
) -> Verdict:
    """Repeat every count, lot and recount. Each gets its own time limit, unless one is given."""
    try:
        audit = _Audit(record, time_limit, watch)
        differences = tuple(audit.differences())
    except InputError:
        raise
    except KeyError as error:
        raise InputError(f"The record is incomplete: {error} is missing or unknown.") from error
    except (AttributeError, IndexError, TypeError, ValueError) as error:
        raise InputError(f"The record is malformed: {error}.") from error
    holders = {number: tuple(names) for number, names in audit.ledger.holders.items()}
    return Verdict(differences, tuple((r.title, holders.get(r.number)) for r in audit.races))


class _Audit:
    def __init__(
        self, record: Record, time_limit: float | None, watch: Callable[[Progress], None] | None
    ) -> None:
        self._record, self._time_limit, self._watch = record, time_limit, watch
        self.races = [race_in(contest) for contest in record["contests"]]
        self._profiles = [profile_in(contest) for contest in record["contests"]]
        self.ledger = Ledger(self.races)
        election = record["election"]
        needed = ballots_needed(
            election["quorum"], election["quorum_in_percent"], election["voters"]
        )
        self._quorate = election["ballots"] >= needed

    def differences(self) -> Iterator[str]:
        yield from self._turnout()
        yield from history.contradictions(self._record)
        if [race.number for race in self.races] != list(range(1, len(self.races) + 1) or [1]):
            raise InputError("The record's contests are not numbered from 1.")
        contests = list(zip(self.races, self._profiles, self._record["contests"], strict=True))
        for race, profile, contest in contests:
            if terms := self.ledger.first_terms(race):
                yield from self._recount(race, terms, profile, contest["result"], "")
            else:
                yield f"“{race.title}” cannot be checked, since it depends on an undecided contest."
        for recount in self._record["recounts"]:
            race, profile, _ = contests[recount["contest"] - 1]
            name = recount["declined"]
            if len(self.ledger.holders) < len(contests):
                yield f"The recount after {name} declined follows an undecided contest."
            elif name not in self.ledger.holders[race.number]:
                yield f"“{race.title}”: {name} is said to decline a seat that they did not hold."
            else:
                terms, when = self.ledger.decline(race, name), f", after {name} declined"
                yield from self._recount(race, terms, profile, recount["result"], when)
        for race, _, contest in contests:
            found = self.ledger.holders.get(race.number)
            yield from differs(f"“{race.title}”: who is elected", contest["elected"], found)

    def _turnout(self) -> Iterator[str]:
        election, trackers = self._record["election"], self._record["trackers"]
        ballots = election["ballots"]
        if election["access"] != "upload" and len(set(trackers)) != ballots:
            yield f"There are {counted(len(set(trackers)), 'tracker')} for {ballots:,} ballots."
        if len(set(trackers)) != len(trackers):
            yield "A tracker is listed twice."
        if election["access"] == "roll" and ballots > election["voters"]:
            yield f"There are {ballots:,} ballots from {counted(election['voters'], 'voter')}."
        for race, profile in zip(self.races, self._profiles, strict=True):
            if profile.ballots != ballots:
                held = counted(profile.ballots, "ballot")
                yield f"“{race.title}” holds {held}, and the election {ballots:,}."

    def _recount(
        self, race: Race, terms: Terms, profile: Profile, stated: Document, when: str
    ) -> Iterator[str]:
        draw = lot.Lot.of(self._record["lot"]["seed"], race.number, self._record["trackers"])
        question = Question(race, terms, draw, self._quorate)
        limit = self._time_limit or stated["settings"]["time_limit"]
        found = question.document(question.count(profile, limit, self._watch))
        for difference in compare(stated, found):
            yield f"“{race.title}”{when}: {difference}"
        if stated["seating"] and not question.seating(stated):
            yield f"“{race.title}”{when}: the record fills seats from a count that is not settled."
        if found["seating"]:
            self.ledger.fill(race, found["seating"]["elected"])
