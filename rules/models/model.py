"""What a model of voters' errors tells the rest of the program."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import Literal

from rules.ballots.tally import Tally
from rules.budget import Budget
from rules.models.truth import Truth
from rules.results.result import Result
from rules.settings import Settings, StatedSettings

Part = Literal["truth", "fit", "curve"]
Analyses = Iterator[tuple[Part, Callable[[Budget], object]]]
"""Each part of an explanation that a model can fill in, with the work that gives it."""


@dataclass(frozen=True)
class Estimate:
    """Each candidate's probability, to within an `error`."""

    probability: Mapping[str, float]
    error: float


class Model:
    """A model with no parameters and no analyses. A subclass changes what differs."""

    assumption = "the rule's model of the voters holds"
    """It completes “If …, the probability that”."""
    parameters: tuple[str, ...] = ()
    """The fields of `Settings` that only this model reads."""
    leftover = ""
    """Where the probabilities add up to less than 1, what the rest is the probability of."""

    def covers(self, seats: int) -> bool:
        """Whether its probability is that of deserving one of so many seats."""
        return True

    def claim(self, seats: int) -> str:
        """It completes “the probability that Ash …”."""
        return "is truly the best choice" if seats == 1 else f"is truly among the best {seats:,}"

    def heading(self, seats: int) -> str:
        """It completes “Probability of being …”."""
        return "best" if seats == 1 else f"among the best {seats:,}"

    def stated(self, settings: StatedSettings, result: Result) -> str:
        """Its parameters as they were given or learned. It completes “counted with …”."""
        return ""

    def analyses(self, rule: str, tally: Tally, settings: Settings) -> Analyses:
        """What can be worked out after a count by the `rule` that has this model."""
        yield from ()

    def second_estimate(self, truth: Truth | None) -> Estimate | None:
        """The same probabilities again, where the analysis may know them more closely."""
        return None
