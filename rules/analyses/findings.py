"""Warnings from the analyses. They concern one rule, and a clear-cut election has none."""

from collections.abc import Iterator, Sequence

from rules.analyses.stability import Stability
from rules.analyses.variations import OtherReading, Withdrawal
from rules.counts import warning_kinds as kinds
from rules.counts.outcome import Outcome
from rules.counts.warnings import PropertyWarning, margins_among
from rules.models.curve import Curve
from rules.models.fit import Fit

_CLEAR = 0.95
"""With this much stability, the result does not lean on the model."""


class Findings:
    """The warnings for one rule's result, which must be settled and not tied."""

    CODES = ("depends-on-unranked", "depends-on-phi", "spoiler", "model-misfit")

    def __init__(self, outcome: Outcome, rule: str, stability: Stability | None) -> None:
        self._outcome, self._rule = outcome, rule
        self._winners = outcome.results[rule].winners
        self._steady = stability.share >= _CLEAR if stability else self._has_majority

    def of_fit(self, fit: Fit) -> Iterator[PropertyWarning]:
        """The model does not fit, and the result is close enough for that to matter."""
        if fit.fits or self._steady:
            return
        if fit.has_camps:
            yield self._warning(kinds.Misfit(fit.camps, 0), ())
        else:
            expected = round(self._outcome.tally.ballots * fit.expected)
            yield self._warning(kinds.Misfit(None, expected), fit.pair)

    def of_curve(self, curve: Curve) -> Iterator[PropertyWarning]:
        """Someone else wins at a φ that the ballots support."""
        low, high = curve.supported
        rivals = [
            stretch
            for stretch in curve.stretches
            if stretch.low < high and stretch.high > low and self._displaced(stretch.winners)
        ]
        # With one stretch, a difference is due to the candidates left out, and not to φ.
        if curve.rule == self._rule and rivals and curve.stretches[1:]:
            rival = max(rivals, key=lambda other: min(other.high, high) - max(other.low, low))
            change = self._change(rival.winners)
            yield self._changed(kinds.DependsOnPhi(*change, curve.supported, rival.low, rival.high))

    def of_reading(self, other: OtherReading) -> Iterator[PropertyWarning]:
        """Someone else wins if unranked is read the other way, unless this is a landslide."""
        landslide = self._steady and self._has_majority
        if other.settled and self._displaced(other.winners) and not landslide:
            change = self._change(other.winners)
            yield self._changed(kinds.DependsOnUnranked(*change, other.unranked))

    def of_withdrawals(self, tried: Sequence[Withdrawal]) -> Iterator[PropertyWarning]:
        """Someone else wins if one loser withdraws. The best-placed such loser is named."""
        for case in [case for case in tried if case.settled and self._displaced(case.winners)][:1]:
            yield self._changed(kinds.Spoiler(*self._change(case.winners)), case.loser)

    @property
    def _has_majority(self) -> bool:
        tally = self._outcome.tally
        favourite = (tally.candidates[tally.firsts.argmax()],)
        return self._winners == favourite and 2 * int(tally.firsts.max()) > tally.ballots

    def _displaced(self, winners: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(name for name in self._winners if name not in winners)

    def _change(self, winners: tuple[str, ...]) -> tuple[tuple[str, ...], tuple[str, ...]]:
        """Who would lose a seat, and who would gain one."""
        gaining = tuple(name for name in winners if name not in self._winners)
        return self._displaced(winners), gaining

    def _changed(self, change: kinds.Change, *causes: str) -> PropertyWarning:
        return self._warning(change, (*causes, *change.losing, *change.gaining))

    def _warning(self, arguments: kinds.Arguments, names: tuple[str, ...]) -> PropertyWarning:
        margins = margins_among(self._outcome.tally, names)
        return PropertyWarning.of(arguments, self._rule, names, margins)
