"""A contest: its candidates, and how it is counted."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, cast

from django import forms

from elections.forms.fields import HintedChoice, WithFolds, as_field_error
from elections.forms.kinds import Kind, KindForm
from elections.lifecycle import plans
from elections.lifecycle.plans import ContestPlan, Plan
from elections.limits import MAX_CANDIDATES, MAX_NAME_LENGTH
from elections.models import Election
from rules import RULES
from rules.ballots.names import as_seen
from rules.election.settings import DEFAULT_RULE, NONE_OF_THE_ABOVE, settings_among
from rules.prose.words import listed, one_line
from rules.settings import parse_phi

PHI_PRESETS = {
    "0.25": ("Reliable", "A voter gets a close pair right 4 times in 5."),
    "0.5": ("Fairly reliable", "A voter gets a close pair right 2 times in 3."),
    "0.9": ("Nearly guessing", "A voter does little better than a coin on a close pair."),
}
_OWN_NUMBER = "number"
_LIST_MARK = re.compile(r"^([-*•]|(?:\d{1,3}|1000)[.)])\s+")
"""A pasted list's bullets or numbers, which on a shuffled ballot would read as ranks."""

_CAP = re.compile(r"(.{1,200}?) ?: ?([0-9]{1,2})")

_OWN_RULES = ("fb1", "fb2", "kemeny")
_USUAL_RULES = (*_OWN_RULES, "stv", "irv", "schulze", "borda")
_RULES = [RULES[rule] for rule in dict.fromkeys([*_USUAL_RULES, *RULES])]
_SEATS_ADVICE = (
    "With several seats, a bare majority that votes together can take them all, unless the rule is "
    f"{listed([rule.label for rule in RULES.values() if rule.proportional], 'or')}."
)


def typed_names(typed: str, kind: Kind) -> list[str]:
    """The names in a box that has one on each line."""
    lines = [line.strip() for line in typed.splitlines()]
    if all(_LIST_MARK.match(line) for line in lines if line):
        lines = [_LIST_MARK.sub("", line) for line in lines]
    with as_field_error():
        return plans.candidate_names(lines, kind.noun, kind.is_judged)


class CountingForm(WithFolds):
    """The choices that every contest has, an uploaded one included."""

    seats = forms.IntegerField(
        initial=1,
        min_value=1,
        max_value=999,
        required=False,
        widget=forms.NumberInput({"size": 4}),
    )
    rule = HintedChoice(
        "Which rule decides?",
        {rule.id: (rule.label, rule.summary) for rule in _RULES},
        rare=RULES.keys() - _OWN_RULES,
        abreast=True,
    )
    phi = HintedChoice(
        "How reliable are the voters (φ)?",
        {
            "auto": ("Learn it from the ballots", "The more voters agree, the surer the result."),
            **{
                phi: (f"{name} (φ\xa0=\xa0{phi})", hint)
                for phi, (name, hint) in PHI_PRESETS.items()
            },
            _OWN_NUMBER: ("A number of my own", "From near 0, always right, to near 1, guessing."),
        },
        initial="auto",
        abreast=True,
    )
    phi_number = forms.CharField(
        label="φ", required=False, widget=forms.TextInput({"inputmode": "decimal", "size": 6})
    )
    unranked = HintedChoice(
        "What about those left unranked?",
        {
            "last": ("They come last", "They tie, below all who are ranked."),
            "ignored": ("No opinion", "The ballot counts neither for nor against them."),
        },
        initial="last",
        abreast=True,
    )

    seats_advice = _SEATS_ADVICE
    folded: Mapping[str, Mapping[str, str]] = {
        "How it is counted": {
            "rule": "rule",
            "phi": "noise (φ)",
            "phi_number": "",
            "unranked": "",
        }
    }

    def preselect_the_default_rule(self) -> None:
        """Its button sends no rule, so a poll that is later given a roll must still choose one."""
        field = cast(HintedChoice, self.fields["rule"])
        if self["rule"].value() != DEFAULT_RULE:
            options = field.options.items()
            field.options = {"" if rule == DEFAULT_RULE else rule: said for rule, said in options}

    def clean_phi_number(self) -> float | None:
        choice, typed = self.cleaned_data.get("phi", "auto"), self.cleaned_data["phi_number"]
        if typed and choice != _OWN_NUMBER:
            raise forms.ValidationError("To use this number, choose “A number of my own” above.")
        if choice == _OWN_NUMBER and not typed:
            raise forms.ValidationError("Type a number above 0 and below 1, such as 0.5.")
        with as_field_error():
            return parse_phi(typed or choice)

    def chosen_settings(self) -> dict[str, Any]:
        """The settings that this form has a field for, by name."""
        data = self.cleaned_data
        return settings_among(data | {"phi": data["phi_number"], "seats": data["seats"] or 1})

    def contest(self, candidates: Sequence[str]) -> ContestPlan:
        return ContestPlan(self.cleaned_data["title"], candidates, **self.chosen_settings())


class TitledForm(KindForm):
    title = forms.CharField(max_length=MAX_NAME_LENGTH)

    def __init__(self, data: Any, kind: Kind, initial: dict[str, Any] | None = None) -> None:
        super().__init__(data, kind, initial)
        self.fields["title"].error_messages["required"] = f"Give a {self['title'].label.lower()}."


class CandidatesForm(CountingForm, TitledForm):
    candidates = forms.CharField(
        help_text="One on each line. You can paste a list.",
        required=False,
        widget=forms.Textarea({"rows": 5, "spellcheck": "false"}),
    )

    none_of_the_above = forms.BooleanField(
        label="Offer None of the above",
        help_text="Voters rank it with the rest. If they prefer it, a seat stays vacant.",
        required=False,
    )
    no_opinion = forms.BooleanField(
        label="Offer “No opinion”",
        help_text="A voter can mark someone whom they cannot judge. It counts neither way.",
        required=False,
    )
    takes_suggestions = forms.BooleanField(
        label="Collect nominations first",
        help_text="You get a link to share, and choose which go on the ballot.",
        required=False,
    )
    voters_can_add = forms.BooleanField(
        label="Let voters add their own",
        help_text="Earlier ballots have no opinion on an addition, so it can win on few votes.",
        required=False,
    )
    cap = forms.IntegerField(
        label="Cap for each affiliation (optional)",
        help_text="The most seats that one employer or branch may hold. You give each "
        "candidate's affiliation when you describe them.",
        min_value=1,
        max_value=MAX_CANDIDATES,
        required=False,
        widget=forms.NumberInput({"size": 4}),
    )
    caps = forms.CharField(
        label="Affiliations with a cap of their own (optional)",
        help_text="One on each line, as in “Acme: 1”. Use it where some have sitting members.",
        required=False,
        widget=forms.Textarea({"rows": 2, "spellcheck": "false"}),
    )

    folded: Mapping[str, Mapping[str, str]] = {
        "On the ballot": {
            "none_of_the_above": "None of the above",
            "no_opinion": "no opinion",
            "takes_suggestions": "suggestions",
            "voters_can_add": "",
            "cap": "caps",
            "caps": "",
        },
        **CountingForm.folded,
    }

    def __init__(self, data: Any, kind: Kind, initial: dict[str, Any] | None = None) -> None:
        super().__init__(data, kind, initial)
        if kind.access == Election.Access.ROLL:
            self.fields["candidates"].help_text += " Or leave it empty, and import a table next."
            self.fields[
                "rule"
            ].help_text = "If your bylaws name one, choose that. It can wait until you open voting."
        else:
            self.preselect_the_default_rule()

    def clean_candidates(self) -> list[str]:
        names = typed_names(self.cleaned_data["candidates"], self.kind)
        # Ticking the box turns one that was typed into the real thing.
        typed_none = as_seen(NONE_OF_THE_ABOVE) if self["none_of_the_above"].data else None
        return [name for name in names if as_seen(name) != typed_none]

    def clean_caps(self) -> dict[str, int]:
        caps = {}
        for line in filter(None, map(one_line, self.cleaned_data["caps"].splitlines())):
            if not (match := _CAP.fullmatch(line)):
                raise forms.ValidationError(
                    f"“{line[:40]}” needs a name, a colon and a number, as in “Acme: 1”."
                )
            if match[1] in caps:
                raise forms.ValidationError(f"“{match[1]}” has two caps.")
            caps[match[1]] = int(match[2])
        return caps

    def contest(self, candidates: Sequence[str]) -> ContestPlan:
        collects = self.cleaned_data["takes_suggestions"]
        return replace(super().contest(candidates), takes_suggestions=collects)


class ContestForm(CandidatesForm):
    """One contest of a draft. `old` is None for a new one."""

    excludes = forms.TypedMultipleChoiceField(
        label="Who may not win here?",
        help_text="They stay on this part of the ballot, and are passed over if they win there. "
        "Spell their names the same way in both contests.",
        coerce=int,
        required=False,
        widget=forms.CheckboxSelectMultiple,
        error_messages={"invalid_choice": "A contest that you ticked has been removed."},
    )
    always_shown = ("title", "candidates", "seats", "excludes")

    def __init__(
        self, data: Any, kind: Kind, earlier: Sequence[ContestPlan], old: ContestPlan | None
    ) -> None:
        super().__init__(data, kind, _initial(old, earlier) if old else None)
        choices = [
            (other.id, f"Whoever wins “{other.title}”") for other in earlier if not other.is_motion
        ]
        self.fields["excludes"].choices = choices  # type: ignore[attr-defined]
        if not (choices or "excludes" in self.data):
            del self.fields["excludes"]

    def applied_to(self, contest: ContestPlan, plan: Plan) -> ContestPlan:
        """The contest with this form's values. Settings that have no field here are kept."""
        title, candidates = self.cleaned_data["title"], self.cleaned_data["candidates"]
        excludes = tuple(map(plan.number_of, self.cleaned_data.get("excludes", ())))
        settings: dict[str, Any] = self.chosen_settings() | {"excludes": excludes}
        settings["takes_suggestions"] = self.cleaned_data["takes_suggestions"]
        return replace(contest, title=title, candidates=candidates, **settings)


def _initial(contest: ContestPlan, earlier: Sequence[ContestPlan]) -> dict[str, Any]:
    phi = "auto" if contest.phi is None else str(contest.phi)
    usual = phi == "auto" or phi in PHI_PRESETS
    return vars(contest) | {
        "candidates": "\n".join(contest.candidates),
        "excludes": [earlier[number - 1].id for number in contest.excludes],
        "caps": "\n".join(f"{name}: {cap}" for name, cap in contest.caps.items()),
        "phi": phi if usual else _OWN_NUMBER,
        "phi_number": "" if usual else phi,
    }


class RuleForm(forms.Form):
    """The rules that can fill these seats, each with its trade-off."""

    def __init__(self, data: Any, contest: ContestPlan) -> None:
        super().__init__(data, initial={"rule": contest.rule})
        able = [rule for rule in _RULES if rule.can_fill(contest.seats)]
        able = [rule for rule in able if rule.orders_everyone or not contest.has_caps]
        self.fields["rule"] = HintedChoice(
            "Rule",
            {rule.id: (rule.label, f"{rule.summary} {rule.trade_off}") for rule in able},
            rare=RULES.keys() - _USUAL_RULES,
            help_text=f"There are {contest.seats} seats. {_SEATS_ADVICE}"
            if contest.seats > 1
            else "",
            required=True,
            error_messages={"required": "Choose a rule."},
        )
