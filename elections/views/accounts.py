"""Setting up, signing in, and one-time links."""

from django.conf import settings
from django.contrib.auth import login
from django.contrib.auth.views import LoginView, PasswordResetConfirmView
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.urls import reverse_lazy
from django.views.decorators.cache import never_cache

from elections import queue, throttles
from elections.addresses import identity
from elections.errors import Conflict
from elections.forms.accounts import ResetForm, SetUpForm, SignInForm, WelcomeForm
from elections.models import Organiser
from elections.organisers import accounts
from elections.views.organising.page import posted
from rules.ballots.names import as_seen


@never_cache
def set_up(request: HttpRequest, token: str) -> HttpResponse:
    form = SetUpForm(posted(request))
    if accounts.may_set_up(token):
        if not form.is_valid():
            return render(request, "accounts/set_up.html", {"form": form})
        try:
            login(request, accounts.set_up(token, **form.cleaned_data))
            return redirect("dashboard")
        except Conflict:
            pass  # It was used in the moment since the check.
    return render(request, "accounts/welcome.html", {"validlink": False}, status=404)


_sign_in = LoginView.as_view(
    template_name="accounts/sign_in.html",
    authentication_form=SignInForm,
    extra_context={"needs_set_up": lambda: not Organiser.objects.exists()},
)

welcome = PasswordResetConfirmView.as_view(
    template_name="accounts/welcome.html",
    form_class=WelcomeForm,
    post_reset_login=True,
    success_url=reverse_lazy("dashboard"),
)


def sign_in(request: HttpRequest) -> HttpResponseBase:
    """Sign an organiser in, within the rate limits.

    Each attempt is counted before the password is checked, and refunded if it succeeds. Otherwise
    many simultaneous attempts could all pass the limit.
    """
    if request.method != "POST":
        return _sign_in(request)
    account, address = (
        identity(as_seen(request.POST.get("username", ""))),
        throttles.address(request),
    )
    charges = [
        (throttles.SIGN_INS_FROM_ADDRESS, (address,)),
        (throttles.SIGN_INS, (account, address)),
        (throttles.SIGN_INS_OF_ACCOUNT, (account,)),
    ]
    for rate, subject in charges:
        rate.spend(*subject)
    response = _sign_in(request)
    if response.status_code == 302:
        for rate, subject in charges:
            rate.refund(*subject)
    return response


def reset(request: HttpRequest) -> HttpResponse:
    form = ResetForm(posted(request))
    can_mail = settings.SENDS_MAIL and settings.PUBLIC_URL
    if can_mail and form.is_valid():
        email = identity(form.cleaned_data["email"])
        throttles.RESETS_FROM_ADDRESS.spend(throttles.address(request))
        throttles.RESETS_OF_ACCOUNT.spend(email)
        queue.publish("send_sign_in_link", email)
        return redirect(f"{request.path}?sent")
    context = {"form": form, "can_mail": can_mail, "sent": can_mail and "sent" in request.GET}
    return render(request, "accounts/reset.html", context)
