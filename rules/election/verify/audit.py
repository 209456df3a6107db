"""Recounting a published record, and naming whatever does not match."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from rules.ballots.no_opinion import parts
from rules.ballots.profile import Profile
from rules.counts.progress import Watch
from rules.documents import plain
from rules.election import boxes, events
from rules.election.contest import Terms
from rules.election.count import ContestCount, Purpose, source_of
from rules.election.ledger import Ledger, Vacancy
from rules.election.log import Fingerprints
from rules.election.lot import Lot, ballots_digest
from rules.election.motion import Motion
from rules.election.record import Record, RecordedContest, RecordedRecount
from rules.election.seating import Assignment
from rules.election.settings import NONE_OF_THE_ABOVE
from rules.election.verify import judging
from rules.election.verify.comparison import compare
from rules.election.verify.history import History, sealed_early
from rules.election.verify.sentences import Reworded
from rules.errors import InputError
from rules.formats import orders
from rules.prose.words import all_of, counted
from rules.registry import RULES, rule_named
from rules.results.differences import differs
from rules.settings import DEFAULT_TIME_LIMIT, MAX_TIME_LIMIT

_QUICK_CANDIDATES = 10
_QUICK_RANKINGS = 10_000
"""No machine runs out of time on a contest that is within both."""


@dataclass(frozen=True)
class Audit:
    """`differences` is empty only if the whole record holds. `notes` are worth a look even so.

    `elected` gives each contest's title, and who holds its seats by the recount. `motions` has each
    contest's result as a motion, or None.
    """

    differences: tuple[str, ...]
    notes: tuple[str, ...]
    elected: tuple[tuple[str, tuple[str, ...] | None], ...]
    fingerprints: Fingerprints
    motions: tuple[Motion | None, ...]


def verify(record: Record, time_limit: float | None = None, watch: Watch | None = None) -> Audit:
    """Repeat every count, lot and recount. Each gets its own time limit, unless one is given."""
    try:
        return _Auditor(record, time_limit, watch).audit()
    except InputError:
        raise
    except (ArithmeticError, LookupError, OSError, ValueError) as error:
        raise InputError(f"The record is malformed: {error}.") from error


class _Auditor:
    def __init__(self, record: Record, time_limit: float | None, watch: Watch | None) -> None:
        self._record, self._time_limit, self._watch = record, time_limit, watch
        self._contests = {contest.number: contest for contest in record.contests}
        if [c.number for c in record.contests] != list(range(1, max(1, len(record.contests)) + 1)):
            raise InputError("The record's contests are not numbered from 1.")
        for contest in record.contests:
            for rule in () if contest.is_motion else (contest.rule, *contest.beside):
                rule_named(rule)
            if contest.has_caps and (contest.is_motion or not RULES[contest.rule].orders_everyone):
                raise InputError(f"“{contest.title}” has a cap, which its rule cannot have.")
            if contest.none_of_the_above and NONE_OF_THE_ABOVE not in contest.candidates:
                raise InputError(f"“{contest.title}” lacks its “{NONE_OF_THE_ABOVE}”.")
            if not all(0 < earlier < contest.number for earlier in contest.excludes):
                raise InputError(f"“{contest.title}” can exclude only earlier contests.")
        self._profiles = {contest.number: contest.profile() for contest in record.contests}
        self._ledger = Ledger([contest.frozen for contest in record.contests])
        self._events: list[events.Event] = []
        """What the log must say of the recounts."""
        self._notes: list[str] = []
        self._motions: dict[int, Motion | None] = {}

    def audit(self) -> Audit:
        record = self._record
        found = [*self._turnout(), *self._counts()]
        sealed = (
            boxes.digested(contest, orders.write_counts(of.counts), orders.write_raters(of.raters))
            for contest, of in zip(record.contests, self._profiles.values(), strict=True)
        )
        digest = ballots_digest(record.lot.seed, record.trackers, sealed)
        found += History(record, self._events, digest).contradictions()
        holders = {number: tuple(names) for number, names in self._ledger.holders.items()}
        reworded = [f"Worded otherwise: {each}" for each in found if isinstance(each, Reworded)]
        return Audit(
            tuple(dict.fromkeys(each for each in found if not isinstance(each, Reworded))),
            (*self._notes, *reworded),
            tuple((contest.title, holders.get(contest.number)) for contest in record.contests),
            Fingerprints.of(record.frozen, record.log),
            tuple(map(self._motions.get, self._contests)),
        )

    def _turnout(self) -> Iterator[str]:
        election, trackers = self._record.election, self._record.trackers
        ballots, distinct = election.ballots, len(set(trackers))
        if election.access != "upload" and distinct != ballots:
            yield f"There are {counted(distinct, 'tracker')} for {ballots:,} ballots."
        if distinct != len(trackers):
            yield "A tracker is listed twice."
        if trackers != sorted(trackers):
            yield "The trackers are not sorted."
        if election.voters is not None and ballots > election.voters:
            yield f"There are {ballots:,} ballots from {counted(election.voters, 'voter')}."
        for number, contest in self._contests.items():
            profile = self._profiles[number]
            for flaw in judging.flaws(self._record, contest, profile):
                yield f"“{contest.title}”: {flaw}"
            if profile.ballots != ballots and contest.kind != "pairs":
                held = counted(profile.ballots, "ballot")
                yield f"“{contest.title}” holds {held}, and the election {ballots:,}."
            if Counter(contest.withdrawn) - Counter(contest.candidates):
                yield f"“{contest.title}”: someone who was no candidate is said to have withdrawn."
            elif contest.withdrawn and _ranks_any(profile, contest.withdrawn):
                yield f"“{contest.title}”: a sealed ballot ranks someone who withdrew."

    def _counts(self) -> Iterator[str]:
        for contest in self._contests.values():
            if terms := self._ledger.first_terms(contest.number):
                yield from self._count(contest, terms, contest.result, "official", "")
            else:
                yield f"“{contest.title}” cannot be checked: it depends on an undecided contest."
        pending = False
        for recount in self._record.recounts:
            if pending or not self._ledger.all_decided:
                yield f"The recount after {_cause(recount)} follows an undecided count."
            else:
                yield from self._recount(recount)
            pending = recount.result.seating is None
        for contest in self._contests.values():
            found = self._ledger.holders.get(contest.number)
            yield from _others_elected(contest.elected, found, f"“{contest.title}”: ")

    def _recount(self, recount: RecordedRecount) -> Iterator[str]:
        ledger, number, cause = self._ledger, recount.contest, _cause(recount)
        name, reason = recount.declined or recount.disqualified or "", recount.reason or ""
        if (recount.declined, recount.disqualified) != ((None, name) if reason else (name, None)):
            yield "A recount follows either a decline, or a disqualification with its reason."
            return
        declined_in = number if recount.declined_in is None else recount.declined_in
        if not {number, declined_in} <= self._contests.keys():
            yield f"The recount after {cause} names a contest that there is not."
            return
        contest = self._contests[number]
        title, vacancy = contest.title, Vacancy(number, ledger.seat(declined_in, name, reason))
        if vacancy.is_refill and plain(vacancy) != plain(ledger.refill_due()):
            yield f"“{title}”: no empty seat was due to be filled after {cause}."
            return
        if not vacancy.is_refill and name not in ledger.holders[number]:
            yield f"“{title}”: {name} is said to decline a seat that they did not hold."
            return
        self._events.append(ledger.cause_of(vacancy))
        terms = ledger.reopen(vacancy)
        sitting = len(ledger.holders[number])
        yield from self._count(contest, terms, recount.result, "recount", f", after {cause}")
        if recount.result.seating:
            self._events.append(ledger.end_of(vacancy, ledger.holders[number][sitting:]))

    def _count(
        self,
        contest: RecordedContest,
        terms: Terms,
        stated: ContestCount,
        purpose: Purpose,
        when: str,
    ) -> Iterator[str]:
        record, election = self._record, self._record.election
        lot = Lot.of(record.lot.seed, contest.number, record.trackers)
        uploaded = election.access == "upload"
        source = record.contests[0].result.source if uploaded else source_of(election.id)
        assignment = Assignment(
            contest.frozen, terms, purpose, source, lot, election.is_quorate, election.voters
        )
        # A record cannot hide behind a short limit of its own.
        own_limit = min(max(stated.settings.time_limit, DEFAULT_TIME_LIMIT), MAX_TIME_LIMIT)
        limit, profile = self._time_limit or own_limit, self._profiles[contest.number]
        outcome = assignment.count(profile, limit, self._watch)
        draws = stated.by_lot or assignment.needs_lots(outcome.results.get(contest.rule))
        by_lot = assignment.with_lots_drawn(outcome, self._watch) if draws else None
        selection = assignment.selection(outcome, by_lot, self._watch)
        found = assignment.summed_up(outcome, by_lot, selection)
        self._motions[contest.number] = found.motion
        remarks = list(compare(stated, found, outcome.tally))
        if all(isinstance(each, Reworded) for each in remarks):
            remarks += _seating(assignment, stated, found)
        elif stated.seating and found.seating:
            remarks += _others_elected(stated.seating.elected, found.seating.elected)
        remarks += self._unfinished(contest, stated, found)
        yield from (type(each)(f"“{contest.title}”{when}: {each}") for each in remarks)
        if stated.seating and found.seating:
            self._ledger.fill(contest.number, terms, found.seating.elected)

    def _unfinished(
        self, contest: RecordedContest, stated: ContestCount, found: ContestCount
    ) -> Iterator[str]:
        """A count that stopped short claims less, so that claim needs evidence of its own."""
        short = [rule for rule in stated.short_rules if rule not in found.short_rules]
        if not short:
            return
        logged = [entry.event for entry in self._record.log]
        rankings = len(self._profiles[contest.number].counts)
        large = len(found.candidates) > _QUICK_CANDIDATES or rankings > _QUICK_RANKINGS
        is_logged = events.StoppedShort(contest=contest.number, title=contest.title) in logged
        if not (is_logged or (large and sealed_early(self._record))):
            yield (
                f"the record has {all_of(short)} as not settled or not finished. The recount "
                "finishes, and nothing shows that the count could not."
            )
        elif found.seating and not stated.seating:
            elected = all_of(found.seating.elected) or "nobody"
            self._notes.append(
                f"“{contest.title}” was left undecided. Continuing its count would elect {elected}."
            )
        else:
            self._notes.append(f"In “{contest.title}”, {all_of(short)} stopped short.")


def _cause(recount: RecordedRecount) -> str:
    if recount.disqualified:
        return f"{recount.disqualified} was disqualified"
    return f"{recount.declined} declined"


def _seating(assignment: Assignment, stated: ContestCount, found: ContestCount) -> Iterator[str]:
    """The seats must follow from the record's own results, and go to those the recount elects."""
    due = assignment.seating(stated)
    if stated.seating and not due:
        yield "the record fills seats from a count that is not settled."
    elif not stated.seating:
        yield from differs("who is elected", None, due and due.elected)
    elif due:
        drawn = tuple(name for name in stated.seating.drawn if name not in assignment.terms.seated)
        yield from differs("who is elected", stated.seating.elected, due.elected)
        yield from differs("who is drawn", drawn, due.drawn)
        yield from _others_elected(due.elected, found.seating.elected if found.seating else None)


def _others_elected(
    stated: Sequence[str] | None, found: Sequence[str] | None, where: str = ""
) -> Iterator[str]:
    """In any order, since rounding may order those who are equally placed."""
    ours, theirs = (None if names is None else sorted(names) for names in (stated, found))
    return differs(f"{where}who is elected", ours, theirs)


def _ranks_any(profile: Profile, names: tuple[str, ...]) -> bool:
    wanted = set(map(profile.candidates.index, names))
    places = (place for ranking in profile.counts for place in parts(ranking)[0])
    return any(map(wanted.intersection, places))
