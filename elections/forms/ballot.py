"""The ballot as a form: a rank for each candidate. Scripts on the page only fill these in."""

import hashlib
from dataclasses import dataclass

from django import forms
from django.http import QueryDict

from elections.models import Candidate, Contest, Election

_SHORT_DESCRIPTIONS = 600
"""The most characters, over all of a contest's descriptions, that are shown at once."""
_LONG_LIST = 12
"""From this many candidates, a list outgrows a phone's screen."""


@dataclass(frozen=True)
class Section:
    """One contest, with its candidates and their fields in the order that this voter sees."""

    contest: Contest
    candidates: list[Candidate]
    fields: list[forms.BoundField]
    barred_by: list[str]
    """The titles of the contests whose winners cannot win this one."""

    @property
    def described(self) -> list[Candidate]:
        return [candidate for candidate in self.candidates if candidate.description]

    @property
    def is_brief(self) -> bool:
        """Whether the descriptions can be shown at once without burying the ballot."""
        return sum(len(c.description) for c in self.candidates) <= _SHORT_DESCRIPTIONS

    @property
    def is_long(self) -> bool:
        """Whether the list needs a search box."""
        return len(self.candidates) >= _LONG_LIST

    @property
    def places(self) -> list[list[str]]:
        """Once the form is valid, the names at each place from best to worst."""
        ranks = {
            c.name: f.form.cleaned_data[f.name]
            for c, f in zip(self.candidates, self.fields, strict=True)
        }
        used = sorted(set(filter(None, ranks.values())))
        return [[name for name in ranks if ranks[name] == rank] for rank in used]

    @property
    def unranked(self) -> list[str]:
        ranked = {name for place in self.places for name in place}
        return [candidate.name for candidate in self.candidates if candidate.name not in ranked]

    @property
    def unranked_are(self) -> str:
        """How the count takes those who are left out."""
        return "Tied for last" if self.contest.settings.unranked == "last" else "No opinion"

    @property
    def is_idle(self) -> bool:
        """Whether the ranking has no effect: it names one candidate, and the rest are ignored."""
        return self.contest.settings.unranked == "ignored" and sum(map(len, self.places)) == 1


class BallotForm(forms.Form):
    """Equal numbers are a tie, gaps close up, and an empty box leaves a candidate unranked."""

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
        contests = list(election.contests.prefetch_related("candidates"))
        self._names = [_name(c, index) for c in contests for index in range(len(c.names))]
        ranks = {name: rank for name, rank in zip(self._names, draft, strict=False) if rank}
        super().__init__(ranks if as_sent else data, initial=ranks)

        def lot(candidate: Candidate) -> bytes:
            return hashlib.sha256(f"{shuffle}:{candidate.pk}".encode()).digest()

        self.sections = []
        for contest in contests:
            shuffled = sorted(contest.standing, key=lot)
            fields = [self._add(contest, candidate) for candidate in shuffled]
            barred_by = [contests[number - 1].title for number in contest.settings.excludes]
            self.sections.append(Section(contest, shuffled, fields, barred_by))

    def rankings(self) -> list[list[list[str]]]:
        """For each contest, places of names from best to worst."""
        return [section.places for section in self.sections]

    def as_draft(self) -> bytes:
        """Once the form is valid, a byte for each candidate's rank."""
        return bytes(self.cleaned_data.get(name) or 0 for name in self._names)

    def is_blank(self) -> bool:
        return not any(self.rankings())

    def _add(self, contest: Contest, candidate: Candidate) -> forms.BoundField:
        last, name = len(contest.names), _name(contest, candidate.index)
        advice = f"Give a whole number from 1 to {last}, or leave the box empty."
        self.fields[name] = forms.IntegerField(
            label=candidate.name,
            required=False,
            min_value=1,
            max_value=last,
            widget=forms.NumberInput({"inputmode": "numeric", "autocomplete": "off"}),
            error_messages=dict.fromkeys(("invalid", "min_value", "max_value"), advice),
        )
        return self[name]


def _name(contest: Contest, index: int) -> str:
    return f"rank-{contest.number}-{index}"
