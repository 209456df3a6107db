"""One candidate's row on the ballot: what it shows, and what the voter marks in it."""

import re
from collections.abc import Iterator

from django import forms
from django.utils.translation import gettext as _

from elections.db.loose import NO_OPINION
from elections.models import Candidate

UNSEEN = NO_OPINION - 1
"""In a draft, the mark of an option that was added after the voter's page was drawn."""

SHORT_DESCRIPTION = 160
"""The most characters that stand in the row itself."""

_MARKDOWN = re.compile(r"[\n*_`~\[\\]|://|<\S+@|&#?\w+;|^\s*(>|([-+]|#+|\d+[.)])\s)")


def field_name(candidate: Candidate, kind: str = "rank") -> str:
    return f"{kind}-{candidate.contest.number}-{candidate.index}"


class Row:
    """Adds its fields to the form. The candidate has an `opening`: their description's start."""

    def __init__(self, form: forms.Form, candidate: Candidate, is_new: bool) -> None:
        """An option `is_new` if it was not on the page that the voter last filled in."""
        settings, opening = candidate.contest.settings, vars(candidate)["opening"]
        self._form, self.candidate, self.is_new = form, candidate, is_new
        self.key = field_name(candidate)
        self.is_none_of_the_above = settings.is_none_of_the_above(candidate.name)
        self.name = _("None of the above") if self.is_none_of_the_above else candidate.name

        is_plain = len(opening) <= SHORT_DESCRIPTION and not _MARKDOWN.search(opening)
        self.line = opening if is_plain else ""
        self.has_more = bool(not is_plain or candidate.link or candidate.picture_id)
        self.has_notes = bool(
            self.line or candidate.affiliation or is_new or self.is_none_of_the_above
        )

        form.fields[self.key] = _RankField(self.name, len(candidate.contest.names))
        self.rank, self.no_opinion = form[self.key], None
        if settings.no_opinion and not self.is_none_of_the_above:
            tick = field_name(candidate, "no-opinion")
            form.fields[tick] = forms.BooleanField(required=False)
            self.no_opinion = form[tick]

    def clean(self) -> None:
        if self._place and self._is_ticked:
            self._form.add_error(self.key, _("Give a number or tick “No opinion”, not both."))

    @property
    def mark(self) -> int:
        """Once the form is valid: the number given, 0 for none, `NO_OPINION` or `UNSEEN`."""
        if self.is_new:
            return UNSEEN
        return NO_OPINION if self._is_ticked else self._place

    def values(self, mark: int) -> Iterator[tuple[str, str]]:
        """The fields that a page would send for a mark."""
        if mark == NO_OPINION and self.no_opinion is not None:
            yield self.no_opinion.name, "on"
        if 0 < mark < UNSEEN:
            yield self.key, str(mark)
        elif self.candidate.added and mark != UNSEEN:
            yield self.key, ""

    @property
    def _place(self) -> int:
        return self._form.cleaned_data.get(self.key) or 0

    @property
    def _is_ticked(self) -> bool:
        return self.no_opinion is not None and self._form.cleaned_data[self.no_opinion.name]


class _RankField(forms.IntegerField):
    """Words its advice only when that is needed, since a ballot may have ten thousand of these."""

    def __init__(self, label: str, last: int) -> None:
        super().__init__(label=label, required=False, min_value=1, max_value=last)

    def clean(self, value: object) -> object:
        try:
            return super().clean(value)
        except forms.ValidationError:
            advice = _("Give a whole number from 1 to %(last)s, or leave the box empty.")
            raise forms.ValidationError(advice, params={"last": self.max_value}) from None
