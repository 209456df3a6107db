"""A candidate's boxes on the ballot: from what is in them to a mark, and back.

A mark is the number given, 0 for none, `NO_OPINION` or `UNSEEN`. These boxes are not Django's
fields, which would take seconds over a ballot of ten thousand.
"""

import re
from collections.abc import Iterator, Mapping
from enum import Enum, auto

from django.utils.translation import gettext as _

from elections.db.loose import NO_OPINION
from elections.forms.ballot_paper import Line

UNSEEN = NO_OPINION - 1
"""In a draft, the mark of an option that was added after the voter's page was drawn."""

_WHOLE = re.compile(r"\+?(\d{1,9})(\.0*)?")


class Mistake(Enum):
    NO_PLACE = auto()
    BOTH = auto()

    def advice(self, last: int) -> str:
        if self is Mistake.BOTH:
            return _("Give a number or tick “No opinion”, not both.")
        advice = _("Give a whole number from 1 to %(last)s, or leave the box empty.")
        return advice % {"last": last}


def mark_in(boxes: Mapping[str, str], line: Line, last: int) -> int | Mistake:
    """What the voter has marked, where places run from 1 to `last`."""
    is_ticked = line.tick and boxes.get(line.tick)
    if not (typed := boxes.get(line.key, "").strip()):
        return NO_OPINION if is_ticked else 0
    whole = _WHOLE.fullmatch(typed)
    if not (whole and 1 <= (place := int(whole[1])) <= last):
        return Mistake.NO_PLACE
    return Mistake.BOTH if is_ticked else place


def boxes_for(line: Line, mark: int) -> Iterator[tuple[str, str]]:
    """The fields that a page would send for a mark."""
    if mark == NO_OPINION and line.tick:
        yield line.tick, "on"
    if 0 < mark < UNSEEN:
        yield line.key, str(mark)
    elif line.added and mark != UNSEEN:
        yield line.key, ""
