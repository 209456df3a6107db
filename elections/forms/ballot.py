"""The ballot as a form. Scripts on the page only fill its fields in."""

from collections.abc import Mapping
from functools import cached_property
from itertools import islice
from typing import NamedTuple, cast

from django import forms
from django.http import QueryDict

from elections.forms.ballot_paper import Line, paper_of
from elections.forms.ballot_rows import UNSEEN
from elections.forms.ballot_sections import MotionSection, RankedSection, shown_name
from elections.models import Election

_MOST_LAID_OUT = 400
_MOST_ERRORS_LISTED = 50
"""At the top of the page. Each is also shown at its box."""


class Carried(NamedTuple):
    name: str
    value: str


class BallotForm(forms.Form):
    """Equal numbers are a tie, gaps close up, and an empty box leaves a candidate unranked.

    A page sends a box for each option that it showed, even an empty one. So an added option with
    no box was added after the page was drawn, and the ballot has no opinion on it.
    """

    def __init__(
        self,
        election: Election,
        shuffle: str,
        data: QueryDict | None = None,
        draft: bytes = b"",
        as_sent: bool = False,
    ) -> None:
        """`shuffle` is a text of this voter's own, which alone decides the candidates' order.

        `draft` is what `as_draft` gave for an earlier form. It is filled in, or taken `as_sent`.
        """
        super().__init__({} if as_sent else data)
        paper = paper_of(election)
        self._layout = paper.layout
        marks = dict(zip(self._layout, draft, strict=False))

        def is_new(line: Line) -> bool:
            if data is not None:
                return line.key not in data
            return bool(draft) and marks.get(line.pk, UNSEEN) == UNSEEN

        self.sections: list[MotionSection | RankedSection] = []
        self._ranked: dict[int, RankedSection] = {}
        for question in paper.questions:
            if question.contest.settings.is_motion:
                self.sections.append(MotionSection(self, question))
                continue
            new = {line.pk for line in question.standing if line.added and is_new(line)}
            section = RankedSection(election, question, paper.held, shuffle, new)
            self._ranked[question.contest.number] = section
            self.sections.append(section)
        self.initial = self._values(marks)
        if as_sent:
            self.data = self.initial
        boxes = self.initial if data is None else cast(dict[str, str], data.dict())
        for section in self._ranked.values():
            section.boxes = boxes

    @property
    def is_vast(self) -> bool:
        """Whether a browser should lay rows out only as they near the screen.

        A link to a distant row would then miss it, and the list of errors has such links.
        """
        return len(self._layout) > _MOST_LAID_OUT and not self.errors

    @property
    def takes_options(self) -> bool:
        return any(section.contest.settings.voters_can_add for section in self.sections)

    def keep_options(self, typed: Mapping[int, str], problems: Mapping[int, str]) -> None:
        """Show, by contest number, what is typed in the boxes for adding, and what was refused."""
        for number, text in typed.items():
            self._ranked[number].typed = text
            self._ranked[number].problem = problems.get(number, "")

    def key_of(self, number: int, name: str) -> str:
        """The key of a candidate's row, or nothing."""
        lines = self._ranked[number].lines if number in self._ranked else []
        return next((line.key for line in lines if line.name == name), "")

    def clean(self) -> None:
        """A box becomes a field only to carry its error into the list of them."""
        wrong = (
            (line, section.errors[line.pk])
            for section in self._ranked.values()
            if section.errors
            for line in section.lines
            if line.pk in section.errors
        )
        for line, error in islice(wrong, _MOST_ERRORS_LISTED):
            self.fields[line.key] = forms.Field(label=shown_name(line))
            self.add_error(line.key, error)

    def rankings(self) -> list[list[list[str]]]:
        """Once the form is valid: for each contest, places of names from best to worst."""
        return [section.ranking() for section in self.sections]

    def no_opinion(self) -> list[list[str]]:
        """For each contest, those given no opinion, and those whom the voter never saw."""
        return [section.no_opinion() for section in self.sections]

    def as_draft(self) -> bytes:
        """A byte for each candidate, laid out as a stored ballot's are."""
        return bytes(self._marks.get(pk, 0) for pk in self._layout)

    def carried(self) -> list[Carried]:
        """The hidden fields with which a review sends this ballot on."""
        return list(map(Carried._make, self._values(self._marks).items()))

    def is_blank(self) -> bool:
        """Whether the voter has marked nothing. To choose to abstain is to mark something."""
        return set(self._marks.values()) <= {0, UNSEEN}

    @cached_property
    def _marks(self) -> dict[int, int]:
        return {pk: mark for section in self.sections for pk, mark in section.marks().items()}

    def _values(self, marks: Mapping[int, int]) -> dict[str, str]:
        return dict(pair for section in self.sections for pair in section.values(marks))
