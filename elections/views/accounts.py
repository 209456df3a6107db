"""Setting up, signing in, and one-time links."""

from django.contrib.auth import login
from django.contrib.auth.views import LoginView, PasswordResetConfirmView
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse_lazy
from django.views.decorators.cache import never_cache

from elections import accounts
from elections.errors import Conflict
from elections.forms.accounts import SetUpForm, SignInForm, WelcomeForm


@never_cache
def set_up(request: HttpRequest, token: str) -> HttpResponse:
    form = SetUpForm(request.POST if request.method == "POST" else None)
    if accounts.may_set_up(token):
        if not form.is_valid():
            return render(request, "accounts/set_up.html", {"form": form})
        try:
            login(request, accounts.set_up(token, **form.cleaned_data))
            return redirect("dashboard")
        except Conflict:
            pass  # It was used in the moment since the check.
    return render(request, "accounts/welcome.html", {"validlink": False}, status=404)


sign_in = LoginView.as_view(
    template_name="accounts/sign_in.html",
    authentication_form=SignInForm,
    extra_context={"needs_set_up": accounts.set_up_path},
)

welcome = PasswordResetConfirmView.as_view(
    template_name="accounts/welcome.html",
    form_class=WelcomeForm,
    post_reset_login=True,
    success_url=reverse_lazy("dashboard"),
)
