"""Signing in, and choosing a password."""

from typing import Any

from django import forms
from django.contrib.auth.forms import AuthenticationForm
from django.contrib.auth.password_validation import validate_password

from elections.models import Organiser


class SignInForm(AuthenticationForm):
    error_messages = {
        **AuthenticationForm.error_messages,
        "invalid_login": "That email address and password do not match an account.",
    }


class NewPasswordForm(forms.Form):
    password = forms.CharField(
        label="Choose a password",
        help_text="At least 8 characters.",
        strip=False,
        validators=[validate_password],
        widget=forms.PasswordInput({"autocomplete": "new-password"}),
    )


class SetUpForm(NewPasswordForm):
    email = forms.EmailField(
        label="Your email address",
        help_text="You sign in with it.",
        max_length=254,
        widget=forms.EmailInput({"autocomplete": "username", "autofocus": True}),
    )
    field_order = ["email", "password"]


class WelcomeForm(NewPasswordForm):
    """The form that Django's view for one-time links expects."""

    def __init__(self, user: Organiser, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.user = user

    def save(self) -> Organiser:
        self.user.set_password(self.cleaned_data["password"])
        self.user.save()
        return self.user


class ResetForm(forms.Form):
    email = forms.EmailField(label="Your email address", max_length=254)
