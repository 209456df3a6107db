"""Counting a contest under given terms, and saying whom that elects."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial

from rules.ballots.edits import without
from rules.ballots.profile import Profile
from rules.ballots.tally import Tally
from rules.budget import Budget, Stage
from rules.counts.outcome import Outcome
from rules.counts.progress import Progress, Watch, watched
from rules.counts.restrictions import Restrictions
from rules.counts.run import count
from rules.election import motion
from rules.election.contest import FrozenContest, Terms
from rules.election.count import ContestCount, Purpose, Seating, gives_ground
from rules.election.lot import Lot
from rules.election.remaining import best_of
from rules.election.selection import Selection, select
from rules.registry import RULES
from rules.results.lottery import LotteryResult
from rules.results.result import Result
from rules.settings import Settings
from rules.transfers.result import TransferResult


@dataclass(frozen=True)
class Assignment:
    """One count to be made. With no `lot`, as in a live count or a what-if, it elects nobody."""

    contest: FrozenContest
    terms: Terms
    purpose: Purpose
    source: str = ""
    lot: Lot | None = None
    quorate: bool = True
    voters: int | None = None
    """The size of the roll, if there is one."""

    @property
    def rules(self) -> list[str]:
        """The official rule, and those shown beside it. Only the former can keep members seated."""
        if self.contest.is_motion:
            return []
        beside = () if self.terms.seated else self.contest.beside
        able = [rule for rule in beside if RULES[rule].can_fill(self._seats_counted)]
        return list(dict.fromkeys([*able, self.contest.rule]))

    @property
    def unopposed(self) -> tuple[str, ...] | None:
        """Those who are left, if there is a seat for each of them, so that no rule is needed."""
        left, restrictions = self._left, self.restrictions
        if restrictions and left == (restrictions.none,):
            return ()
        if restrictions and (restrictions.none or restrictions.most_of(left) < len(left)):
            return None
        # A file with one candidate is still counted, so that it has a result under each rule.
        is_sole = len(self.contest.candidates) == len(left) == 1
        return left if len(left) <= self.terms.seats and not is_sole else None

    @cached_property
    def restrictions(self) -> Restrictions | None:
        return self.contest.restrictions(self.terms)

    @property
    def _left(self) -> tuple[str, ...]:
        return tuple(name for name in self.contest.candidates if name not in self.terms.struck)

    @property
    def _leaves_no_choice(self) -> bool:
        """Whether all whose affiliation has room are unopposed."""
        restrictions = self.restrictions
        if restrictions is None or restrictions.none:
            return False
        able = [name for name in self._left if restrictions.most_of([name])]
        return restrictions.most_of(able) == len(able) <= restrictions.seats

    @property
    def _seats_counted(self) -> int:
        """A rule needs a loser. Restrictions can call for a count even where all would fit."""
        return min(self.terms.seats, max(1, len(self._left) - 1))

    def concluded(
        self, outcome: Outcome, watch: Watch | None = None, earlier: ContestCount | None = None
    ) -> ContestCount:
        """Draw any lots that an outcome needs. What an `earlier` attempt finished is kept."""
        # A draw that has filled seats stays on show, even if no lot turns out to matter.
        by_lot = earlier.by_lot if earlier else None
        if by_lot is None and self.needs_lots(outcome.results.get(self.contest.rule)):
            by_lot = self.with_lots_drawn(outcome, watch)
        kept = earlier.selection if earlier and earlier.seating else None
        return self.summed_up(outcome, by_lot, kept or self.selection(outcome, by_lot, watch))

    def count(
        self,
        profile: Profile,
        time_limit: float,
        watch: Watch | None = None,
        earlier: ContestCount | None = None,
    ) -> Outcome:
        """Each rule's result, before any lot."""
        contest, terms = self.contest, self.terms
        if contest.is_motion or self.unopposed is not None:
            settings = Settings(contest.phi, contest.unranked, float(time_limit), terms.seats)
            return Outcome(Tally.of(profile, contest.unranked), settings, {})
        known = dict(earlier.results) if earlier else {}
        is_judging = RULES[contest.rule].is_judging(contest.unranked) and not self.restrictions
        if is_judging and self.purpose == "recount" and contest.rule not in known:
            judged = without(profile, contest.withdrawn)
            known[contest.rule] = best_of(self._left, judged, self._seats_counted)
        outcome = count(
            without(profile, terms.struck),
            self.rules,
            phi=contest.phi,
            unranked=contest.unranked,
            seats=self._seats_counted,
            seated=terms.seated,
            time_limit=time_limit,
            watch=watch,
            earlier=known,
            unfillable=terms.seats - self._seats_counted,
        )
        return replace(outcome, restrictions=self.restrictions)

    def needs_lots(self, result: Result | None) -> bool:
        """Whether a tie within a transfer count is what stands between it and its winners.

        A count that ran out of time before any tie is simply unfinished.
        """
        if not (self.lot and isinstance(result, TransferResult)):
            return False
        # Lots that change no winner can still change who is elected before None of the above.
        has_none = self.restrictions and self.restrictions.none in result.winners
        return bool(result.tied) if result.settled and not has_none else result.met_lot

    def with_lots_drawn(self, outcome: Outcome, watch: Watch | None) -> TransferResult | None:
        """The one course that the lot picks, under the same limit again. None if time runs out."""
        recount, budget = RULES[self.contest.rule].with_lot, Budget(outcome.settings.time_limit)
        if not (self.lot and recount):
            return None
        order = sorted(outcome.tally.candidates, key=self.lot.ticket)
        stage = Stage("drawing", rule=self.contest.rule)
        work = partial(recount, outcome.tally, outcome.settings, budget, order)
        result = watched(work, budget, watch, lambda: Progress(budget.fraction, stage, outcome))
        return result if result.settled else None

    def selection(
        self, outcome: Outcome, by_lot: TransferResult | None, watch: Watch | None
    ) -> Selection | None:
        """Who is seated under the restrictions, if there are any."""
        official, budget = outcome.results.get(self.contest.rule), Budget()
        if not (self.restrictions and official and self.quorate and outcome.tally.ballots):
            return None
        candidates, has_wins = len(outcome.tally.candidates), bool(outcome.tally.wins.any())
        if not (self._leaves_no_choice or gives_ground(official, candidates, has_wins)):
            return None
        if by_lot is None and self.needs_lots(official):
            return Selection(self.restrictions, settled=False)
        stage = Stage("selecting", rule=self.contest.rule)
        work = partial(select, outcome, by_lot or official, self.lot, budget)
        return watched(work, budget, watch, lambda: Progress(budget.fraction, stage, outcome))

    def summed_up(
        self,
        outcome: Outcome,
        by_lot: TransferResult | None = None,
        selection: Selection | None = None,
    ) -> ContestCount:
        """The count as it is stored. Some rules may still be missing from the outcome."""
        votes, needed = None, None
        if self.contest.is_motion:
            profile = outcome.tally.profile
            votes, needed = motion.decide(self.contest, profile, self.voters, self.quorate)
        counted = ContestCount(
            **vars(outcome.report(self.source)),
            title=self.contest.title,
            rule=self.contest.rule,
            struck=self.terms.struck,
            unopposed=self.unopposed,
            quorate=self.quorate,
            by_lot=by_lot,
            seating=None,
            purpose=self.purpose,
            selection=selection,
            motion=votes,
            votes_needed=needed,
        )
        return replace(counted, seating=self.seating(counted))

    def seating(self, counted: ContestCount) -> Seating | None:
        """Whom a count's results elect. None until they settle it."""
        result, by_lot = counted.official, counted.by_lot
        if self.lot is None:
            return None
        if self.contest.is_motion or not (self.quorate and counted.ballots):
            return self._seated([], [])
        if self.unopposed is not None:
            return self._seated(self.unopposed, [])
        if result is None:
            return None
        if (selection := counted.selection) and selection.settled:
            return self._seated(
                [name for name in counted.order if name in selection.outright],
                [name for name in counted.order if name in selection.drawn],
            )
        if not counted.has_preferences:
            return self._seated([], [])
        if self.restrictions:
            return None
        if by_lot:
            certain = result.outright if result.settled else by_lot.elected_before_lot
            return self._seated(certain, [name for name in by_lot.winners if name not in certain])
        if not result.settled or self.needs_lots(result):
            return None
        return self._seated(result.outright, self._drawn(result, self.lot))

    def _drawn(self, result: Result, lot: Lot) -> list[str]:
        seats = self.terms.seats - len(result.outright)
        if result.tied and seats == 1 and isinstance(result, LotteryResult):
            return [lot.draw_weighted({name: result.lottery[name] for name in result.tied})]
        return lot.draw(result.tied, seats)

    def _seated(self, certain: Sequence[str], drawn: Sequence[str]) -> Seating:
        def new(names: Sequence[str]) -> tuple[str, ...]:
            return tuple(name for name in names if name not in self.terms.seated)

        return Seating(new([*certain, *drawn]), new(drawn))
