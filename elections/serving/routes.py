"""What kind of request this is, for middleware."""

from django.http import HttpRequest

_VOTERS_API = (
    "api-voting-ballots",
    "api-judging-next",
    "api-judging-judgement",
    "api-lostlinks-lost-link",
)
VOTERS = "/v/"
"""The start of the addresses that voters use."""


def name(request: HttpRequest) -> str:
    """The name of the request's address."""
    return (request.resolver_match and request.resolver_match.url_name) or ""


def is_api(request: HttpRequest) -> bool:
    return request.path.startswith("/api/")


def is_public(request: HttpRequest) -> bool:
    """Whether it is for a voter's page or the results, votes or judges, or asks for a link."""
    return request.path.startswith(VOTERS) or name(request) in _VOTERS_API


def stated_size(request: HttpRequest) -> int:
    """The bytes of its body, which is all that Django will read."""
    stated = request.META.get("CONTENT_LENGTH", "")
    return int(stated) if stated.isdecimal() else 0


def wants_own_results(request: HttpRequest) -> bool:
    """Whether an API request may get other results, or other JSON, than anyone else would."""
    is_known = "Authorization" in request.headers or "Voter-Key" in request.headers
    return is_known or "format" in request.GET or "indent" in request.headers.get("Accept", "")
