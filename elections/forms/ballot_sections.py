"""A contest's part of the ballot form: a ranking, or a motion.

Both kinds turn their fields into `marks` by candidate's primary key, and marks back into the
fields' `values`. What reads the voter's answers needs a valid form.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property

from django import forms
from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from elections.db.loose import NO_OPINION
from elections.forms.ballot_rows import UNSEEN, Row
from elections.models import Contest
from rules import RULES
from rules.election.settings import AGAINST, FOR

_ABSTAIN = "Abstain"
_LONG_LIST = 12
"""From this many candidates, a list outgrows a phone's screen."""


@dataclass
class RankedSection:
    """A contest's rows, in the order that this voter sees."""

    contest: Contest
    rows: list[Row]
    barred_by: list[str]
    """The titles of the contests whose winners cannot win this one."""
    typed: str = ""
    """What is in the box for adding an option."""
    problem: str = ""
    """Why that was not added."""

    @property
    def is_long(self) -> bool:
        """Whether the list needs a search box."""
        return len(self.rows) >= _LONG_LIST

    @property
    def transfers_votes(self) -> bool:
        """Whether it is counted in rounds, where None of the above stands like any candidate."""
        rule = RULES.get(self.contest.settings.rule)
        return bool(rule and rule.with_lot)

    @property
    def places(self) -> list[list[str]]:
        """The names as they are shown, at each place from best to worst."""
        return [[row.name for row in place] for place in self._places]

    @property
    def unranked(self) -> list[str]:
        return [row.name for row in self._marked.get(0, [])]

    @property
    def passed_on(self) -> list[str]:
        """Those on whom the voter chose to give no opinion."""
        return [row.name for row in self._marked.get(NO_OPINION, [])]

    @property
    def unseen(self) -> list[str]:
        return [row.name for row in self._marked.get(UNSEEN, [])]

    @property
    def is_idle(self) -> bool:
        """Whether the ranking has no effect: it names one candidate, and the rest take no part."""
        has_rest = self.contest.settings.unranked == "last" and self.unranked
        is_alone = len(self.rows) > 1 and sum(map(len, self._places)) == 1 and not has_rest
        return is_alone and not self.transfers_votes

    def ranking(self) -> list[list[str]]:
        return [[row.candidate.name for row in place] for place in self._places]

    def no_opinion(self) -> list[str]:
        return [row.candidate.name for row in self.rows if row.mark in (NO_OPINION, UNSEEN)]

    def marks(self) -> dict[int, int]:
        return {row.candidate.pk: row.mark for row in self.rows}

    def values(self, marks: Mapping[int, int]) -> Iterator[tuple[str, str]]:
        for row in self.rows:
            yield from row.values(marks.get(row.candidate.pk, UNSEEN))

    @cached_property
    def _marked(self) -> dict[int, list[Row]]:
        marked: dict[int, list[Row]] = {}
        for row in self.rows:
            marked.setdefault(row.mark, []).append(row)
        return marked

    @property
    def _places(self) -> list[list[Row]]:
        return [self._marked[mark] for mark in sorted(self._marked) if 0 < mark < UNSEEN]


class MotionSection:
    """For, Against or Abstain. To choose none is to abstain as well."""

    def __init__(self, form: forms.Form, contest: Contest) -> None:
        self.contest, self._form, name = contest, form, f"motion-{contest.number}"
        self.choices = {
            FOR: pgettext("a vote on a motion", "For"),
            AGAINST: pgettext("a vote on a motion", "Against"),
            _ABSTAIN: pgettext("a vote on a motion", "Abstain"),
        }
        form.fields[name] = forms.ChoiceField(
            label=contest.title,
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
        sides = self.contest.candidates.all()
        return {c.pk: NO_OPINION if choice == _ABSTAIN else int(c.name == choice) for c in sides}
