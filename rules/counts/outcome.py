"""What `count` returns."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

from rules.ballots.tally import Tally
from rules.counts import glance, principles
from rules.counts.report import FORMAT, Report, Results
from rules.counts.restrictions import Restrictions
from rules.counts.rows import Row, candidate_rows
from rules.counts.warnings import Warnings
from rules.documents import Document, plain
from rules.results.result import Result
from rules.settings import Settings, StatedSettings
from rules.version import __version__


@dataclass(frozen=True)
class Outcome:
    """A tally and each rule's result, by the rule's id.

    A contest may add `restrictions`, and then those who are `selected` under them.
    """

    tally: Tally
    settings: Settings
    results: Mapping[str, Result]
    restrictions: Restrictions | None = None
    selected: tuple[str, ...] = ()

    @cached_property
    def warnings(self) -> Warnings:
        """Where these results break a principle, the gravest first."""
        return principles.check(self.tally, self.results, self.settings.seats)

    def __repr__(self) -> str:
        return glance.as_text(self.tally, self.settings, self.results, self.warnings)

    def _repr_html_(self) -> str:
        """What Jupyter shows."""
        return glance.as_html(self.tally, self.settings, self.results, self.warnings)

    def rows(self) -> list[Row]:
        """A dictionary for each rule and candidate, all with the same keys, for a data frame."""
        return list(candidate_rows(self.results))

    def report(self, source: str = "") -> Report:
        """All of it but the ballots. `source` says where they are from."""
        return Report(
            format=FORMAT,
            version=__version__,
            source=source,
            settings=StatedSettings.of(self.settings),
            candidates=self.tally.candidates,
            ballots=self.tally.ballots,
            blanks=self.tally.blanks,
            firsts=self.tally.firsts.tolist(),
            wins=self.tally.wins.tolist(),
            margins=self.tally.margins.tolist(),
            results=Results(self.results),
            warnings=self.warnings,
        )

    def document(self, source: str = "") -> Document:
        """The report, ready for `json.dumps`."""
        return plain(self.report(source))
