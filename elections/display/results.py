"""One contest's results, as the templates ask for them."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self
from urllib.parse import urlencode

from elections import visibility
from elections.counts import outcomes
from elections.display.evidence import Evidence
from elections.display.workings import Workings, workings
from elections.models import Count, Election
from rules.election.outcome import Recount
from rules.wording import headline, recounts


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
    def headline(self) -> headline.Headline | None:
        """Of the first count."""
        return headline.headline(self.outcome, self.counted.analysing) if self.outcome else None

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
