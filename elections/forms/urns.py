"""The urn explorer's controls."""

from typing import Any

from django import forms

from rules.tournaments.games import CYCLES


class UrnForm(forms.Form):
    SEEDS = 10**9 + 1

    cycle = forms.ChoiceField(
        label="Game", choices=[(key, cycle.title) for key, cycle in CYCLES.items()]
    )
    judge = forms.ChoiceField(
        label="Each comparison is decided by",
        choices=[("majority", "The majority"), ("voter", "A voter picked at random")],
    )
    steps = forms.TypedChoiceField(coerce=int, choices=[(10**n, f"{10**n:,}") for n in range(3, 7)])
    seed = forms.IntegerField(
        min_value=0, max_value=SEEDS - 1, widget=forms.NumberInput({"size": 9})
    )

    def __init__(self, asked: dict[str, Any], for_contest: bool) -> None:
        usual = {"cycle": "three", "judge": "majority", "steps": 10**6, "seed": 1}
        super().__init__(usual | asked)
        del self.fields["cycle" if for_contest else "judge"]
