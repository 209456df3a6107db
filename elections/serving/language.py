"""Choosing the language of a voter's page. Every other request is answered in English.

Django's `LocaleMiddleware` would translate the admin and the API's errors too.
"""

from collections.abc import Callable

from django.conf import settings
from django.http import HttpRequest, HttpResponseBase, HttpResponseRedirect
from django.urls import Resolver404, resolve
from django.utils import translation
from django.utils.cache import patch_vary_headers

from elections.serving import routes

ENGLISH_ONLY = {
    *("sheet", "what-if", "candidates", "matrix", "pair", "by-rule", "contest-urns"),
    *("downloads", "export", "record", "log"),
}
"""The names of the addresses under /v/ that are not translated."""

_LONGEST_SWITCH = 32
"""Bytes. Any other form is longer, for its CSRF token, and so is not read here."""


def is_translated(request: HttpRequest) -> bool:
    """Whether this request is answered in the voter's language."""
    return hasattr(request, "LANGUAGE_CODE")


class LanguageMiddleware:
    """Must come before all that can answer with an error page."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponseBase]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponseBase:
        if not request.path.startswith(routes.VOTERS):
            return self.get_response(request)
        if _is_english_only(request):
            response = self.get_response(request)
            response.headers.setdefault("Content-Language", "en")
            return response
        if chosen := _from_the_switch(request):
            # A browser keeps the fragment of an address, and so a code, across a redirect.
            response = HttpResponseRedirect(request.get_full_path(), status=303)
        else:
            chosen = _sent_with_a_form(request)
            response = self._translated(request, chosen)
        if chosen:
            _remember(response, chosen)
        return response

    def _translated(self, request: HttpRequest, chosen: str) -> HttpResponseBase:
        request.LANGUAGE_CODE = code = chosen or translation.get_language_from_request(request)
        with translation.override(settings.LANGUAGE_CODE if code == "en" else code):
            response = self.get_response(request)
        patch_vary_headers(response, ("Accept-Language", "Cookie"))
        response.headers.setdefault("Content-Language", code)
        return response


def _is_english_only(request: HttpRequest) -> bool:
    try:
        return resolve(request.path_info).url_name in ENGLISH_ONLY
    except Resolver404:
        return False


def _from_the_switch(request: HttpRequest) -> str:
    """The switch posts to the page that it is on. It has no CSRF token, so error pages can too."""
    is_short = request.method == "POST" and 0 < routes.stated_size(request) <= _LONGEST_SWITCH
    is_plain = request.content_type == "application/x-www-form-urlencoded"
    # The body as it came: `request.POST` would raise here if the header named another encoding.
    body = request.body.decode(errors="replace") if is_short and is_plain else ""
    return _named_in(body)


def _sent_with_a_form(request: HttpRequest) -> str:
    """On a ballot the switch sends the ballot's own form, so that the ranking so far is kept."""
    return _named_in(request.META.get("QUERY_STRING", "")) if request.method == "POST" else ""


def _named_in(fields: str) -> str:
    return next((code for code, _ in settings.LANGUAGES if fields == f"language={code}"), "")


def _remember(response: HttpResponseBase, code: str) -> None:
    """Until the browser is closed, since the next voter may use the same device."""
    response.set_cookie(
        settings.LANGUAGE_COOKIE_NAME,
        code,
        path=routes.VOTERS,
        secure=settings.SESSION_COOKIE_SECURE,
        httponly=True,
        samesite="Lax",
    )
