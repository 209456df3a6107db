"""A motion: its wording, and what it takes to carry it."""

from dataclasses import replace
from typing import Any

from django import forms

from elections.forms.election import DetailsForm
from elections.forms.fields import HintedChoice, Lines, as_field_error
from elections.forms.kinds import MOTION
from elections.lifecycle.plans import ContestPlan, Plan
from elections.limits import MAX_NAME_LENGTH, MAX_STATEMENT_LENGTH
from rules.election.motion import tidy_threshold

_MAJORITY, _OWN = "majority", "own"
_USUAL = {"2/3": "At least two thirds", "3/4": "At least three quarters"}


class _MotionFields(forms.Form):
    title = forms.CharField(
        label="Motion",
        max_length=MAX_NAME_LENGTH,
        widget=forms.TextInput({"placeholder": "Adopt the new bylaws"}),
        error_messages={"required": "Say what the motion is."},
    )
    text = forms.CharField(
        label="Full wording (optional)",
        help_text="Voters read it on the ballot. You can use Markdown.",
        required=False,
        max_length=MAX_STATEMENT_LENGTH,
        widget=Lines({"rows": 4}),
    )
    needs = HintedChoice(
        "What carries it?",
        {
            _MAJORITY: ("More than half", "A tie does not."),
            **{fraction: (name, "") for fraction, name in _USUAL.items()},
            _OWN: ("At least another share", "Type it below."),
        },
        initial=_MAJORITY,
        abreast=True,
    )
    threshold = forms.CharField(
        label="Another share",
        help_text="Such as 3/5 or 60%.",
        required=False,
        widget=forms.TextInput({"size": 8}),
    )
    threshold_of = HintedChoice(
        "Of whom?",
        {
            "voting": ("Those who vote for or against", "Abstentions count neither way."),
            "roll": ("Everyone on the roll", "To abstain or stay away then works as a no."),
        },
        initial="voting",
        abreast=True,
    )

    def clean_threshold(self) -> str:
        choice, typed = self.cleaned_data.get("needs", _MAJORITY), self.cleaned_data["threshold"]
        if typed and choice != _OWN:
            raise forms.ValidationError("To use this share, choose “At least another share” above.")
        if choice == _OWN and not typed:
            raise forms.ValidationError("Type a share, such as 3/5 or 60%.")
        with as_field_error():
            return tidy_threshold("" if choice == _MAJORITY else typed or choice)

    def motion(self, contest: ContestPlan) -> ContestPlan:
        """The contest with this form's values."""
        data = self.cleaned_data
        return replace(
            contest,
            kind="motion",
            title=data["title"],
            text=data["text"],
            threshold=data["threshold"],
            threshold_of=data.get("threshold_of", "voting"),
        )


class MotionForm(_MotionFields):
    """One motion of a draft. `old` is None for a new one."""

    def __init__(self, data: Any, has_roll: bool, old: ContestPlan | None = None) -> None:
        super().__init__(data, initial=_initial(old) if old else None)
        if not has_roll:
            del self.fields["threshold_of"]

    def applied_to(self, contest: ContestPlan, plan: Plan) -> ContestPlan:
        return self.motion(contest)


class NewMotionForm(_MotionFields, DetailsForm):
    """A vote that starts with a motion, on one page."""

    always_shown = (
        *("title", "text", "needs", "threshold", "threshold_of"),
        *("access", "closes_at", "time_zone"),
    )

    def __init__(self, data: Any) -> None:
        super().__init__(data, MOTION, {"access": MOTION.access})

    def plan(self) -> Plan:
        return self.applied_to(Plan("", [self.motion(ContestPlan("", ()))]))


def _initial(motion: ContestPlan) -> dict[str, Any]:
    needs = motion.threshold or _MAJORITY
    if needs == _MAJORITY or needs in _USUAL:
        return vars(motion) | {"needs": needs, "threshold": ""}
    return vars(motion) | {"needs": _OWN}
