"""One contest's results, as the templates ask for them."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Self
from urllib.parse import urlencode

from django.core.paginator import Paginator

from elections import seats, visibility
from elections.display.headline import Headline, elected, headline, probability_rule
from elections.display.matrix import Matrix, window
from elections.display.recounts import Recount
from elections.models import BallotBox, Contest, Count, Election
from rules import RULES, prose
from rules.election.deciding import has_preferences
from rules.majority_graph import MAX_NODES, Graph, layout
from rules.outcome import Document
from rules.prose import ResultPart
from rules.registry import DEFAULT_RULES, Rule

LEADERS = 15
MATRIX_PAGE = 25


@dataclass(frozen=True)
class Bar:
    """A candidate's probability and risk, as text and as percentages of a bar's length."""

    name: str
    wins: bool
    probability: str
    risk: str
    probability_length: str
    risk_length: str


@dataclass(frozen=True)
class Verdict:
    """One rule's answer. `winner` is empty while it is still being counted."""

    rule: Rule
    official: bool
    winner: str
    notes: str
    probability: str


class ContestResults:
    """A count of a contest. For a what-if, `official` is the count that it must not replace."""

    def __init__(
        self, contest: Contest, count: Count | None, official: "ContestResults | None" = None
    ) -> None:
        self.contest = contest
        self.count = count
        self.official = official
        self.document: Document = (count and count.document) or {}
        self.typed_phi = count.phi if count and official and count.phi != "auto" else ""
        self.phi_error = ""
        self.holders: list[str] | None = None
        """Who holds the seats now, once that is decided."""
        self.recounts: list[Recount] = []

    @classmethod
    def each_in(cls, election: Election, reader: visibility.Reader) -> list[Self]:
        """An election's contests as this reader may see them."""
        shown = [cls(*pair) for pair in visibility.visible_counts(election, reader)]
        holders, recounts = seats.ledger(election).holders, list(seats.recounts(election))
        for each in shown:
            each.holders = holders.get(each.contest.number)
            each.recounts = [Recount(c) for c in recounts if c.contest_id == each.contest.pk]
        return shown

    @property
    def changing(self) -> bool:
        """Whether the page should look again by itself."""
        return self.waiting or any(recount.count.unfinished for recount in self.recounts)

    @property
    def not_started(self) -> str:
        """What a count that does not exist yet is waiting for."""
        sealed = self.contest.election.state == Election.State.CLOSED
        return "Waiting for an earlier contest to be decided" if sealed else "Sealing the ballots"

    @property
    def elected(self) -> str:
        return elected(self.holders or [])

    @property
    def answer(self) -> str:
        """The one sentence to lead with."""
        return self.elected if self.recounts else self.headline.answer if self.headline else ""

    @property
    def excluded(self) -> list[str]:
        """Those who were passed over for winning an earlier contest."""
        return [name for name in self.document["struck"] if name not in self.contest.race.withdrawn]

    @property
    def waiting(self) -> bool:
        """Whether there is more to come."""
        return self.count is None or self.count.unfinished

    @property
    def query(self) -> str:
        """What keeps a link within this what-if."""
        return "?" + urlencode({"phi": self.count.phi}) if self.count and self.official else ""

    @cached_property
    def repairs(self) -> list[str]:
        """What reading an uploaded file had to mend."""
        boxes = BallotBox.objects.filter(contest=self.contest)
        return boxes.values_list("repairs", flat=True).first() or []

    @cached_property
    def headline(self) -> Headline | None:
        return (
            headline(self.document, self.contest.election.ballots_needed) if self.document else None
        )

    @cached_property
    def has_evidence(self) -> bool:
        """Whether there is a comparison to show."""
        counted = self.document and self.document["quorate"] and self.document["results"]
        return bool(counted) and has_preferences(self.document)

    @cached_property
    def winners(self) -> list[str]:
        """Those who have won or tied under the official rule."""
        result = self.document["results"].get(self.contest.rule)
        return result["winners"] if result and result["settled"] else []

    @cached_property
    def order(self) -> list[str]:
        """All candidates, leaders first."""
        results = self.document["results"]
        result = results.get(self.contest.rule) or next(iter(results.values()))
        return list(result["ranking"])

    @cached_property
    def warnings(self) -> list[ResultPart]:
        """What bears on the official result."""
        return [warning for warning in self.document["warnings"] if self._is_grave(warning)]

    @cached_property
    def remarks(self) -> list[ResultPart]:
        """What concerns only the other rules or the lower places."""
        return [warning for warning in self.document["warnings"] if not self._is_grave(warning)]

    def _is_grave(self, warning: ResultPart) -> bool:
        if warning["code"] == "tie":
            return bool(warning["candidates"] == self.winners)
        return warning["code"] != "lower-cycle" and warning["rule"] in (None, self.contest.rule)

    @cached_property
    def model(self) -> Rule | None:
        """The rule whose probabilities the bars show."""
        rule = probability_rule(self.document)
        return RULES[rule] if rule and self.document["results"][rule]["error"] < 1 else None

    @property
    def _posterior(self) -> ResultPart:
        result: ResultPart = self.document["results"][probability_rule(self.document)]
        return result

    @property
    def model_notes(self) -> str:
        return prose.method_notes(self._posterior, self.document["settings"])

    @property
    def leftover(self) -> str:
        """Under f_B², the probability that nobody beats everyone."""
        rest = 1 - math.fsum(self._posterior["probability"].values())
        return prose.percent(math.log(max(rest, 1e-300)), math.log(max(1 - rest, 1e-300)))

    @cached_property
    def all_bars(self) -> list[Bar]:
        result = self._posterior
        return [
            Bar(
                name,
                name in self.winners,
                prose.chance(result, name),
                prose.percent(
                    result["log_risk"][name], result["log_probability"][name], result["error"]
                ),
                f"{100 * result['probability'][name]:.1f}",
                f"{100 * result['risk'][name]:.1f}",
            )
            for name in result["ranking"]
        ]

    @property
    def bars(self) -> list[Bar]:
        return self.all_bars[:LEADERS]

    @property
    def is_long(self) -> bool:
        """Whether only the leaders fit on the results page."""
        return len(self.order) > LEADERS

    @property
    def tiny_risk(self) -> str:
        """The leader's risk, where a percentage hides how small it is."""
        result = self._posterior
        leader = result["ranking"][0]
        known = result["method"] == "exact" and result["risk"][leader] < 0.001
        return prose.risk(result, leader) if known else ""

    @cached_property
    def graph(self) -> Graph:
        names = self.order if len(self.order) <= MAX_NODES else self.order[: MAX_NODES - 1]
        at = [self.document["candidates"].index(name) for name in names]
        margins = [[self.document["margins"][a][b] for b in at] for a in at]
        return layout(names, margins, self.winners)

    @cached_property
    def matrix(self) -> Matrix:
        leaders = Paginator(self.order, LEADERS).page(1)
        return window(self.document, leaders, leaders)

    def matrix_page(self, rows: str | None, columns: str | None) -> Matrix:
        pages = Paginator(self.order, MATRIX_PAGE)
        return window(self.document, pages.get_page(rows), pages.get_page(columns))

    @cached_property
    def verdicts(self) -> list[Verdict]:
        """Every rule's answer, the official one first."""
        return [self._verdict(rule) for rule in dict.fromkeys([self.contest.rule, *DEFAULT_RULES])]

    def _verdict(self, rule: str) -> Verdict:
        official, result = rule == self.contest.rule, self.document["results"].get(rule)
        if result is None:
            return Verdict(RULES[rule], official, "", "", "")
        notes = prose.method_notes(result, self.document["settings"])
        known = "probability" in result and result["error"] < 1
        chance = prose.chance(result, result["winners"][0]) if known else ""
        return Verdict(
            RULES[rule], official, prose.verdict(result), notes, chance if result["settled"] else ""
        )
