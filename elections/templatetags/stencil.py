"""A loop for lists of thousands, some twenty times quicker than `{% for %}`.

    {% stencil row in rows %}<li>{{ row.name }}{% if row.is_new %}*{% endif %}</li>{% endstencil %}

Each row is a named tuple of texts and flags. The body is rendered once a page for each combination
of empty and filled fields, with gaps that each row's texts are then put in. So the body may only
print a field or test whether it is filled, and all else that it uses must be the same for the page.
"""

import html
import re
from typing import Any, NamedTuple

from django import template
from django.template.base import FilterExpression, Parser, Token
from django.utils.safestring import SafeString

register = template.Library()

_GAP = re.compile(r"\0(\d+)\0")
_INDENTATION = re.compile(r"\n\s+")


class _Pattern(NamedTuple):
    text: str
    """For `str.format`."""
    printed: list[int]
    """The positions in a row of the fields that it takes."""


class _Stencil(template.Node):
    def __init__(self, name: str, rows: FilterExpression, body: template.NodeList) -> None:
        self.name, self.rows, self.nodelist = name, rows, body

    def render(self, context: template.Context) -> SafeString:
        # The first of these dictionaries lasts for the page, however often this part is included.
        kept: Any = context.render_context.dicts[0]
        patterns, pieces = kept.setdefault(self, {}), []
        for row in self.rows.resolve(context):
            filled = tuple(map(bool, row))
            if filled not in patterns:
                patterns[filled] = self._pattern(context, row)
            text, printed = patterns[filled]
            values = map(row.__getitem__, printed)
            pieces.append(
                text.format(*[v if type(v) is SafeString else html.escape(v) for v in values])
            )
        return SafeString("".join(pieces))

    def _pattern(self, context: template.Context, row: Any) -> _Pattern:
        gaps = row._make(f"\0{at}\0" if value else "" for at, value in enumerate(row))
        with context.push({self.name: gaps}):
            text = _INDENTATION.sub("\n", self.nodelist.render(context))
        printed = sorted(set(map(int, _GAP.findall(text))))
        text = text.replace("{", "{{").replace("}", "}}")
        return _Pattern(_GAP.sub(lambda gap: f"{{{printed.index(int(gap[1]))}}}", text), printed)


@register.tag
def stencil(parser: Parser, token: Token) -> _Stencil:
    _, name, _, rows = token.split_contents()
    body = parser.parse(["endstencil"])
    parser.delete_first_token()
    return _Stencil(name, parser.compile_filter(rows), body)
