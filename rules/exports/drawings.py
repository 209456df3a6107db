"""A result's figures as SVG files that need no style sheet and no script."""

import textwrap
from collections.abc import Callable, Iterable, Iterator
from dataclasses import astuple
from html import escape

from rules.election.outcome import ContestOutcome
from rules.errors import InputError
from rules.exports import graph_layout
from rules.exports.intervals import marks_of
from rules.prose import labels, words
from rules.results.qualities import INTERVAL, signed
from rules.wording import headline

_INK, _MUTED, _EDGE, _LINE = "#191a2b", "#5c5e75", "#85869b", "#e2e2eb"
_ACCENT, _WASH, _TRACK = "#4a45d1", "#eeedfd", "#eeeef4"
_MARGIN = 16
_SUBSCRIPT = r'f<tspan dy="3" font-size="75%">B</tspan><tspan dy="-3">\1</tspan>'
_BARS, _BAR_ROW, _BAR_WIDTH = 20, 38, 520


def why_no_graph(outcome: ContestOutcome) -> str:
    """Empty if there is one."""
    compared = outcome.count.results and len(outcome.count.candidates) > 1
    return "" if compared else "No candidates were compared, so there is no graph."


def why_no_chances(outcome: ContestOutcome) -> str:
    """Empty if there are some."""
    return "" if outcome.confidence else "The chances have not been worked out for this count."


def why_no_probabilities(outcome: ContestOutcome) -> str:
    """Empty if there are some."""
    lacking = outcome.probabilities is None
    return "No rule in this count gives probabilities, so there are no bars." if lacking else ""


def why_no_qualities(outcome: ContestOutcome) -> str:
    """Empty if there are some."""
    return "" if outcome.qualities else "This count gives no qualities."


def graph(outcome: ContestOutcome) -> str:
    """The weighted majority graph of the leaders."""
    everyone = len(outcome.count.candidates)
    if refusal := why_no_graph(outcome):
        raise InputError(refusal)
    drawn = graph_layout.of_leaders(outcome)
    caption = "An arrow runs from the winner of a pair to the loser, with the margin."
    if drawn.has_gaps:
        caption += " A pair with no line was not compared."
    if len(drawn.nodes) < everyone:
        caption += f" These are the first {len(drawn.nodes)} of {everyone:,}."
    return _file(outcome, "Head to head", caption, drawn.width, drawn.height, _graph(drawn))


def _graph(drawn: graph_layout.Graph) -> Iterator[str]:
    for edge in drawn.edges:
        dashes = "" if edge.head else ' stroke-dasharray="4 4"'
        yield (
            f'<g><title>{_escaped(edge.title)}</title><polyline points="{edge.line}" '
            f'stroke="{_EDGE}" stroke-width="{edge.weight}"{dashes}/>'
            f'<polygon points="{edge.head}" fill="{_EDGE}"/></g>'
        )
    for edge in drawn.edges:
        yield _box(edge.label_x, edge.label_y, edge.label_width, 18, "#fff", _LINE, 1)
        yield _text(edge.label, edge.label_x, edge.label_y + 4, 12, "middle")
    for node in drawn.nodes:
        look = (_WASH, _ACCENT, 3.5) if node.wins else ("#fff", _EDGE, 1.5)
        yield _box(node.x, node.y, 112, 44, *look)
        yield from (_text(line, node.x, y, 13, "middle") for line, y in node.lines)


def chances(outcome: ContestOutcome) -> str:
    """The leaders' chances, which are the bars on the page."""
    found = outcome.confidence
    if found is None:
        raise InputError(why_no_chances(outcome))
    rows = {name: (found.chances[name], found.percent_of(name)) for name in outcome.count.order}
    caption = f"If many more voters like these were asked, under {outcome.rule.label}."
    if outcome.qualities:
        caption = f"If the model of {outcome.rule.label} holds."
    return _bars(outcome, "Chance of winning", caption, rows)


def probabilities(outcome: ContestOutcome) -> str:
    """The leaders' probabilities under the model that judges the official rule."""
    shown, settings = outcome.probabilities, outcome.count.settings
    if shown is None:
        raise InputError(why_no_probabilities(outcome))
    result = shown.result
    rows = {name: (result.probability[name], result.chance(name)) for name in result.ranking}
    caption = ": ".join(filter(None, [shown.rule.label, result.describe(settings)])) + "."
    heading = f"Probability of being {shown.model.heading(settings.seats)}"
    return _bars(outcome, heading, caption, rows)


def qualities(outcome: ContestOutcome) -> str:
    """The leaders' qualities, each with its interval."""
    result = outcome.qualities
    if result is None:
        raise InputError(why_no_qualities(outcome))
    order = outcome.by_quality
    marks = marks_of(result, _leaders(outcome, order))

    def interval(name: str, y: int) -> list[str]:
        mark = marks[name]
        at, low, high, zero = (round(float(x) * _BAR_WIDTH / 100, 1) for x in astuple(mark))
        return [
            f'<path d="M{low} {y + 5}H{high}" stroke="{_ACCENT}" stroke-width="6" opacity=".35"/>',
            f'<path d="M{zero} {y - 1}v12" stroke="{_EDGE}"/>',
            f'<circle cx="{at}" cy="{y + 5}" r="4.5" fill="{_ACCENT}"/>',
        ]

    texts = {name: f"{signed(result.quality[name])} ({result.interval(name)})" for name in order}
    caption = f"Each band is a {INTERVAL:.0%} interval. The upright line is the average."
    return _rows(outcome, "Quality", caption, texts, interval, letters=38)


def _bars(
    outcome: ContestOutcome, heading: str, caption: str, rows: dict[str, tuple[float, str]]
) -> str:
    """`rows` has each candidate's share of 1, and the same as text."""

    def bar(name: str, y: int) -> list[str]:
        return [
            f'<rect y="{y}" width="{_BAR_WIDTH}" height="9" fill="{_TRACK}"/>',
            f'<rect y="{y}" width="{_BAR_WIDTH * rows[name][0]:.1f}" height="9" fill="{_ACCENT}"/>',
        ]

    return _rows(outcome, heading, caption, {name: row[1] for name, row in rows.items()}, bar)


def _rows(
    outcome: ContestOutcome,
    heading: str,
    caption: str,
    rows: dict[str, str],
    drawn: Callable[[str, int], list[str]],
    letters: int = 51,
) -> str:
    """The leaders, each with a figure as text, and under it what is `drawn` at that height."""
    names, shapes = _leaders(outcome, rows), []
    for row, (name, label) in enumerate(labels.short(names, letters).items()):
        y = row * _BAR_ROW + 14
        shapes += [
            _text(f"{label} ★" if name in outcome.starred else label, 0, y, 14),
            _text(rows[name], _BAR_WIDTH, y, 14, "end"),
            *drawn(name, y + 6),
        ]
    if len(names) < len(rows):
        caption += f" These are the first {len(names)} of {len(rows):,}."
    return _file(outcome, heading, caption, _BAR_WIDTH, len(names) * _BAR_ROW, shapes)


def _leaders(outcome: ContestOutcome, order: Iterable[str]) -> list[str]:
    return [name for at, name in enumerate(order) if at < _BARS or name in (outcome.elected or ())]


def _context(outcome: ContestOutcome, contest: str) -> Iterator[str]:
    """What someone who sees only this figure must know."""
    count = outcome.count
    if count.purpose == "what-if":
        yield "A what-if, and not the official result."
    yield f"{contest}, {words.counted(count.ballots, outcome.ballot_noun)}."
    if not count.quorate:
        yield "The quorum was missed, so nobody is elected."
    elif outcome.elected is not None:
        yield headline.decision(outcome)
    if outcome.recounts:
        yield "These figures are from the first count, before any recount."


def _file(
    outcome: ContestOutcome,
    heading: str,
    caption: str,
    width: int,
    height: int,
    shapes: Iterable[str],
) -> str:
    contest = words.one_line(outcome.count.title or outcome.count.source)
    lines = textwrap.wrap(" ".join([*_context(outcome, contest), caption]), width // 7)
    left, top = -_MARGIN, -_MARGIN - 36
    wide, high = width + 2 * _MARGIN, height + 36 + 16 * len(lines) + 8 + 2 * _MARGIN
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{wide}" height="{high}" role="img" '
            f'viewBox="{left} {top} {wide} {high}" font-family="sans-serif">',
            f"<title>{_escaped(f'{heading}: {contest}')}</title>",
            f'<rect x="{left}" y="{top}" width="{wide}" height="{high}" fill="#fff"/>',
            _text(heading, 0, -20, 18),
            *shapes,
            *(
                _text(text, 0, height + 20 + 16 * n, 12, fill=_MUTED)
                for n, text in enumerate(lines)
            ),
            "</svg>\n",
        ]
    )


def _text(text: str, x: int, y: int, size: int, anchor: str = "start", fill: str = _INK) -> str:
    look = f'font-size="{size}" text-anchor="{anchor}" fill="{fill}"'
    typeset = words.subscripted(_escaped(text), _SUBSCRIPT)
    return f'<text x="{x}" y="{y}" {look}>{typeset}</text>'


def _escaped(text: str) -> str:
    """XML has no way to write some characters at all."""
    return escape("".join(c for c in text if c >= " " and c not in "\ufffe\uffff"))


def _box(x: int, y: int, width: int, height: int, fill: str, stroke: str, weight: float) -> str:
    place = f'x="{x - width / 2}" y="{y - height / 2}" width="{width}" height="{height}"'
    return f'<rect {place} rx="9" fill="{fill}" stroke="{stroke}" stroke-width="{weight}"/>'
