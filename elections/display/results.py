"""One contest's results, as the templates ask for them."""

from functools import cached_property
from typing import Self
from urllib.parse import urlencode

from django.core.paginator import Paginator

from elections import visibility
from elections.counts import analysis, queueing, seats
from elections.display.bars import LEADERS, Probabilities, probability_rule
from elections.display.circle import Circle
from elections.display.headline import Headline, elected, headline
from elections.display.matrix import Matrix, window
from elections.display.noise import AcrossNoise
from elections.display.pair import Pair
from elections.display.recounts import Recount
from elections.display.true_places import PlaceRow, place_rows
from elections.display.verdicts import Verdict, main_verdicts, other_verdicts
from elections.display.workings import Workings, workings
from elections.models import BallotBox, Contest, Count, Election
from rules import RULES
from rules.counts.outcome import Document
from rules.exports.graph_layout import MAX_NODES, Graph, layout
from rules.wording.prose import ResultPart

MATRIX_PAGE = 25

_ANALYSES = {
    "stability": "stability",
    "truth": "the true places",
    "fit": "the model's fit",
    "curve": "the chart across φ",
    "other_reading": "the other reading of unranked",
    "withdrawals": "withdrawals",
}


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
        self.analysing = self.waiting

    @classmethod
    def each_in(cls, election: Election, reader: visibility.Reader) -> list[Self]:
        """An election's contests as this reader may see them."""
        shown = [cls(*pair) for pair in visibility.visible_counts(election, reader)]
        holders, recounts = seats.ledger(election).holders, list(seats.recounts(election))
        analyses = queueing.analyses(election)
        for each in shown:
            if analysis := analyses.get(each.contest.pk):
                each.analysing = each.waiting or analysis.unfinished
                each.document = (
                    each.document if each.waiting else analysis.document or each.document
                )
            each.holders = holders.get(each.contest.number)
            each.recounts = [Recount(c) for c in recounts if c.contest_id == each.contest.pk]
        return shown

    @property
    def changing(self) -> bool:
        """Whether the page should look again by itself."""
        return self.analysing or any(recount.count.unfinished for recount in self.recounts)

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
        box = BallotBox.objects.filter(contest=self.contest).only("repairs").first()
        return [remark.text for remark in box.remarks] if box else []

    @cached_property
    def headline(self) -> Headline | None:
        quorum = self.contest.election.ballots_needed
        return headline(self.document, quorum, self.analysing) if self.document else None

    @cached_property
    def has_evidence(self) -> bool:
        """Whether there is a comparison to show."""
        return bool(self.document) and analysis.is_wanted(self.document)

    @cached_property
    def winners(self) -> list[str]:
        """Those whom this count elects. Where no lot is drawn, all who tie."""
        result = self.document["results"].get(self.contest.settings.rule)
        seating = self.document["seating"]
        tied = result["winners"] if result and result["settled"] else []
        return list(seating["elected"] if seating else tied)

    @cached_property
    def order(self) -> list[str]:
        """All candidates, leaders first."""
        results = self.document["results"]
        result = results.get(self.contest.settings.rule) or next(iter(results.values()), None)
        return list(result["ranking"] if result else self.document["candidates"])

    @cached_property
    def warnings(self) -> list[ResultPart]:
        """What bears on the official result."""
        return [warning for warning in self.document["warnings"] if self._is_grave(warning)]

    @cached_property
    def remarks(self) -> list[ResultPart]:
        """What concerns only the other rules or the lower places."""
        return [warning for warning in self.document["warnings"] if not self._is_grave(warning)]

    def _is_grave(self, warning: ResultPart) -> bool:
        if warning["code"] == "tie" or (warning["code"] == "unsettled" and self.document["by_lot"]):
            return False  # The headline gives the official rule's.
        if warning["code"] == "rules-disagree" and RULES[self.contest.settings.rule].proportional:
            return bool(
                self.contest.settings.seats == 1
            )  # With several seats, it is meant to differ.
        return warning["code"] != "lower-cycle" and warning["rule"] in (
            None,
            self.contest.settings.rule,
        )

    @cached_property
    def model(self) -> Probabilities | None:
        rule = probability_rule(self.document)
        return Probabilities(self.document, rule, self.winners) if rule else None

    @property
    def explanation(self) -> ResultPart:
        """Empty until the analysis is done."""
        return self.document.get("explanation") or {}

    @property
    def cut_short(self) -> list[str]:
        return [_ANALYSES[part] for part in self.explanation["unfinished"]]

    @property
    def spoilers(self) -> list[ResultPart]:
        """The withdrawals of one loser that change the winners, or may."""
        winners = set(self.document["results"][self.contest.settings.rule]["winners"])
        return [case for case in self.explanation["withdrawals"] if set(case["winners"]) != winners]

    @cached_property
    def noise(self) -> AcrossNoise | None:
        curve = self.explanation.get("curve")
        return AcrossNoise(curve) if curve else None

    @cached_property
    def places(self) -> list[PlaceRow]:
        truth = self.explanation.get("truth")
        return place_rows(truth) if truth and len(self.order) > 2 else []

    @cached_property
    def circle(self) -> Circle | None:
        return Circle.of(self.document)

    @cached_property
    def deciding_pair(self) -> Pair | None:
        """The last whom this count elects, and the first whom it does not."""
        inside = [name for name in self.order if name in self.winners]
        outside = [name for name in self.order if name not in self.winners]
        return Pair(self.document, inside[-1], outside[0]) if inside and outside else None

    @cached_property
    def workings(self) -> Workings | None:
        """The official rule's, if it has any."""
        result = self.document["by_lot"] or self.document["results"].get(self.contest.settings.rule)
        return workings(result) if result else None

    @property
    def is_long(self) -> bool:
        """Whether only the leaders fit on the results page."""
        return len(self.order) > LEADERS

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
        return main_verdicts(self.document)

    @cached_property
    def comparisons(self) -> list[Verdict]:
        return other_verdicts(self.document)
