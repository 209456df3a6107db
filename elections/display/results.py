"""One contest's results, as the templates ask for them."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self
from urllib.parse import urlencode

from django.utils.translation import gettext, ngettext

from elections import visibility
from elections.counts import outcomes
from elections.display.evidence import Evidence
from elections.display.motions import Bar, bars
from elections.display.side_by_side import SideBySide
from elections.display.standings import LEADERS, Standings, short_names
from elections.display.workings import Workings, qualities, workings
from elections.models import Count, Election
from rules import RULES
from rules.election.outcome import Recount
from rules.election.settings import ContestSettings
from rules.prose import labels
from rules.prose.numbers import rough, whole
from rules.wording import headline, motions, recounts, restrictions, sureness
from rules.wording.headline import Headline, Winners


@dataclass(frozen=True)
class ShownRecount:
    job: Count
    recount: Recount
    settings: ContestSettings

    @property
    def story(self) -> str:
        return recounts.story(self.recount, self.settings)

    @property
    def workings(self) -> Workings | None:
        count = self.recount.count
        return workings(count.decisive, count.selection) if count and count.decisive else None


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
        if sealed:
            return gettext("Waiting for an earlier contest to be decided")
        if self.contest.settings.is_judged:
            return gettext("Sealing the answers")
        return gettext("Sealing the ballots")

    @property
    def query(self) -> str:
        """What keeps a link within this what-if."""
        return "?" + urlencode({"phi": self.job.phi}) if self.job and self.official else ""

    @property
    def elected(self) -> str:
        """Who holds the seats now, or whether a motion is carried. Empty until that is decided."""
        return headline.decision(self.outcome) if self.outcome else ""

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
            heading = ngettext("%(number)s winner", "%(number)s winners", len(found.names))
            return replace(found, heading=heading % {"number": whole(len(found.names))})
        return found

    @property
    def sure_parts(self) -> tuple[str, str, str]:
        """The line on how sure the result is: before the winner's chance, that, and after it."""
        line = masked = self.headline.detail if self.headline else ""
        found = self.outcome.confidence if self.outcome else None
        for name in self._short_names.values() if found else ():
            masked = masked.replace(name, " " * len(name)) if "%" in name else masked
        if not found or (start := masked.find(found.percent)) < 0:
            return line, "", ""
        return line[:start], found.percent, line[start + len(found.percent) :]

    @cached_property
    def motion_bars(self) -> list[Bar]:
        """Empty unless this is a motion that has been counted."""
        motion = self.outcome.count.motion if self.outcome else None
        return bars(motion) if motion else []

    @property
    def motion_needed(self) -> str:
        """What `headline` says beyond the votes, which the bars show."""
        motion = self.outcome.count.motion if self.outcome else None
        said = self.headline.detail if self.headline else ""
        return said.removeprefix(motions.votes(motion)).strip() if motion else ""

    @cached_property
    def provisos(self) -> list[str]:
        """Whom the first count kept from a seat and why, and who won on few of its ballots."""
        if not self.outcome:
            return []
        reasons = restrictions.reasons(self.outcome.count, self.contest.settings)
        return reasons + restrictions.on_few_ballots(self.outcome)

    @property
    def all_right(self) -> str:
        """The chance of the very same winners."""
        found = self.outcome.confidence if self.outcome else None
        return rough(found.stability) if found else ""

    @property
    def reassurance(self) -> str:
        return sureness.reassurance(self.outcome) if self.outcome else ""

    @cached_property
    def standings(self) -> Standings | None:
        """None unless the official rule has put candidates in order."""
        result = self.outcome.count.decisive if self.outcome and self.evidence else None
        chosen = self.outcome.count.chosen if self.outcome else None
        if not (self.outcome and result and result.settled):
            return None
        if self.outcome.count.selection and not (chosen and chosen.settled):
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
    def changes(self) -> str:
        return headline.changes(self.outcome) if self.outcome else ""

    @property
    def parameters(self) -> str:
        """What the official rule's model assumed or learned, such as φ."""
        official = self.outcome.count.official if self.outcome else None
        if not (self.outcome and official and self.outcome.rule.model):
            return ""
        if self.outcome.qualities and not self.outcome.count.has_preferences:
            return ""  # There was nothing to learn from.
        return self.outcome.rule.model.stated(self.outcome.count.settings, official)

    @cached_property
    def recounts(self) -> list[ShownRecount]:
        held = self.outcome.recounts if self.outcome else ()
        pairs = zip(self.counted.recount_jobs, held, strict=False)
        return [ShownRecount(job, recount, self.contest.settings) for job, recount in pairs]

    @cached_property
    def evidence(self) -> Evidence | None:
        """None where no candidates were compared."""
        if not (self.outcome and self.outcome.count.has_evidence):
            return None
        return Evidence(self.outcome, self.contest.settings.beside)

    @cached_property
    def sheet_workings(self) -> Workings | None:
        """The official rule's figures, for paper."""
        if not (self.outcome and self.evidence):
            return None
        return qualities(self.outcome) or self.evidence.workings

    @cached_property
    def side_by_side(self) -> SideBySide | None:
        if not (self.outcome and self.evidence):
            return None
        listed = [row.name for row in self.standings.leaders] if self.standings else []
        return SideBySide(self.outcome, listed or self.evidence.order[:LEADERS], self._short_names)

    def _brief(self, sentence: str) -> str:
        """With long names cut short, and None of the above in the reader's language."""
        if not self.outcome:
            return sentence
        count, short = self.outcome.count, self._short_names
        shown = {name: restrictions.as_shown(count, label) for name, label in short.items()}
        return labels.relabelled(sentence, shown)

    @cached_property
    def _short_names(self) -> dict[str, str]:
        return short_names(self.outcome.count) if self.outcome else {}
