"""The organisation's name and logo, and what its mail says."""

from dataclasses import replace
from typing import Any

from django import forms
from django.conf import settings

from elections.forms.fields import Lines
from elections.forms.pictures import PictureField, WithPicture
from elections.lifecycle.plans import Plan
from elections.limits import MAX_DESCRIPTION_LENGTH, MAX_NAME_LENGTH
from elections.models import Election

_OF_MAIL = ("invitation_message", "language")
_TYPED = ("organisation", *_OF_MAIL)


class OrganisationForm(WithPicture):
    organisation = forms.CharField(label="Name", max_length=MAX_NAME_LENGTH, required=False)
    picture = PictureField("Logo")
    remove_picture = forms.BooleanField(label="Remove the logo", required=False)
    invitation_message = forms.CharField(
        label="Message in the invitation",
        max_length=MAX_DESCRIPTION_LENGTH,
        required=False,
        widget=Lines({"rows": 4}),
    )
    language = forms.ChoiceField(
        label="Language of the mail",
        choices=settings.LANGUAGES,
        required=False,
    )

    def __init__(self, data: Any, files: Any, election: Election) -> None:
        initial = {name: getattr(election, name) for name in _TYPED}
        super().__init__(data, files, initial, bool(election.logo_id))
        voter, ballot = election.words.voter, election.words.ballot
        message, language = (self.fields[name] for name in _OF_MAIL)
        message.help_text = f"A few words of your own. Each {voter}’s link is added for you."
        language.help_text = f"The {ballot} follows each {voter}’s browser."
        if not election.has_roll:  # Only voters on a roll get mail.
            for name in _OF_MAIL:
                del self.fields[name]

    def applied_to(self, plan: Plan) -> Plan:
        typed = {name: value for name, value in self.cleaned_data.items() if name in _TYPED}
        typed["language"] = typed.get("language") or plan.language
        return replace(plan, **typed | self.picture_change("logo_id"))
