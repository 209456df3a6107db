"""An outcome at a glance: a few lines at a prompt, or a small table in a notebook."""

from collections.abc import Mapping, Sequence
from html import escape

from rules.ballots.tally import Tally
from rules.counts.warnings import Warnings
from rules.prose.values import clipped
from rules.prose.words import counted, listed, one_line
from rules.registry import RULES
from rules.results.probabilities import ProbabilityResult
from rules.results.qualities import QualityResult, signed
from rules.results.result import Result
from rules.settings import Settings, StatedSettings

_CANDIDATES, _WARNINGS = 20, 5
_NAME_LETTERS, _VERDICT_LETTERS, _WARNING_LETTERS = 60, 160, 400
_NO_FORMULAS = "tex2jax_ignore mathjax_ignore"
"""Without these classes, Jupyter sets whatever stands between two dollar signs as a formula."""


def as_text(
    tally: Tally, settings: Settings, results: Mapping[str, Result], warnings: Warnings
) -> str:
    """A line for the ballots, one for each rule, and one with the warnings' codes."""
    width = max(map(len, results), default=0)
    lines = [f"Outcome of {_size(tally, settings)}"]
    lines += [f"  {rule:{width}}  {_verdict(result)}" for rule, result in results.items()]
    if codes := list(dict.fromkeys(warning.code for warning in warnings)):
        lines.append(f"Warnings: {listed(codes)}")
    return "\n".join(lines)


def as_html(
    tally: Tally, settings: Settings, results: Mapping[str, Result], warnings: Warnings
) -> str:
    """The leading candidates' places and figures under each rule, and the gravest warnings."""
    names, stated = _leaders(list(results.values())), StatedSettings.of(settings)
    headings = [RULES[rule].label if rule in RULES else rule for rule in results]
    columns = [
        [_verdict(result), *_cells(result, names), result.describe(stated)]
        for result in results.values()
    ]
    labels = ["Result", *(_short(name, _NAME_LETTERS) for name in names), "Notes"]
    body = "".join(
        f"<tr>{_tag('th', label)}{''.join(_tag('td', cell) for cell in cells)}</tr>"
        for label, *cells in zip(labels, *columns, strict=True)
    )
    notes = [_short(warning.message, _WARNING_LETTERS) for warning in warnings[:_WARNINGS]]
    if len(warnings) > _WARNINGS:
        notes.append(f"outcome.warnings has {len(warnings) - _WARNINGS:,} more.")
    if results and len(names) < len(tally.candidates):
        left = counted(len(tally.candidates) - len(names), "more candidate")
        notes.insert(0, f"outcome.rows() has {left}.")
    return (
        f'<div class="{_NO_FORMULAS}"><table>{_tag("caption", _size(tally, settings))}'
        f"<thead><tr>{''.join(_tag('th', heading) for heading in ['', *headings])}</tr></thead>"
        f"<tbody>{body}</tbody></table>{''.join(_tag('p', note) for note in notes)}</div>"
    )


def _size(tally: Tally, settings: Settings) -> str:
    seats = f", {counted(settings.seats, 'seat')}" if settings.seats > 1 else ""
    candidates = counted(len(tally.candidates), "candidate")
    return f"{counted(tally.ballots, 'ballot')}, {candidates}{seats}"


def _verdict(result: Result) -> str:
    verdict = _short(result.verdict, _VERDICT_LETTERS)
    if isinstance(result, ProbabilityResult) and result.settled and len(result.winners) == 1:
        return f"{verdict} (probability {result.chance(result.winners[0])})"
    return verdict


def _leaders(results: Sequence[Result]) -> list[str]:
    """Those whom any rule places highest, in the first rule's order."""
    by_place = zip(*(result.ranking for result in results), strict=True)
    best = list(dict.fromkeys(name for names in by_place for name in names))[:_CANDIDATES]
    return sorted(best, key=lambda name: results[0].ranking.index(name))


def _cells(result: Result, names: Sequence[str]) -> list[str]:
    """Each candidate's place, and the rule's main figure and a quality if it has them."""
    main = result.columns[:1]
    return [
        f"{'=' if name in result.tied else ''}{result.place_of(name)}"
        + "".join(f" ({column.heading} {column.cells[name]})" for column in main)
        + _quality(result, name)
        for name in names
    ]


def _quality(result: Result, name: str) -> str:
    if not isinstance(result, QualityResult):
        return ""
    return f", quality {signed(result.quality[name])} ({result.interval(name)})"


def _short(text: str, letters: int) -> str:
    return clipped(one_line(text), letters)


def _tag(name: str, text: str) -> str:
    return f"<{name}>{escape(text)}</{name}>"
