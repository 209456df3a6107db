"""The paper's table of properties, with a small election behind each "no"."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from rules.ballots.profile import Profile
from rules.counts.outcome import Outcome
from rules.counts.run import count
from rules.prose import words
from rules.registry import RULES
from rules.results.probabilities import ProbabilityResult

Ballots = Mapping[str, int]
"""How many ballots give each order, which is written as the candidates' initials."""

_NAMES = {name[0]: name for name in ("Ash", "Birch", "Cedar", "Dogwood", "Elm")}

PRINCIPLES = {
    "anonymous": ("Anonymous", "It makes no difference who cast which ballot."),
    "neutral": ("Neutral", "It makes no difference what a candidate is called or where listed."),
    "monotone": ("Monotone", "Ranking the winner higher never makes them lose."),
    "majority": ("Majority", "Someone ranked first on more than half of the ballots wins."),
    "condorcet": ("Condorcet", "Someone who beats every other candidate head to head wins."),
    "consistent": ("Consistent", "Someone who wins in two districts wins when they are joined."),
    "least-risk": ("Least risk", "The winner is the candidate most likely to be the best."),
}
"""Each principle's name and meaning, by its id."""


@dataclass(frozen=True)
class Example:
    """Ballots, as counts and rankings, and their count."""

    title: str
    ballots: tuple[tuple[int, tuple[str, ...]], ...]
    outcome: Outcome


@dataclass(frozen=True)
class Demonstration:
    """The examples of a counterexample, and a sentence made from their results."""

    examples: tuple[Example, ...]
    finding: str


@dataclass(frozen=True)
class Counterexample:
    """Ballots on which a rule breaks a principle at some φ, where None is learned."""

    principle: str
    rule: str
    phi: float | None
    districts: tuple[Ballots, ...]

    def counted(self) -> Demonstration:
        """Count it now. Two districts are counted apart, and then together."""
        parts = {"All the ballots": self.districts}
        if self.districts[1:]:
            north, south = self.districts
            parts = {"North": (north,), "South": (south,), "Both together": self.districts}
        examples = tuple(self._example(title, ballots) for title, ballots in parts.items())
        return Demonstration(examples, self._finding([each.outcome for each in examples]))

    def _example(self, title: str, districts: tuple[Ballots, ...]) -> Example:
        orders = dict.fromkeys(order for ballots in districts for order in ballots)
        counts = [sum(ballots.get(order, 0) for ballots in districts) for order in orders]
        rankings = [tuple(_NAMES[initial] for initial in order) for order in orders]
        profile = Profile.from_rankings(sorted(rankings[0]), rankings, counts)
        chosen = [self.rule, "fb1"] if self.principle == "least-risk" else [self.rule]
        ballots = tuple(zip(counts, rankings, strict=True))
        return Example(title, ballots, count(profile, chosen, phi=self.phi))

    def _finding(self, outcomes: list[Outcome]) -> str:
        rule, last = RULES[self.rule].label, outcomes[-1]
        if self.principle == "consistent":
            north, south, whole = (words.listed(o.results[self.rule].winners) for o in outcomes)
            return (
                f"{rule} elects {north} in the north and {south} in the south, "
                f"but {whole} when their ballots are counted together."
            )
        if self.principle == "least-risk":
            odds = last.results["fb1"]
            assert isinstance(odds, ProbabilityResult)
            best, elected = odds.winners[0], last.results[self.rule].winners[0]
            return (
                f"{rule} elects {elected}, whose chance of being the best is "
                f"{odds.chance(elected)}. {best}’s is {odds.chance(best)}."
            )
        code = f"{self.principle}-winner-loses"
        return next(warning.message for warning in last.warnings if warning.code == code)


@dataclass(frozen=True)
class Cell:
    """Whether a rule keeps a principle, with any qualification, and for a "no" the evidence."""

    answer: Literal["yes", "no", "unproven"]
    note: str = ""
    counterexample: Counterexample | None = None


@dataclass(frozen=True)
class Row:
    """A rule's cells, by principle. A `learned` φ is Credence's extension, and not the paper's."""

    rule: str
    learned: bool
    complexity: str
    cells: Mapping[str, Cell]

    @property
    def noise(self) -> str:
        """What is learned, by its name in this rule's model."""
        return "φ" if RULES[self.rule].reads("phi") else "noise"


def _row(
    rule: str,
    phi: float | None,
    complexity: str,
    broken: Mapping[str, tuple[Ballots, ...]],
    notes: Mapping[str, str],
) -> Row:
    cells = {principle: Cell("yes", notes.get(principle, "")) for principle in PRINCIPLES}
    for principle, districts in broken.items():
        example = Counterexample(principle, rule, phi, districts)
        cells[principle] = Cell("no", notes.get(principle, ""), example)
    if phi is None:
        why = notes.get("monotone", "Raising a candidate also changes what φ is learned.")
        cells["monotone"] = Cell("unproven", why)
    return Row(rule, phi is None, complexity, cells)


_COMPROMISE = {"ABC": 3, "BCA": 2}
_AT_PHI_NINE_TENTHS = {
    "majority": (_COMPROMISE,),
    "condorcet": ({"ABCD": 2, "BCAD": 2, "DABC": 1},),
    "consistent": ({"BAC": 5, "ACB": 3},) * 2,
}
_ONLY_ABOVE_HALF = "It holds for φ of ½ or less."

TABLE = (
    _row(
        "kemeny",
        0.9,
        "NP-hard",
        {
            "consistent": ({"ABC": 5, "CAB": 4, "BCA": 3}, {"ACB": 3, "CAB": 2}),
            "least-risk": (_COMPROMISE,),
        },
        {"majority": "Provided that unranked candidates tie for last."},
    ),
    _row(
        "fb1",
        0.9,
        "NP-hard",
        _AT_PHI_NINE_TENTHS,
        {"majority": _ONLY_ABOVE_HALF, "condorcet": _ONLY_ABOVE_HALF},
    ),
    _row("fb2", 0.9, "Polynomial", _AT_PHI_NINE_TENTHS, {}),
    _row(
        "fb1",
        None,
        "NP-hard",
        {
            "majority": ({"ABCD": 4, "BDCA": 3},),
            "condorcet": ({"DCEAB": 3, "ACDEB": 2, "BADEC": 2},),
            "consistent": ({"ACDB": 6, "BDAC": 5, "DABC": 2}, {"DABC": 6, "ABDC": 4, "ACBD": 2}),
        },
        {},
    ),
    _row(
        "fb2",
        None,
        "Polynomial",
        {
            "majority": ({"ABDEC": 2, "BCEDA": 1},),
            "condorcet": ({"ADECB": 2, "DBCAE": 2, "EADBC": 1},),
            "consistent": ({"DCBA": 2, "BACD": 3, "ADCB": 2}, {"BACD": 1, "ACBD": 1}),
        },
        {},
    ),
    _row(
        "thurstone",
        None,
        "Polynomial",
        {
            "majority": (_COMPROMISE,),
            "condorcet": ({"ABCD": 2, "BCAD": 2, "DABC": 1},),
            "consistent": ({"ABC": 55, "BCA": 30}, {"ABC": 26, "BCA": 25, "CAB": 25}),
        },
        {
            "anonymous": "But in judging it matters which answers are one person’s.",
            "monotone": "Raising a candidate also changes the noise that is learned.",
            "least-risk": "In its own model, as nearly as that is worked out.",
        },
    ),
)
