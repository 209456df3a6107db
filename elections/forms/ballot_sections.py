"""A contest's part of the ballot form: a ranking, or a motion.

Both kinds turn their fields into `marks` by candidate's primary key, and marks back into the
fields' `values`. What reads the voter's answers needs a valid form.
"""

import hashlib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from django import forms
from django.template.loader import render_to_string
from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from elections.db.loose import NO_OPINION
from elections.forms.ballot_paper import Line, Question
from elections.forms.ballot_rows import UNSEEN, Mistake, boxes_for, mark_in
from elections.models import Candidate, Contest, Election
from rules import RULES
from rules.election.settings import AGAINST, FOR
from rules.prose.words import all_of

_ABSTAIN = "Abstain"
_LONG_LIST = 12
"""From this many candidates, a list outgrows a phone's screen."""


class Row(NamedTuple):
    """All that `vote/parts/numbered.html` shows of a candidate."""

    key: str
    name: str
    last: str
    value: str
    error: str
    tick: str
    is_ticked: bool
    is_new: bool
    affiliation: str
    summary: str
    none_means: str
    picture_url: str
    statement: str
    page_url: str

    @property
    def has_notes(self) -> bool:
        return bool(self.is_new or self.affiliation or self.summary or self.none_means)


class Place(NamedTuple):
    names: str
    is_tied: bool


@dataclass
class RankedSection:
    """One voter's view of a contest."""

    election: Election
    question: Question
    held: Mapping[int, Candidate]
    """Those whose statements come with the page."""
    shuffle: str
    new: set[int]
    """The options that were not on the page that the voter last filled in."""
    boxes: Mapping[str, str] = field(default_factory=dict)
    typed: str = ""
    """What is in the box for adding an option."""
    problem: str = ""
    """Why that was not added."""

    @property
    def contest(self) -> Contest:
        return self.question.contest

    @cached_property
    def lines(self) -> list[Line]:
        """In the order that this voter sees."""

        def lot(line: Line) -> tuple[bool, bytes]:
            ticket = hashlib.sha256(f"{self.shuffle}:{line.pk}".encode()).digest()
            return line.is_none_of_the_above, ticket

        return sorted(self.question.standing, key=lot)

    def rows(self) -> Iterator[Row]:
        boxes, errors, last = self.boxes, self.errors, str(self.question.size)
        for line in self.lines:
            yield Row(
                line.key,
                shown_name(line),
                last,
                boxes.get(line.key, ""),
                errors.get(line.pk, ""),
                line.tick,
                bool(line.tick and boxes.get(line.tick)),
                line.pk in self.new,
                line.affiliation,
                line.summary,
                self._none_means() if line.is_none_of_the_above else "",
                line.picture_url,
                self._statement(line) if line.pk in self.held else "",
                line.page_url,
            )

    @cached_property
    def errors(self) -> dict[int, str]:
        """What is wrong in candidates' boxes, by primary key."""
        read = self._read if self.boxes else {}
        wrong = {pk: mark for pk, mark in read.items() if isinstance(mark, Mistake)}
        advice = {mistake: mistake.advice(self.question.size) for mistake in set(wrong.values())}
        return {pk: advice[mistake] for pk, mistake in wrong.items()}

    @property
    def is_long(self) -> bool:
        """Whether the list needs a search box."""
        return len(self.question.standing) >= _LONG_LIST

    @property
    def transfers_votes(self) -> bool:
        """Whether it is counted in rounds, where None of the above stands like any candidate."""
        rule = RULES.get(self.contest.settings.rule)
        return bool(rule and rule.with_lot)

    @property
    def places(self) -> list[Place]:
        """The names as they are shown, at each place from best to worst."""
        return [
            Place(all_of([*map(shown_name, at)]), True) if at[1:] else Place(shown_name(*at), False)
            for at in self._places
        ]

    @property
    def unranked(self) -> list[str]:
        return [shown_name(line) for line in self._marked.get(0, [])]

    @property
    def passed_on(self) -> list[str]:
        """Those on whom the voter chose to give no opinion."""
        return [shown_name(line) for line in self._marked.get(NO_OPINION, [])]

    @property
    def unseen(self) -> list[str]:
        return [shown_name(line) for line in self._marked.get(UNSEEN, [])]

    @property
    def is_idle(self) -> bool:
        """Whether the ranking has no effect: it names one candidate, and the rest take no part."""
        has_rest = self.contest.settings.unranked == "last" and self.unranked
        is_alone = len(self.lines) > 1 and sum(map(len, self._places)) == 1 and not has_rest
        return is_alone and not self.transfers_votes

    def ranking(self) -> list[list[str]]:
        return [[line.name for line in place] for place in self._places]

    def no_opinion(self) -> list[str]:
        return [line.name for mark in (NO_OPINION, UNSEEN) for line in self._marked.get(mark, [])]

    def marks(self) -> dict[int, int]:
        return {pk: mark for pk, mark in self._read.items() if isinstance(mark, int)}

    def values(self, marks: Mapping[int, int]) -> Iterator[tuple[str, str]]:
        for line in self.question.standing:
            if line.pk in marks:
                yield from boxes_for(line, marks[line.pk])

    @cached_property
    def _read(self) -> dict[int, int | Mistake]:
        boxes, last = self.boxes, self.question.size
        read = {line.pk: mark_in(boxes, line, last) for line in self.question.standing}
        return read | dict.fromkeys(self.new, UNSEEN)

    @cached_property
    def _marked(self) -> dict[int, list[Line]]:
        marks = self.marks()
        marked: dict[int, list[Line]] = {}
        for line in self.lines:
            marked.setdefault(marks[line.pk], []).append(line)
        return marked

    @cached_property
    def _places(self) -> list[list[Line]]:
        return [self._marked[mark] for mark in sorted(self._marked) if 0 < mark < UNSEEN]

    def _none_means(self) -> str:
        context = {"section": self, "contest": self.contest, "election": self.election}
        return render_to_string("vote/parts/none_means.html", context)

    def _statement(self, line: Line) -> str:
        return render_to_string("candidates/parts/about.html", {"candidate": self.held[line.pk]})


def shown_name(line: Line) -> str:
    return _("None of the above") if line.is_none_of_the_above else line.name


class MotionSection:
    """For, Against or Abstain. To choose none is to abstain as well."""

    def __init__(self, form: forms.Form, question: Question) -> None:
        self.contest, self._sides, self._form = question.contest, question.standing, form
        name = f"motion-{self.contest.number}"
        self.choices = {
            FOR: pgettext("a vote on a motion", "For"),
            AGAINST: pgettext("a vote on a motion", "Against"),
            _ABSTAIN: pgettext("a vote on a motion", "Abstain"),
        }
        form.fields[name] = forms.ChoiceField(
            label=self.contest.title,
            choices=self.choices,
            required=False,
            error_messages={"invalid_choice": _("Choose For, Against or Abstain.")},
        )
        self.field = form[name]

    @property
    def chosen(self) -> str:
        """The voter's choice as it is shown, or nothing."""
        return self.choices.get(self._choice, "")

    def ranking(self) -> list[list[str]]:
        return [[self._choice]] if self._choice in (FOR, AGAINST) else []

    def no_opinion(self) -> list[str]:
        return []

    def marks(self) -> dict[int, int]:
        return self._marks_for(self._choice)

    def values(self, marks: Mapping[int, int]) -> Iterator[tuple[str, str]]:
        for choice in self.choices:
            if self._marks_for(choice).items() <= marks.items():
                yield self.field.name, choice

    @property
    def _choice(self) -> str:
        return str(self._form.cleaned_data[self.field.name])

    def _marks_for(self, choice: str) -> dict[int, int]:
        """A draft tells a chosen abstention from an untouched motion by `NO_OPINION`."""
        return {
            c.pk: NO_OPINION if choice == _ABSTAIN else int(c.name == choice) for c in self._sides
        }
