"""The ballot as a form. Scripts on the page only fill its fields in."""

import hashlib
from collections.abc import Mapping

from django import forms
from django.db.models.functions import Left
from django.http import QueryDict

from elections.db import loose
from elections.forms.ballot_rows import SHORT_DESCRIPTION, UNSEEN, Row, field_name
from elections.forms.ballot_sections import MotionSection, RankedSection
from elections.models import Candidate, Election

_MOST_STATEMENTS_HELD = 20
_MOST_CHARACTERS_HELD = 8_000
"""Statements within both limits come with the page. Otherwise each is fetched when it is opened."""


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
        contests = election.contests_in_brief(opening=Left("description", SHORT_DESCRIPTION + 1))
        self._layout = [candidate.pk for candidate in loose.layout(contests)]
        marks = dict(zip(self._layout, draft, strict=False))

        def lot(candidate: Candidate) -> bytes:
            return hashlib.sha256(f"{shuffle}:{candidate.pk}".encode()).digest()

        def is_new(candidate: Candidate) -> bool:
            if data is not None:
                return field_name(candidate) not in data
            return bool(draft) and marks.get(candidate.pk, UNSEEN) == UNSEEN

        self.sections: list[MotionSection | RankedSection] = []
        self._ranked: dict[int, RankedSection] = {}
        for contest in contests:
            if contest.settings.is_motion:
                self.sections.append(MotionSection(self, contest))
                continue
            rows = [Row(self, c, c.added and is_new(c)) for c in sorted(contest.standing, key=lot)]
            rows.sort(key=lambda row: row.is_none_of_the_above)
            barred_by = [contests[number - 1].title for number in contest.settings.excludes]
            self._ranked[contest.number] = RankedSection(contest, rows, barred_by)
            self.sections.append(self._ranked[contest.number])
        self._rows = [row for section in self._ranked.values() for row in section.rows]
        self.initial = self._values(marks)
        if as_sent:
            self.data = self.initial

    @property
    def takes_options(self) -> bool:
        return any(section.contest.settings.voters_can_add for section in self.sections)

    def holds_statements(self) -> bool:
        """Whether the statements are small enough to come with the page. If so, they are read."""
        told = {row.candidate.pk: row.candidate for row in self._rows if row.has_more}
        if len(told) > _MOST_STATEMENTS_HELD:
            return False
        texts = dict(Candidate.objects.filter(pk__in=told).values_list("pk", "description"))
        for pk, text in texts.items():
            told[pk].description = text
        return sum(map(len, texts.values())) <= _MOST_CHARACTERS_HELD

    def keep_options(self, typed: Mapping[int, str], problems: Mapping[int, str]) -> None:
        """Show, by contest number, what is typed in the boxes for adding, and what was refused."""
        for number, text in typed.items():
            self._ranked[number].typed = text
            self._ranked[number].problem = problems.get(number, "")

    def key_of(self, number: int, name: str) -> str:
        """The key of a candidate's row, or nothing."""
        rows = self._ranked[number].rows if number in self._ranked else []
        return next((row.key for row in rows if row.candidate.name == name), "")

    def clean(self) -> None:
        for row in self._rows:
            row.clean()

    def rankings(self) -> list[list[list[str]]]:
        """Once the form is valid: for each contest, places of names from best to worst."""
        return [section.ranking() for section in self.sections]

    def no_opinion(self) -> list[list[str]]:
        """For each contest, those given no opinion, and those whom the voter never saw."""
        return [section.no_opinion() for section in self.sections]

    def as_draft(self) -> bytes:
        """A byte for each candidate, laid out as a stored ballot's are."""
        marks = self._marks()
        return bytes(marks.get(pk, 0) for pk in self._layout)

    def carried(self) -> list[tuple[str, str]]:
        """The hidden fields with which a review sends this ballot on."""
        return list(self._values(self._marks()).items())

    def is_blank(self) -> bool:
        """Whether the voter has marked nothing. To choose to abstain is to mark something."""
        return set(self._marks().values()) <= {0, UNSEEN}

    def _marks(self) -> dict[int, int]:
        return {pk: mark for section in self.sections for pk, mark in section.marks().items()}

    def _values(self, marks: Mapping[int, int]) -> dict[str, str]:
        return dict(pair for section in self.sections for pair in section.values(marks))
