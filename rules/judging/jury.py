"""A jury or a pairwise poll that a program runs, with no server."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from itertools import chain
from typing import Annotated, Any, Literal, Self, get_args

import msgspec
import numpy as np

from rules.ballots.arguments import is_collection, label, places_of
from rules.ballots.profile import GivenRanking, Profile, Ranking, encode_ranking
from rules.errors import InputError
from rules.judging.advice import Advice
from rules.judging.assessment import Assessor, JudgeReport, Standing
from rules.judging.guide import Goal, Guide
from rules.prose.values import described
from rules.settings import Settings, whole_number
from rules.tournaments.learner import Urn

Judge = str | int
Pairing = Literal["posterior", "urn", "random"]

_Count = Annotated[int, msgspec.Meta(ge=0)]

_OPTIONS = ("goal", "least_looks", "pairing")
_REFIT_GROWTH = 0.04
"""What to ask is worked out afresh when the judgements have grown by this share."""
_ROUGH = 0.02
"""A fit's tolerance when it only decides what to ask."""


class Jury:
    """Says what to ask each judge, learns from the answers, and tells how sure the standings are.

    >>> jury = Jury(["Ash", "Birch", "Cedar", "Dogwood"], seats=1, seed=0)
    >>> for judge in range(5):
    ...     seen = []
    ...     while entry := jury.next_entry(judge):
    ...         seen = sorted([*seen, entry])
    ...         jury.record(judge, seen)
    >>> best = Jury.resume(jury.save()).standings()[0]
    >>> best.name, best.looks, best.chance > 0.95
    ('Ash', 5, True)

    A judge is any name or number. The `goal` is to find the best `seats`, or the whole `order`.
    Every entry gets `least_looks` before any is singled out. Pairs are chosen from the `posterior`,
    by the three-draw `urn`, or at `random`.
    """

    def __init__(
        self,
        entries: Iterable[str],
        seats: int = 1,
        seed: int = 0,
        *,
        goal: Goal = "best",
        least_looks: int = 1,
        pairing: Pairing = "posterior",
    ) -> None:
        self.entries = Profile.from_rankings(entries, []).candidates
        self.seats = Settings.given(seats=seats).seats
        if self.seats >= len(self.entries):
            raise InputError("There must be more entries than seats.")
        self.seed, self.least_looks = _count("seed", seed), _count("least_looks", least_looks)
        self.goal: Goal = _one_of("goal", goal, Goal)
        self.pairing: Pairing = _one_of("pairing", pairing, Pairing)
        self._index = {name: c for c, name in enumerate(self.entries)}
        self._urn = Urn.start(self.entries, seed=self.seed) if pairing == "urn" else None
        self._panel: dict[Judge, _Own] = {}
        self._looks = np.zeros(len(self.entries), np.int64)
        self._guide = Guide.blank()
        self._changes = self._fitted_at = self._asked = 0
        self._assessor: Assessor | None = None

    def next_entry(self, judge: Judge) -> str | None:
        """The same one until it is recorded or skipped. None when this judge has seen them all."""
        own = self._own(judge)
        if own.held is None:
            allowed = np.ones(len(self.entries), bool)
            allowed[[*chain(*own.ranking), *own.skipped]] = False
            held = [each.held for each in self._panel.values() if each.held is not None]
            busy, standing = np.bincount(held, minlength=len(allowed)), np.ones_like(allowed)
            own.held = self._fitted().next_entry(
                self.seats, self._looks, standing, allowed, busy, self._rng(), self.least_looks
            )
        return None if own.held is None else self.entries[own.held]

    def next_pair(self, judge: Judge) -> tuple[str, str] | None:
        """In a random order. None when this judge has answered every pair.

        The urn has one pair at a time, whoever asks, and expects a fresh judge for each.
        """
        asked, rng = self._own(judge).answers, self._rng()
        if self._urn:
            return self._urn.pair if rng.random() < 0.5 else self._urn.pair[::-1]
        standing, looks = np.ones(len(self.entries), bool), self._looks
        if self.pairing == "random":  # To a guide that knows nothing, all pairs are alike.
            pair = Guide.blank().next_pair(1, 0 * looks, standing, asked, rng)
        else:
            terms = self.goal, self.least_looks
            pair = self._fitted().next_pair(self.seats, looks, standing, asked, rng, *terms)
        return pair and (self.entries[pair[0]], self.entries[pair[1]])

    def record(self, judge: Judge, ranking: GivenRanking) -> None:
        """Take a judge's whole ranking so far, best first, in place of their last.

        A list within it is a tie.
        """
        places, own = self._encoded(ranking), self._own(judge)
        if places != own.ranking:
            self._change(own.ranking, places)
            own.ranking = places
        if own.held in set(chain(*places)):
            own.held = None

    def compare(self, judge: Judge, winner: str, loser: str, *, tie: bool = False) -> None:
        """Take one answer on a pair, in place of any that this judge has given on it."""
        places = self._encoded([[winner, loser]] if tie else [[winner], [loser]])
        if len(pair := sorted(chain(*places))) != 2:
            raise InputError("Name a winner and a loser.")
        answers, key = self._own(judge).answers, (pair[0], pair[1])
        if places != answers.get(key):
            self._change(answers.get(key, ()), places)
            answers[key] = places
        if self._urn and set(self._urn.pair) == {self.entries[c] for c in pair}:
            self._urn = self._urn.answer(None if tie else self.entries[places[0][0]])

    def skip(self, judge: Judge, entry: str) -> None:
        """Do not offer this entry to this judge again."""
        own = self._own(judge)
        own.skipped += chain(*self._encoded([[entry]]))
        self._assessor = None
        if own.held in own.skipped:
            own.held = None

    def standings(self) -> list[Standing]:
        """The entries, best first."""
        return list(self._assessed().standings)

    def advice(self) -> Advice:
        """Whether to stop. It allows for the judges who have been asked anything so far."""
        return self._assessed().advice

    def judges(self) -> dict[Judge, JudgeReport]:
        """Each judge's looks, agreement with the rest, and noise."""
        return dict(zip(self._panel, self._assessed().reports, strict=True))

    @property
    def profile(self) -> Profile:
        """The judgements, for `rules.count` with `unranked="ignored"`."""
        return self._assessed().profile

    def save(self) -> str:
        """The whole state as JSON. A resumed jury asks just what this one would have asked."""
        panel = [
            _SavedJudge(judge, own.ranking, list(own.answers.values()), own.skipped, own.held)
            for judge, own in self._panel.items()
        ]
        settings = self.entries, self.seats, self.seed, self.goal, self.least_looks, self.pairing
        counters = self._changes, self._fitted_at, self._asked
        urn = self._urn.save() if self._urn else None
        saved = _Saved(1, *settings, panel, self._guide.to_bytes(), counters, urn)
        return msgspec.json.encode(saved).decode()

    @classmethod
    def resume(cls, saved: str | bytes) -> Self:
        """The jury that `save` wrote."""
        try:
            state = msgspec.json.decode(saved, type=_Saved)
            options: Any = {name: getattr(state, name) for name in _OPTIONS}
            jury = cls(state.entries, state.seats, state.seed, **options)
            for each in state.panel:
                jury._restore(each)
            jury._guide = Guide.from_bytes(state.guide)
            jury._changes, jury._fitted_at, jury._asked = state.counters
            jury._urn = Urn.resume(state.urn) if state.urn else None
            if len(jury._guide.quality) not in (0, len(jury.entries)):
                raise ValueError
        except (ValueError, TypeError, LookupError):
            raise InputError("This is not a saved jury, or it has been damaged.") from None
        return jury

    def _restore(self, saved: "_SavedJudge") -> None:
        def named(places: Ranking) -> list[list[str]]:
            return [[self.entries[c] for c in place] for place in places]

        self.record(saved.judge, named(saved.ranking))
        for places in saved.answers:
            self.compare(saved.judge, *chain(*named(places)), tie=len(places) == 1)
        for c in saved.skipped:
            self.skip(saved.judge, self.entries[c])
        if saved.held is not None:
            self._own(saved.judge).held = self._index[self.entries[saved.held]]

    def _own(self, judge: Judge) -> "_Own":
        key = str(judge) if isinstance(judge, str) else whole_number(judge)
        if key is None:
            raise InputError(f"A judge is a name or a whole number, not {described(judge)}.")
        if key not in self._panel:
            self._panel[key], self._assessor = _Own(), None
        return self._panel[key]

    def _encoded(self, ranking: GivenRanking) -> Ranking:
        places = (place if is_collection(place) else [place] for place in places_of(ranking))
        named = [[name if type(name) is str else str(label(name)) for name in p] for p in places]
        return encode_ranking(named, self._index)

    def _change(self, before: Ranking, after: Ranking) -> None:
        self._looks[list(chain(*before))] -= 1
        self._looks[list(chain(*after))] += 1
        self._changes += max(1, sum(map(len, after)) - sum(map(len, before)))
        self._assessor = None

    def _rng(self) -> np.random.Generator:
        self._asked += 1
        return np.random.default_rng([self.seed, self._asked])

    @property
    def _takes_pairs(self) -> bool:
        return not any(own.ranking or own.held is not None for own in self._panel.values())

    def _fitted(self) -> Guide:
        # Until there are about as many looks as entries, few choices turn on a fit.
        if self._changes > max(self._fitted_at * (1 + _REFIT_GROWTH), len(self.entries) - 1):
            self._guide = replace(self._assessed(), tolerance=_ROUGH).guide
            self._fitted_at = self._changes
        return self._guide

    def _assessed(self) -> Assessor:
        if self._assessor is None:
            judges = [own.ballots for own in self._panel.values()]
            terms = self._takes_pairs, self.goal, self.least_looks
            room = None if self._takes_pairs else self._room()
            self._assessor = Assessor(self.entries, judges, self.seats, (), *terms, room)
        return self._assessor

    def _room(self) -> list[int]:
        done = [c for own in self._panel.values() for c in {*chain(*own.ranking), *own.skipped}]
        return (len(self._panel) - np.bincount(done, minlength=len(self.entries))).tolist()


@dataclass
class _Own:
    """What one judge has said, and the entry that they hold."""

    ranking: Ranking = ()
    answers: dict[tuple[int, int], Ranking] = field(default_factory=dict)
    skipped: list[int] = field(default_factory=list)
    held: int | None = None

    @property
    def ballots(self) -> dict[Ranking, int]:
        ballots = dict.fromkeys(self.answers.values(), 1)
        return ballots | {self.ranking: 1} if self.ranking else ballots


class _SavedJudge(msgspec.Struct):
    judge: Judge
    ranking: Ranking
    answers: list[Ranking]
    skipped: list[int]
    held: int | None


class _Saved(msgspec.Struct):
    format: Literal[1]
    entries: tuple[str, ...]
    seats: int
    seed: int
    goal: Goal
    least_looks: int
    pairing: Pairing
    panel: list[_SavedJudge]
    guide: bytes
    counters: tuple[_Count, _Count, _Count]
    urn: str | None


def _count(name: str, given: object) -> int:
    if (number := whole_number(given)) is None or number < 0:
        raise InputError(f"“{name}” must be a whole number, 0 or more, not {described(given)}.")
    return number


def _one_of(name: str, given: Any, choices: object) -> Any:
    if given not in get_args(choices):
        raise InputError(f"“{name}” must be one of {', '.join(get_args(choices))}.")
    return given
