"""What organisers and candidates write in Markdown, as HTML that is safe to show."""

from django.utils.safestring import SafeString
from markdown_it import MarkdownIt

_MARKDOWN = MarkdownIt("js-default", {"breaks": True}).disable("image")


def as_html(text: str) -> SafeString:
    """Any HTML in the text stays text."""
    return SafeString(_MARKDOWN.render(text))
