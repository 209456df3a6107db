"""Names that anyone may type, made fit for a ballot."""

import re
import unicodedata

from django.utils.translation import gettext

from elections.errors import Refused
from rules.ballots.names import as_seen
from rules.prose.numbers import whole
from rules.prose.words import one_line

MAX_LENGTH = 100

_BLANKS = re.compile("[\u115f\u1160\u2800\u3164\uffa0]")
"""Letters and signs that are drawn as a space."""
_TURNS = re.compile("[\u202a-\u202e\u2066-\u2069]")
"""These change the direction of writing, and could garble the sentence that a name stands in."""


def tidy(typed: str, field: str = "name") -> str:
    """A name on one line, or nothing if none of it can be seen."""
    if len(typed.strip()) > MAX_LENGTH:
        too_long = gettext("A name can have at most %(most)s characters.")
        raise Refused(too_long % {"most": whole(MAX_LENGTH)}, field)
    name = one_line(_BLANKS.sub(" ", _TURNS.sub("", typed)))
    return name if any(map(_is_drawn, as_seen(name))) else ""


def required(typed: str) -> str:
    """The same, refusing an empty one."""
    if name := tidy(typed):
        return name
    raise Refused(gettext("Type a name first."), "name")


def _is_drawn(character: str) -> bool:
    """Whether it is a letter, a number, a symbol or punctuation, and not a mere mark on one."""
    return unicodedata.category(character)[0] in "LNSP"
