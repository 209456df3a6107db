"""One contest's results, as the templates ask for them."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self
from urllib.parse import urlencode

from elections import visibility
from elections.counts import outcomes
from elections.display.evidence import Evidence
from elections.display.side_by_side import SideBySide
from elections.display.standings import LEADERS, Standings, short_names
from elections.display.workings import Workings, workings
from elections.models import Count, Election
from rules import RULES
from rules.election.outcome import Recount
from rules.prose import labels, words
from rules.wording import headline, recounts, sureness
from rules.wording.headline import Headline, Winners


@dataclass(frozen=True)
class ShownRecount:
    job: Count
    recount: Recount

    @property
    def story(self) -> str:
        return recounts.story(self.recount)

    @property
    def workings(self) -> Workings | None:
        count = self.recount.count
        return workings(count.decisive) if count and count.decisive else None


@dataclass(frozen=True)
class Caution:
    """A warning in one line, and in full."""

    code: str
    line: str
    evidence: str


class ContestResults:
    """A view of a contest's outcome. A what-if also has the `official` one, which stands."""

    def __init__(self, counted: outcomes.Counted, official: "ContestResults | None" = None) -> None:
        self.counted, self.official = counted, official
        self.contest, self.job, self.outcome = counted.contest, counted.job, counted.outcome
        self.typed_phi = self.job.phi if self.job and official and self.job.phi != "auto" else ""
        self.phi_error = ""

    @classmethod
    def each_in(cls, election: Election, reader: visibility.Reader) -> list[Self]:
        """An election's contests as this reader may see them."""
        return list(map(cls, outcomes.load(election, reader)))

    @property
    def changing(self) -> bool:
        """Whether the page should look again by itself."""
        return self.counted.analysing or any(job.unfinished for job in self.counted.recount_jobs)

    @property
    def not_started(self) -> str:
        """What a count that does not exist yet is waiting for."""
        sealed = self.contest.election.state == Election.State.CLOSED
        return "Waiting for an earlier contest to be decided" if sealed else "Sealing the ballots"

    @property
    def query(self) -> str:
        """What keeps a link within this what-if."""
        return "?" + urlencode({"phi": self.job.phi}) if self.job and self.official else ""

    @property
    def elected(self) -> str:
        """Who holds the seats now. Empty until that is decided."""
        holders = self.outcome.elected if self.outcome else None
        return "" if holders is None else headline.elected(holders)

    @property
    def answer(self) -> str:
        return headline.answer(self.outcome) if self.outcome else ""

    @cached_property
    def headline(self) -> Headline | None:
        """Of the first count."""
        found = headline.headline(self.outcome, self.counted.weighing) if self.outcome else None
        return found and replace(
            found, detail=self._brief(found.detail), lot=self._brief(found.lot)
        )

    @property
    def lead(self) -> str:
        """The sentence that heads the page, unless `winners` has a list."""
        return self.elected if self.recounts else self.headline.answer if self.headline else ""

    @cached_property
    def winners(self) -> Winners | None:
        """The answer as a list, where several take seats. Nobody is elected by a poll."""
        found = headline.winners(self.outcome) if self.outcome else None
        if found and self.contest.election.is_poll and self.outcome and self.outcome.elected:
            return replace(found, heading=words.counted(len(found.names), "winner"))
        return found

    @property
    def reassurance(self) -> str:
        return sureness.reassurance(self.outcome) if self.outcome else ""

    @cached_property
    def standings(self) -> Standings | None:
        """None unless the official rule has put candidates in order."""
        result = self.outcome.count.decisive if self.outcome and self.evidence else None
        if not (self.outcome and result and result.settled):
            return None
        return Standings(self.outcome, result, self._short_names)

    @cached_property
    def cautions(self) -> list[Caution]:
        """The warnings that bear on who is elected."""
        found = self.outcome.cautions if self.outcome else ()
        return [
            Caution(each.code, self._brief(each.line), self._brief(each.brief_message))
            for each in found
        ]

    @cached_property
    def remarks(self) -> list[str]:
        """The other warnings."""
        found = self.outcome.remarks if self.outcome else ()
        return [self._brief(each.brief_message) for each in found]

    @property
    def changes_only_models(self) -> bool:
        """Whether this is a what-if that cannot change who wins, since the rule has no φ."""
        return bool(self.official) and not RULES[self.contest.settings.rule].reads("phi")

    @property
    def struck(self) -> str:
        return headline.struck(self.outcome) if self.outcome else ""

    @property
    def parameters(self) -> str:
        """What the official rule's model assumed or learned, such as φ."""
        model = self.outcome.rule.model if self.outcome else None
        if not (model and self.outcome and self.outcome.count.official):
            return ""
        return model.stated(self.outcome.count.settings, self.outcome.count.official)

    @cached_property
    def recounts(self) -> list[ShownRecount]:
        held = self.outcome.recounts if self.outcome else ()
        return list(map(ShownRecount, self.counted.recount_jobs, held))

    @cached_property
    def evidence(self) -> Evidence | None:
        """None where no candidates were compared."""
        if not (self.outcome and self.outcome.count.has_evidence):
            return None
        return Evidence(self.outcome, self.contest.settings.beside)

    @cached_property
    def side_by_side(self) -> SideBySide | None:
        if not (self.outcome and self.evidence):
            return None
        listed = [row.name for row in self.standings.leaders] if self.standings else []
        return SideBySide(self.outcome, listed or self.evidence.order[:LEADERS], self._short_names)

    def _brief(self, sentence: str) -> str:
        return labels.relabelled(sentence, self._short_names)

    @cached_property
    def _short_names(self) -> dict[str, str]:
        return short_names(self.outcome.count) if self.outcome else {}
