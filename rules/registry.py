"""The table of rules. Pages, the API and the command line offer whatever is listed here."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from rules.budget import Budget
from rules.fb1 import fb1
from rules.fb2 import fb2
from rules.g import g
from rules.kemeny import kemeny
from rules.results import Result
from rules.settings import Settings
from rules.tally import Tally


@dataclass(frozen=True)
class Rule:
    """A way to turn a tally into a result."""

    id: str
    name: str
    symbol: str
    summary: str
    decide: Callable[[Tally, Settings, Budget], Result]
    many_seats: bool = True
    """Whether it can fill more than one seat."""
    proportional: bool = False
    """Whether a minority gets its share of the seats. If not, a bare majority can take them all."""

    @property
    def label(self) -> str:
        """The name in words, with the symbol after it."""
        return f"{self.name} ({self.symbol})"


RULES: Mapping[str, Rule] = {
    rule.id: rule
    for rule in (
        Rule(
            "kemeny",
            "Closest ranking",
            "Kemeny",
            "Elects the top of the ranking that disagrees least with the ballots.",
            kemeny,
        ),
        Rule(
            "fb1",
            "Most likely best",
            "f_B¹",
            "Treats ballots as noisy views of one true ranking, and elects its likeliest top.",
            fb1,
        ),
        Rule(
            "fb2",
            "Most likely unbeaten",
            "f_B²",
            "Judges each pair separately, and elects the likeliest to truly beat all the others.",
            fb2,
        ),
        Rule(
            "g",
            "Smallest defeats",
            "g",
            "Elects the candidate whose head-to-head defeats add up to the least.",
            g,
        ),
    )
}
DEFAULT_RULES = ("kemeny", "fb1", "fb2", "g")
