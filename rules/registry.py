"""The table of rules. Pages, the API and the command line offer whatever is listed here."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Literal

from rules.arrays import Floats
from rules.ballots.reweighting import Electorates
from rules.ballots.tally import Tally
from rules.budget import Budget
from rules.errors import InputError
from rules.methods import many_voters
from rules.methods.borda import PointsResult, borda
from rules.methods.fb1 import fb1
from rules.methods.fb2 import fb2
from rules.methods.g import DefeatsResult, g
from rules.methods.kemeny import KemenyResult, kemeny
from rules.methods.lotteries import bipartisan, maximal_lottery
from rules.methods.markov import TitleResult, markov
from rules.methods.schulze import PathsResult, schulze
from rules.methods.thurstone import thurstone
from rules.methods.top_cycle import CycleResult, top_cycle
from rules.models.condorcet import CondorcetModel
from rules.models.mallows import MallowsModel
from rules.models.model import Model
from rules.models.thurstone import ThurstoneModel
from rules.prose.language import gettext, gettext_noop
from rules.results.lottery import LotteryResult
from rules.results.probabilities import BayesResult
from rules.results.qualities import QualityResult
from rules.results.result import Result
from rules.settings import Settings, Unranked
from rules.stv import irv, stv
from rules.transfers.result import TransferResult


@dataclass(frozen=True)
class Rule:
    """A way to turn a tally into a result."""

    id: str
    name: str
    symbol: str
    summary: str
    trade_off: str
    """What it guarantees and what it gives up, for an organiser who must choose."""
    decide: Callable[[Tally, Settings, Budget], Result]
    result: type[Result]
    """What `decide` returns. It says how the figures are stored, shown and checked."""
    model: Model | None = None
    """What the probabilities mean, if the result has any. Otherwise `REFERENCE_RULE` lends its."""
    many_seats: bool = True
    """Whether it can fill more than one seat."""
    proportional: bool = False
    """Whether a minority gets its share of the seats. If not, a bare majority can take them all."""
    lottery: bool = False
    """Whether the draw among the `tied` is the rule itself, and not the breaking of a tie."""
    shortlist: bool = False
    """Whether it is meant to name several candidates, so that they are not called a tie."""
    with_lot: Callable[[Tally, Settings, Budget, Sequence[str]], TransferResult] | None = None
    """For a rule that meets ties within its count: that count, with the lots drawn."""
    with_many_voters: Callable[[Electorates, Settings], Floats] | None = None
    """A quick way to count a batch of huge electorates, in place of `decide` on each."""
    for_winners: Callable[[Tally, Settings, Budget], Result] | None = None
    """A quicker `decide`, for when nothing but the winners will be read."""
    compared: Literal["never", "always", "in-cycles", "for-several-seats"] = "never"
    """When an election's analysis also shows what this rule would say."""
    reads_raters: bool = False
    """Whether it matters to the result which ballots came from one judge."""

    @property
    def label(self) -> str:
        """The name in the reader's language, with the symbol after it."""
        return f"{gettext(self.name)} ({gettext(self.symbol)})"

    @property
    def reads_only_pairs(self) -> bool:
        """Whether it is known to need nothing but the pairwise counts."""
        return self.with_many_voters is not None and self.with_lot is None

    @property
    def is_quick_with_many_voters(self) -> bool:
        """Whether it never has to count the electorates of a batch one by one."""
        return self.reads_only_pairs and self.with_many_voters is not many_voters.by_majorities

    @property
    def orders_everyone(self) -> bool:
        """Whether more seats only reach further down one order, so that a cap can skip along it."""
        return self.many_seats and not self.proportional

    @property
    def gives_qualities(self) -> bool:
        """Whether its result has a quality for each candidate, and its own chance of a seat."""
        return issubclass(self.result, QualityResult)

    def is_judging(self, unranked: Unranked) -> bool:
        """Whether a ballot is taken as a judge's view of the few whom they were shown.

        Counts of first choices, or of the same ballots with someone struck, then mislead.
        """
        return self.gives_qualities and unranked == "ignored"

    def can_fill(self, seats: int) -> bool:
        return seats <= 1 or self.many_seats

    def reads(self, parameter: str) -> bool:
        """Whether a model's parameter, such as `phi`, can change its result."""
        return self.model is not None and parameter in self.model.parameters


RULES: Mapping[str, Rule] = {
    rule.id: rule
    for rule in (
        Rule(
            "kemeny",
            gettext_noop("Closest ranking"),
            "Kemeny",
            "Elects the top of the ranking that disagrees least with the ballots.",
            "Someone who beats every rival head to head always wins, but it gives no probability, "
            "and a count with many candidates can be slow.",
            kemeny,
            KemenyResult,
            with_many_voters=many_voters.by_any_best_order,
        ),
        Rule(
            "fb1",
            gettext_noop("Most likely best"),
            "f_B¹",
            "Treats ballots as noisy views of one true ranking, and elects its likeliest top.",
            "It has the best chance of finding the best candidate if voters are judging the same "
            "thing, but in a close race it can pass over a majority’s first choice.",
            fb1,
            BayesResult,
            MallowsModel(),
            with_many_voters=many_voters.by_most_best_orders,
            for_winners=partial(fb1, rough=True),
        ),
        Rule(
            "fb2",
            gettext_noop("Most likely unbeaten"),
            "f_B²",
            "Judges each pair separately, and elects the likeliest to truly beat all the others.",
            "It is quick for any number of candidates and allows for preferences that run in a "
            "circle, but it can pass over a majority’s first choice.",
            fb2,
            BayesResult,
            CondorcetModel(),
            with_many_voters=many_voters.by_defeats_then_draws,
        ),
        Rule(
            "thurstone",
            gettext_noop("Highest quality"),
            "Thurstone",
            "Gives each candidate a quality that voters see with some noise, and elects the "
            "likeliest to have the highest.",
            "It is fair to candidates whom few voters saw and says how far apart they are, but it "
            "assumes that voters judge the same thing, and can pass over a majority’s first "
            "choice.",
            thurstone,
            QualityResult,
            ThurstoneModel(),
            reads_raters=True,
        ),
        Rule(
            "g",
            gettext_noop("Smallest defeats"),
            "g",
            "Elects the candidate whose head-to-head defeats add up to the least.",
            "Someone who beats every rival head to head always wins and it is easy to check by "
            "hand, but it ignores how large the wins are, and similar candidates can change the "
            "result.",
            g,
            DefeatsResult,
            with_many_voters=many_voters.by_defeats,
        ),
        Rule(
            "borda",
            gettext_noop("Points by place"),
            "Borda",
            "Gives a candidate a point for each rival ranked below them, and elects the highest "
            "total.",
            "It rewards broad support and is easy to check by hand, but a majority’s first choice "
            "can lose, and adding similar candidates or ranking a rival last can sway it.",
            borda,
            PointsResult,
            with_many_voters=many_voters.by_points,
            compared="always",
        ),
        Rule(
            "schulze",
            gettext_noop("Strongest paths"),
            "Schulze",
            "Compares candidates through chains of head-to-head wins, and elects the strongest.",
            "Someone who beats every rival head to head always wins and similar candidates do not "
            "split the vote, but it is hard to follow by hand when majorities run in a circle.",
            schulze,
            PathsResult,
            with_many_voters=many_voters.by_majorities,
            compared="always",
        ),
        Rule(
            "irv",
            gettext_noop("Instant runoff"),
            "IRV",
            "Drops the last candidate and passes their votes on, until someone has a majority.",
            "A majority’s first choice always wins and a later choice never hurts an earlier one, "
            "but someone who beats every rival can be dropped early, and extra support can "
            "backfire.",
            irv,
            TransferResult,
            with_lot=irv,
            with_many_voters=many_voters.by_transfers,
            compared="always",
            many_seats=False,
        ),
        Rule(
            "stv",
            gettext_noop("Single transferable vote"),
            gettext_noop("Scottish STV"),
            "Elects those who reach a quota, passing on spare votes and those of the last "
            "candidate.",
            "Each large enough group of voters gets its share of the seats, but the order of "
            "exclusions can decide the last seat, and extra support can backfire.",
            stv,
            TransferResult,
            with_lot=stv,
            with_many_voters=many_voters.by_transfers,
            compared="for-several-seats",  # For one seat, it is instant runoff.
            proportional=True,
        ),
        Rule(
            "top-cycle",
            gettext_noop("Leading group"),
            gettext_noop("top cycle"),
            "Names the smallest group whose members all beat everyone outside it.",
            "It never picks someone from outside the leading group, but when nobody beats every "
            "rival it leaves the whole group tied.",
            top_cycle,
            CycleResult,
            with_many_voters=many_voters.by_majorities,
            shortlist=True,
            compared="in-cycles",
            many_seats=False,
        ),
        Rule(
            "bipartisan",
            gettext_noop("Lottery on wins"),
            gettext_noop("Bipartisan set"),
            "Draws the winner by odds that no candidate would beat more often than lose to.",
            "Someone who beats every rival head to head always wins, but otherwise chance "
            "decides, and a narrow win counts as much as a landslide.",
            bipartisan,
            LotteryResult,
            with_many_voters=many_voters.by_majorities,
            shortlist=True,
            compared="in-cycles",
            many_seats=False,
            lottery=True,
        ),
        Rule(
            "maximal-lottery",
            gettext_noop("Lottery on margins"),
            gettext_noop("maximal lottery"),
            "Draws the winner by odds that voters, on average, like at least as well as any "
            "candidate.",
            "Someone who beats every rival head to head always wins and similar candidates do not "
            "split the vote, but otherwise chance decides, and extra support can lower a "
            "candidate’s odds.",
            maximal_lottery,
            LotteryResult,
            with_many_voters=many_voters.by_majorities,
            shortlist=True,
            compared="in-cycles",
            many_seats=False,
            lottery=True,
        ),
        Rule(
            "markov",
            gettext_noop("Winner stays on"),
            "Markov",
            "Elects whoever would hold the title longest against a stream of random challengers.",
            "The winner always comes from the leading group and beating strong rivals counts for "
            "more, but a narrow win counts as much as a landslide.",
            markov,
            TitleResult,
            with_many_voters=many_voters.by_majorities,
            compared="in-cycles",
            many_seats=False,
        ),
    )
}
DEFAULT_RULES = ("kemeny", "fb1", "fb2", "g")
"""What is counted unless rules are named, and beside a new contest's official rule."""
REFERENCE_RULE = "fb1"
"""Its model says how sure a result is, where the rule has no model of its own."""


def rule_named(rule: str) -> Rule:
    """The row for an id that a user or a file gave."""
    if rule not in RULES:
        raise InputError(f"“{rule}” is not a rule. Choose from {', '.join(RULES)}.")
    return RULES[rule]


def model_for(rule: str, seats: int = 1) -> tuple[str, Model]:
    """The model that judges a rule's winners, and the id of the rule that has it."""
    own, lent = RULES[rule].model, RULES[REFERENCE_RULE].model
    if own and own.covers(seats):
        return rule, own
    assert lent
    return REFERENCE_RULE, lent
