"""A result's figures as SVG files that need no style sheet and no script."""

import textwrap
from collections.abc import Iterable, Iterator
from html import escape

from rules.counts.outcome import Document
from rules.errors import InputError
from rules.exports import graph_layout
from rules.registry import RULES
from rules.wording import prose

_INK, _MUTED, _EDGE, _LINE = "#1b2322", "#56615f", "#7b8684", "#d8dcd7"
_ACCENT, _WASH, _TRACK = "#0f6b62", "#e3f2ef", "#f1f2ee"
_MARGIN = 16
_BARS, _BAR_ROW, _BAR_WIDTH = 20, 38, 520


def graph(document: Document) -> str:
    """The weighted majority graph of the leaders."""
    results, candidates = document["results"], document["candidates"]
    if not results or len(candidates) < 2:
        raise InputError("No candidates were compared, so there is no graph.")
    result = results.get(document.get("rule", "fb1")) or next(iter(results.values()))
    names = result["ranking"][: graph_layout.MAX_NODES]
    at = [candidates.index(name) for name in names]
    margins = [[document["margins"][a][b] for b in at] for a in at]
    drawn = graph_layout.layout(names, margins, _marked(document, result))
    some = f" These are the first {len(names)} of {len(candidates):,}." * (
        len(at) < len(candidates)
    )
    caption = f"An arrow runs from the winner of a pair to the loser, with the margin.{some}"
    return _file(document, "Head to head", caption, drawn.width, drawn.height, _graph(drawn))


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


def bars(document: Document) -> str:
    """The leaders' probabilities, under the official rule if it has any."""
    results = document["results"]
    able = [r for r in results if "probability" in results[r] and results[r]["error"] < 1]
    if not able:
        raise InputError("No rule in this count gives probabilities, so there are no bars.")
    rule = min(able, key=lambda rule: (rule != document.get("rule"), rule != "fb1"))
    result, seats = results[rule], document["settings"]["seats"]
    names = result["ranking"][:_BARS]
    shapes = []
    for row, name in enumerate(names):
        y, length = row * _BAR_ROW + 14, _BAR_WIDTH * result["probability"][name]
        star = " ★" * (name in _marked(document, result))
        shapes += [
            _text(name[:50] + "…" * (len(name) > 50) + star, 0, y, 14),
            _text(prose.chance(result, name), _BAR_WIDTH, y, 14, "end"),
            f'<rect y="{y + 6}" width="{_BAR_WIDTH}" height="9" fill="{_TRACK}"/>',
            f'<rect y="{y + 6}" width="{length:.1f}" height="9" fill="{_ACCENT}"/>',
        ]
    what = "unbeaten" if rule == "fb2" else "best" if seats == 1 else f"among the best {seats:,}"
    caption = f"{RULES[rule].label}: {prose.method_notes(result, document['settings'])}."
    if len(names) < len(result["ranking"]):
        caption += f" These are the first {len(names)} of {len(result['ranking']):,}."
    height = len(names) * _BAR_ROW
    return _file(document, f"Probability of being {what}", caption, _BAR_WIDTH, height, shapes)


def _marked(document: Document, result: prose.ResultPart) -> list[str]:
    """Those who hold an election's seats, or else the rule's winners."""
    if document.get("elected") is not None or not document.get("quorate", True):
        return list(document.get("elected") or [])
    return list(result["winners"]) if result["settled"] else []


def _file(
    document: Document, heading: str, caption: str, width: int, height: int, shapes: Iterable[str]
) -> str:
    contest = prose.one_line(document.get("title") or document["source"])
    what_if = "A what-if, and not the official result. " * (document.get("purpose") == "what-if")
    ballots = prose.counted(document["ballots"], "ballot")
    missed = "The quorum was missed, so nobody is elected. " * (not document.get("quorate", True))
    lines = textwrap.wrap(f"{what_if}{contest}, {ballots}. {missed}{caption}", width // 7)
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
    return f'<text x="{x}" y="{y}" {look}>{_escaped(text)}</text>'


def _escaped(text: str) -> str:
    """XML has no way to write some characters at all."""
    return escape("".join(c for c in text if c >= " " and c not in "\ufffe\uffff"))


def _box(x: int, y: int, width: int, height: int, fill: str, stroke: str, weight: float) -> str:
    place = f'x="{x - width / 2}" y="{y - height / 2}" width="{width}" height="{height}"'
    return f'<rect {place} rx="9" fill="{fill}" stroke="{stroke}" stroke-width="{weight}"/>'
