"""How a rule's count went: its rounds, its points or its weights."""

from dataclasses import dataclass

from rules.election.outcome import ContestOutcome
from rules.election.selection import Selection
from rules.prose.numbers import decimal, nearest
from rules.registry import model_for
from rules.results.probabilities import ProbabilityResult
from rules.results.qualities import INTERVAL, signed
from rules.results.result import Result
from rules.transfers.result import TransferResult

_ROUNDS = 30
_ROWS = 25
_RUNNERS_UP = 7
_NONE_WINS = "“None of the above” wins a place, so that seat and any later ones stay vacant."


@dataclass(frozen=True)
class Workings:
    """A table with a row for each leading candidate, and the steps in words."""

    headings: list[str]
    rows: list[tuple[str, list[str]]]
    steps: list[str]
    first_step: int = 1
    left_out: int = 0

    @property
    def headed_rows(self) -> list[tuple[str, list[tuple[str, str]]]]:
        """Each cell with its heading, which a phone shows above it."""
        return [(name, list(zip(self.headings, cells, strict=True))) for name, cells in self.rows]


def workings(result: Result, selection: Selection | None = None) -> Workings | None:
    """None for a rule that has no figures, or whose probabilities have bars of their own."""
    names = result.ranking[: max(_ROWS, len(result.winners))]
    left_out = len(result.ranking) - len(names)
    if isinstance(result, TransferResult):
        if not result.rounds:
            return None
        told = _rounds(result, names, left_out)
        if selection and selection.none_wins:
            last = [str(step) for step in result.rounds[-1].steps if step.code != "elected"]
            told.steps[-1] = " ".join([*last, _NONE_WINS])
        return told
    if isinstance(result, ProbabilityResult) or not (columns := result.columns):
        return None
    rows = [(name, [column.cells[name] for column in columns]) for name in names]
    return Workings([column.heading.capitalize() for column in columns], rows, [], 1, left_out)


def qualities(outcome: ContestOutcome) -> Workings | None:
    """The leaders', or everyone's where the whole order was sought. None if there are none."""
    if not (result := outcome.qualities):
        return None
    order = outcome.by_quality
    names = order if outcome.seeks_order else order[: len(result.winners) + _RUNNERS_UP]
    best = (
        f"Chance of being {model_for(outcome.count.rule)[1].heading(outcome.count.settings.seats)}"
    )
    rows = [
        (
            name,
            [
                signed(result.quality[name]),
                result.interval(name),
                nearest(result.probability[name]),
            ],
        )
        for name in names
    ]
    return Workings(
        ["Quality", f"{INTERVAL:.0%} interval", best], rows, [], 1, len(order) - len(names)
    )


def _rounds(result: TransferResult, names: tuple[str, ...], left_out: int) -> Workings:
    """Of very many rounds, it shows the last."""
    rounds = result.rounds[-_ROUNDS:]
    first = len(result.rounds) - len(rounds) + 1
    rows = [
        (name, [decimal(each.votes[name]) if name in each.votes else "" for each in rounds])
        for name in names
    ]
    rows.append(("Held by nobody", [decimal(each.exhausted) for each in rounds]))
    headings = [f"Round {first + i}" for i in range(len(rounds))]
    return Workings(headings, rows, [each.action for each in rounds], first, left_out)
