"""The ballot as a form: a rank for each candidate. Scripts on the page only fill these in."""

import hashlib
from dataclasses import dataclass

from django import forms
from django.http import QueryDict

from elections.models import Contest, Election


@dataclass(frozen=True)
class Section:
    """One contest's fields, in the order in which this voter sees them."""

    contest: Contest
    fields: list[forms.BoundField]


class BallotForm(forms.Form):
    """Equal numbers are a tie, gaps close up, and an empty box leaves a candidate unranked."""

    def __init__(self, election: Election, secret: str, data: QueryDict | None = None) -> None:
        super().__init__(data)
        self._secret = secret
        self._contests = list(election.contests.prefetch_related("candidates"))
        for contest in self._contests:
            last = len(contest.names)
            advice = f"Give a whole number from 1 to {last}, or leave the box empty."
            for index, name in enumerate(contest.names):
                self.fields[_field(contest, index)] = forms.IntegerField(
                    label=name,
                    required=False,
                    min_value=1,
                    max_value=last,
                    widget=forms.NumberInput({"inputmode": "numeric", "autocomplete": "off"}),
                    error_messages=dict.fromkeys(("invalid", "min_value", "max_value"), advice),
                )

    def sections(self) -> list[Section]:
        """The contests, with candidates shuffled in a way that only this voter's secret decides."""
        return [
            Section(contest, [self[name] for name in sorted(_fields(contest), key=self._lot)])
            for contest in self._contests
        ]

    def rankings(self) -> list[list[list[str]]]:
        """For each contest, places of names from best to worst."""
        rankings = []
        for contest in self._contests:
            places: dict[int, list[str]] = {}
            for field, name in zip(_fields(contest), contest.names, strict=True):
                if rank := self.cleaned_data[field]:
                    places.setdefault(rank, []).append(name)
            rankings.append([places[rank] for rank in sorted(places)])
        return rankings

    def says_something(self) -> bool:
        """Whether anyone is ranked. Where unranked means no opinion, that takes two."""
        return any(
            sum(map(len, ranking)) > (contest.unranked == "ignored")
            for contest, ranking in zip(self._contests, self.rankings(), strict=True)
        )

    def _lot(self, field: str) -> bytes:
        return hashlib.sha256(f"order:{self._secret}:{field}".encode()).digest()


def _field(contest: Contest, index: int) -> str:
    return f"rank-{contest.number}-{index}"


def _fields(contest: Contest) -> list[str]:
    return [_field(contest, index) for index in range(len(contest.names))]
