"""What organisers and candidates write in Markdown, as HTML that is safe to show."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import pairwise

from django.utils.html import Urlizer, escape, linebreaks
from django.utils.safestring import SafeString
from django.utils.text import Truncator
from markdown_it import MarkdownIt
from markdown_it.token import Token

EXCERPT_SOURCE = 1_000
"""An excerpt is taken from this many characters at the start."""

_EXCERPT_LENGTH = 200
_TOP_HEADING = 3
"""Above a text stand its page's title, and a contest's or a dialog's."""
_FULL_LINE = 50
_MOST_CELLS = 10_000
_MOST_ADDRESSES = 100_000
"""In characters. A long one that is referred to many times would make megabytes of a short text."""
_OUTWARD = {"target": "_blank", "rel": "noopener noreferrer nofollow"}
_SAFE_ADDRESS = re.compile(r"https?://|mailto:", re.IGNORECASE)
_FRONT_MATTER = re.compile(r"-{3,} *\n+(\w[\w -]{0,30}:.*\n(?:.*\n){0,30}?)-{3,} *(?:\n|$)")


class _Parser(MarkdownIt):
    def __init__(self, *without: str) -> None:
        super().__init__("js-default", {"breaks": True, "maxNesting": 20})
        # People indent plain text without meaning it as code.
        self.disable(["code", *without])

    def validateLink(self, url: str) -> bool:
        return bool(_SAFE_ADDRESS.match(url))


class _BareAddresses(Urlizer):
    simple_url_2_re = re.compile(r"www\.\w", re.IGNORECASE)  # Not “ASP.NET”.
    trailing_punctuation_chars = ".,:;!?”’»"
    url_template = (
        '<a href="{href}"' + "".join(f' {k}="{v}"' for k, v in _OUTWARD.items()) + ">{url}</a>"
    )


_PARSER, _WITHOUT_TABLES = _Parser(), _Parser("table")
_linked = _BareAddresses()


@lru_cache(maxsize=128)
def as_html(text: str) -> SafeString:
    """HTML in the text stays text, a picture becomes a link to it, and links open in a new tab."""
    facts, body = _parted(text)
    tokens = _parsed(f"{facts}\n\n{body}")
    parts = (part for token in tokens for part in token.children or ())
    if sum(len(str(value)) for part in parts for value in part.attrs.values()) > _MOST_ADDRESSES:
        return SafeString(linebreaks(text, autoescape=True))
    _demote_headings(tokens)
    _keep_numbers(tokens)
    for token in tokens:
        if style := token.attrs.pop("style", None):  # The content security policy forbids it.
            token.attrs["class"] = str(style).replace("text-align:", "to-")
        if token.children:
            _unwrap(token.content.split("\n"), token.children)
            token.children = list(_with_safe_links(token.children))
    html: str = _PARSER.renderer.render(tokens, _PARSER.options, {})
    html = html.replace("<table>", '<div class="scrolls" tabindex="0"><table>')
    return SafeString(html.replace("</table>", "</table></div>"))


@lru_cache(maxsize=1_000)
def excerpt(text: str) -> str:
    """The first words of its paragraphs, as plain text."""
    facts, body = _parted(text[:EXCERPT_SOURCE])
    tokens = _parsed(body if body.strip() else facts)
    prose = [now for before, now in pairwise(tokens) if before.type == "paragraph_open"]
    words = " ".join(map(_words, prose or tokens)).split()
    return Truncator(" ".join(words)).chars(_EXCERPT_LENGTH)


def _words(token: Token) -> str:
    parts = token.children or ()
    return "".join(" " if part.tag == "br" else part.content for part in parts)


def _parted(text: str) -> tuple[str, str]:
    """Any front matter, as plain lines such as “employer: Acme”, and the rest."""
    text = text.replace("\r\n", "\n")
    if not (found := _FRONT_MATTER.match(text)):
        return "", text
    lines = (line.strip().removeprefix("- ") for line in found[1].splitlines())
    return "\n".join(line for line in lines if line != "info:"), text[found.end() :]


def _parsed(text: str) -> list[Token]:
    # Short rows are filled up to the header's width, so a few characters can make many cells.
    widths = [line.count("|") for line in text.split("\n")]
    has_room = max(widths) * len(widths) <= _MOST_CELLS
    return (_PARSER if has_room else _WITHOUT_TABLES).parse(text)


def _demote_headings(tokens: Sequence[Token]) -> None:
    """Whichever levels the writer used, they start below the page's own and skip none."""
    above: list[str] = []
    for token in tokens:
        if token.type == "heading_open":
            above = [*(tag for tag in above if tag < token.tag), token.tag]
        if token.type in ("heading_open", "heading_close"):
            token.tag = f"h{min(6, _TOP_HEADING + len(above) - 1)}"


def _keep_numbers(tokens: Sequence[Token]) -> None:
    """Articles 4, 7 and 12 must not become 4, 5 and 6. Only a number that is repeated counts on."""
    last: dict[int, str] = {}
    for token in tokens:
        if token.type == "ordered_list_open":
            last.pop(token.level + 1, None)
        elif token.type == "list_item_open" and token.info:
            before, last[token.level] = last.get(token.level), token.info
            if before not in (None, token.info):
                token.attrs["value"] = int(token.info)


def _unwrap(lines: Sequence[str], parts: Sequence[Token]) -> None:
    """Line breaks are kept, unless an editor put them in mid-sentence to make the lines even."""
    are_full = all(len(line) >= _FULL_LINE for line in lines[:-1])
    if are_full and any(
        line.lstrip()[:1].islower() and "://" not in line[:8] for line in lines[1:]
    ):
        for part in parts:
            if part.type == "softbreak":
                part.type, part.content = "text", " "


def _with_safe_links(parts: Sequence[Token]) -> Iterator[Token]:
    in_link = False
    for part in parts:
        if part.type in ("link_open", "link_close"):
            in_link = part.type == "link_open"
        if part.type == "link_open":
            part.attrs |= _OUTWARD
        if part.type == "image":
            address = str(part.attrs["src"])
            label = _html(escape(_words(part) or address))
            link = Token("link_open", "a", 1, {"href": address, **_OUTWARD})
            yield from [label] if in_link else [link, label, Token("link_close", "a", -1)]
        elif part.type == "text" and not in_link:
            yield _html(_linked(part.content, autoescape=True))
        else:
            yield part


def _html(escaped: str) -> Token:
    return Token("html_inline", "", 0, content=escaped)
