"""A message's text in HTML, under the organisation's logo. It loads nothing from anywhere."""

import re
from email import policy
from email.message import EmailMessage
from functools import lru_cache
from typing import NamedTuple

from django.template.loader import render_to_string
from django.utils.html import escape
from django.utils.safestring import SafeString

from elections.mail.letters import Html
from elections.models import Election, Picture

_WIDEST, _TALLEST = 240, 64
"""The pixels in which a logo is shown."""


class _Logo(NamedTuple):
    part: EmailMessage
    cid: str
    width: int
    height: int


def html(election: Election, text: str, address: str) -> Html | None:
    """None if there is no logo. Only the election's own `address` becomes a link."""
    if not election.logo_id:
        return None
    logo = _logo(election.logo_id)
    own_link = re.escape(escape(address)) + r"(#[\w-]+)?"
    linked = re.sub(own_link, r'<a href="\g<0>">\g<0></a>', escape(text.strip()))
    context = {"election": election, "logo": logo, "text": SafeString(linked)}
    return Html(render_to_string("mail/letterhead.html", context), logo.part)


@lru_cache(maxsize=8)
def _logo(digest: str) -> _Logo:
    """Read and encoded once for a whole mailing. A picture never changes."""
    picture, part = Picture.objects.get(pk=digest), EmailMessage(policy.SMTP)
    kind, cid = picture.content_type.removeprefix("image/"), f"logo.{digest[:16]}@credence"
    data, name = bytes(picture.data), f"logo.{kind}"
    part.set_content(data, "image", kind, cid=f"<{cid}>", disposition="inline", filename=name)
    scale = min(1, _WIDEST / picture.width, _TALLEST / picture.height)
    width, height = (max(1, round(scale * side)) for side in (picture.width, picture.height))
    return _Logo(part, cid, width, height)
