"""Telling which requests would keep a web process from its voters. `credence.aside` runs those.

Each limit is about where a request starts to take 50 ms. Below that, handing it over costs more
than it saves.
"""

import re
from collections.abc import Callable
from typing import Any

from django.db.models import QuerySet
from django.http import HttpRequest

from elections.models import BallotBox, Candidate, PendingFile, Tracker, Voter
from elections.serving import routes

_FILE_BYTES = 50_000
_FORM_BYTES = 500_000
_RANKS = 10_000
_CANDIDATES = 200
_VOTERS = 2_000
_SLIPS = 25
_CHOSEN_FILE = re.compile(rb'filename(?!="")', re.IGNORECASE)

Test = Callable[[HttpRequest, dict[str, Any]], bool]


def is_heavy(request: HttpRequest, address: dict[str, Any]) -> bool:
    """`address` holds the parts of the request's path."""
    if test := _TESTS.get(routes.name(request)):
        return test(request, address)
    return routes.stated_size(request) > _FORM_BYTES and not routes.is_public(request)


def _election(address: dict[str, Any]) -> str:
    return str(address.get("election_id") or address["pk"])


def _more_than(most: int, rows: QuerySet[Any]) -> bool:
    return rows.order_by()[most:].exists()


def _posted_files(request: HttpRequest, _: dict[str, Any]) -> bool:
    """Several files are counted together and apart, however small they are."""
    return routes.stated_size(request) > _FILE_BYTES or request.body.count(b"filename=") > 1


def _any_file(request: HttpRequest, _: dict[str, Any]) -> bool:
    """However small a picture or a workbook is, it may unpack to a large one."""
    is_large = routes.stated_size(request) > _FILE_BYTES
    return is_large or bool(_CHOSEN_FILE.search(request.body))


def _held_files(_: HttpRequest, address: dict[str, Any]) -> bool:
    held = PendingFile.objects.filter(pending=address["key"])
    sizes = list(held.values_list("size", flat=True))
    return len(sizes) > 1 or sum(sizes) > _FILE_BYTES


def _many_candidates(_: HttpRequest, address: dict[str, Any]) -> bool:
    return _more_than(_CANDIDATES, Candidate.objects.filter(contest__election=_election(address)))


def _many_on_one_page(_: HttpRequest, address: dict[str, Any]) -> bool:
    """A judged contest's entries are shown a page at a time."""
    own = Candidate.objects.filter(contest__election=_election(address))
    return _more_than(_CANDIDATES, own.filter(contest__election__judged_as=""))


def _traits(address: dict[str, Any]) -> list[dict[str, int] | None]:
    boxes = BallotBox.objects.filter(contest__election=_election(address))
    return list(boxes.values_list("stored_traits", flat=True))


def _never_read(_: HttpRequest, address: dict[str, Any]) -> bool:
    return None in _traits(address)


def _many_ballots(_: HttpRequest, address: dict[str, Any]) -> bool:
    ranks = sum(traits["ranks"] if traits else 0 for traits in _traits(address))
    trackers = Tracker.objects.filter(election=_election(address))
    return ranks > _RANKS or _more_than(_VOTERS, trackers)


def _roll_of(most: int, when: Callable[[HttpRequest], object] = lambda _: True) -> Test:
    def test(request: HttpRequest, address: dict[str, Any]) -> bool:
        voters = Voter.objects.filter(election=_election(address))
        return bool(when(request)) and _more_than(most, voters)

    return test


def _changes(request: HttpRequest) -> bool:
    return request.method != "GET"


def _either(*tests: Test) -> Test:
    return lambda request, address: any(test(request, address) for test in tests)


_changing_a_roll = _roll_of(_VOTERS, _changes)
_a_file = _either(_never_read, _many_ballots, _many_candidates)
_TESTS: dict[str, Test] = {
    "api-import": _posted_files,
    **dict.fromkeys(("describe-one", "import-candidates", "organisation"), _any_file),
    **{f"api-candidates-{each}": _any_file for each in ("import-candidates", "picture", "logo")},
    "api-chairing-add-entry": _any_file,
    "meet-candidates": _many_on_one_page,
    "upload-preview": _held_files,
    "voters-preview": _either(_held_files, _roll_of(_VOTERS)),
    "api-roll-voters": _either(_posted_files, _changing_a_roll),
    "api-roll-preview-voters": _either(_posted_files, _changing_a_roll),
    "roll": _roll_of(_VOTERS, lambda request: request.GET.get("find")),
    "export-roll": _roll_of(_VOTERS),
    "api-roll-export": _roll_of(_VOTERS),
    "codes": _roll_of(_SLIPS, _changes),
    "api-roll-codes": _changing_a_roll,
    "copy": _changing_a_roll,
    "api-elections-copy": _changing_a_roll,
    "api-published-results": lambda request, address: (
        routes.wants_own_results(request) and _many_candidates(request, address)
    ),
    "downloads": _either(_never_read, _many_candidates),
    "export": _a_file,
    "record": _a_file,
    "api-published-download": _a_file,
    "api-published-record": _a_file,
    **dict.fromkeys(
        ("sheet", "what-if", "candidates", "matrix", "pair", "by-rule"), _many_candidates
    ),
    # These count or simulate, and would have to load the compiler first.
    "api-count": lambda request, _: request.method == "POST",
    "counterexample": lambda *_: True,
    "urns": lambda request, _: "seed" in request.GET,
    "contest-urns": _either(lambda request, _: "seed" in request.GET, _many_candidates),
}
