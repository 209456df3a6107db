"""The analyses in a result document, for the terminal."""

from collections.abc import Iterator

from rich import box
from rich.console import RenderableType, group
from rich.table import Table
from rich.text import Text

from rules import RULES, confidence
from rules.analyses.findings import Findings
from rules.counts.outcome import Document
from rules.wording import prose

_LEADERS = 8


@group()
def explained(document: Document) -> Iterator[RenderableType]:
    """What `--explain` adds to the report of the count."""
    part = document["explanation"]
    yield Text(f"How sure is {RULES[part['rule']].label}?", style="bold")
    yield _confidence(document)
    if part["truth"]:
        yield _places(part["truth"])
    for sentence in _sentences(part):
        yield Text(sentence)
    for warning in document["warnings"]:
        if warning["code"] in Findings.CODES:
            yield Text.assemble(("Warning: ", "yellow"), warning["message"])
    yield Text()


def _percent(share: float) -> str:
    """No estimate is shown as certain."""
    return "<1%" if share < 0.005 else ">99%" if share > 0.995 else f"{share:.0%}"


def _confidence(document: Document) -> Table:
    table = Table("Rule", "Probability", "Stability", "Confidence", box=box.SIMPLE_HEAD)
    for rule, result in document["results"].items():
        sure, steady = confidence(document, rule), result["stability"]
        table.add_row(
            RULES[rule].label,
            _percent(sure.probability) if sure and sure.probability is not None else "",
            "" if steady is None else _percent(steady),
            f"{sure.percent}. {sure.words}" if sure else "",
        )
    return table


def _places(truth: prose.ResultPart) -> Table:
    error = f", to ±{truth['error']:.0%}" if truth["error"] else ""
    table = Table(title=f"True place{error}", box=box.SIMPLE_HEAD, padding=(0, 0, 0, 1))
    table.add_column("Candidate", overflow="fold")
    leaders = truth["leaders"][:_LEADERS]
    for heading in (*range(1, len(leaders) + 1), "Mean"):
        table.add_column(str(heading), justify="right", no_wrap=True)
    for name, row in zip(leaders, truth["places"], strict=False):
        mean = f"{truth['expected_rank'][name]:.1f}"
        table.add_row(Text(name), *map(_percent, row[:_LEADERS]), mean)
    return table


def _sentences(part: prose.ResultPart) -> Iterator[str]:
    if truth := part["truth"]:
        yield f"Least expected rank: {prose.listed(truth['least_expected_rank'])}."
        yield f"Ranking closest to the truth, on average: {prose.listed(truth['ranking'])}."
    if curve := part["curve"]:
        low, high = map(prose.phi_value, curve["supported"])
        reigns = "; ".join(
            f"{prose.listed(s['winners'])} for φ from {prose.phi_value(s['low'])} to "
            f"{prose.phi_value(s['high'])}"
            for s in curve["stretches"]
        )
        yield f"{RULES[curve['rule']].symbol} elects {reigns or 'nobody clearly at any φ'}."
        yield f"The ballots support φ from {low} to {high}."
        if curve["least_regret"]:
            yield f"Least regret over φ: {prose.listed(curve['least_regret'])}."
    if fit := part["fit"]:
        yield f"Mallows' model {'fits' if fit['fits'] else 'does not fit'} these ballots."
    if part["unfinished"]:
        names = prose.listed([name.replace("_", " ") for name in part["unfinished"]])
        yield f"Cut short: {names}. A longer --time-limit may do it."
