"""Warnings from the analyses. They concern one rule, and a clear-cut election has none."""

from collections.abc import Iterator, Sequence
from dataclasses import astuple

from rules.analyses.stability import Stability
from rules.analyses.variations import OtherReading, Withdrawal
from rules.counts.outcome import Outcome
from rules.counts.warnings import PropertyWarning, margins_among
from rules.models.curve import Curve
from rules.models.fit import Fit
from rules.registry import RULES
from rules.wording.prose import counted, listed, phi_value

_CLEAR = 0.95
"""With this much stability, the result does not lean on the model."""
_READINGS = {"last": "tied for last", "ignored": "left out of every comparison"}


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
            evidence = (
                f"Voters fall into camps: they differ {fit.camps:.1f} times as much as noisy "
                "judges of one true order would."
            )
        else:
            tally = self._outcome.tally
            ((ahead, behind, margin),) = map(astuple, margins_among(tally, fit.pair))
            expected = round(tally.ballots * fit.expected)
            favoured = fit.pair[expected < 0]
            evidence = (
                f"The ballots are not like noisy views of one true order: {ahead} leads {behind} "
                f"by {counted(margin, 'vote')}, where that would put {favoured} ahead by about "
                f"{abs(expected):,}."
            )
        message = f"{evidence} So the model's probabilities may be too confident."
        yield self._warning("model-misfit", message, () if fit.has_camps else fit.pair)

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
            start, end = phi_value(rival.low), phi_value(rival.high)
            where = f"from {start} to {end}" if rival.high < 1 else f"above {start}"
            yield self._change(
                "depends-on-phi",
                f"The ballots support a noise φ from {phi_value(low)} to {phi_value(high)}. "
                f"With φ {where if rival.low else f'below {end}'}",
                rival.winners,
            )

    def of_reading(self, other: OtherReading) -> Iterator[PropertyWarning]:
        """Someone else wins if unranked is read the other way, unless this is a landslide."""
        landslide = self._steady and self._has_majority
        if other.settled and self._displaced(other.winners) and not landslide:
            condition = f"If unranked candidates were {_READINGS[other.unranked]}"
            yield self._change("depends-on-unranked", condition, other.winners)

    def of_withdrawals(self, tried: Sequence[Withdrawal]) -> Iterator[PropertyWarning]:
        """Someone else wins if one loser withdraws. The best-placed such loser is named."""
        for case in [case for case in tried if case.settled and self._displaced(case.winners)][:1]:
            condition = f"If {case.loser}, who lost, had not stood"
            yield self._change("spoiler", condition, case.winners, case.loser)

    @property
    def _has_majority(self) -> bool:
        tally = self._outcome.tally
        favourite = (tally.candidates[tally.firsts.argmax()],)
        return self._winners == favourite and 2 * int(tally.firsts.max()) > tally.ballots

    def _displaced(self, winners: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(name for name in self._winners if name not in winners)

    def _change(
        self, code: str, condition: str, winners: tuple[str, ...], *causes: str
    ) -> PropertyWarning:
        out = self._displaced(winners)
        new = tuple(name for name in winners if name not in self._winners)
        who = listed(new, "and" if len(new) == len(out) else "or")
        message = f"{condition}, {RULES[self._rule].label} would elect {who}, not {listed(out)}."
        return self._warning(code, message, (*causes, *out, *new))

    def _warning(self, code: str, message: str, names: tuple[str, ...]) -> PropertyWarning:
        margins = margins_among(self._outcome.tally, names)
        return PropertyWarning(code, self._rule, message, names, margins)
