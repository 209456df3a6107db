"""A voter's whole visit to the pages, with the requests that a new browser would make."""

import posixpath
import re
from functools import lru_cache
from urllib.parse import quote, urlencode

from benchmarks.trials.client import Answer, Client, require
from benchmarks.trials.polls import Poll, Voter

_HIDDEN = re.compile(r'type="hidden" name="([^"]+)" value="([^"]*)"')
_IN_A_PAGE = re.compile(r'(?:src|href)="(/static/[^"#]+)')
_IN_A_FILE = re.compile(r'(?:^import [^"]*|url\()"(\.[^"]+)"', re.MULTILINE)


def vote_on_pages(poll: Poll, voter: Voter) -> Answer:
    """From the link to the receipt. It is a far lighter client than a real one."""
    visit, path, order = _Visit(poll.client), f"/v/{poll.id}/", voter.orders[0]
    ballot = visit.submit(path, visit.open(path), {"key": voter.code})
    voter.secret = visit.cookies["ballot"]
    places = {f"rank-1-{candidate}": str(place) for place, candidate in enumerate(order, 1)}
    receipt = visit.submit(path, visit.submit(path, ballot, places), {"step": "send"})
    require("Your ballot is in" in receipt.text, "The pages gave no receipt.")
    voter.acknowledged = order
    return receipt


class _Visit:
    def __init__(self, client: Client) -> None:
        self.cookies: dict[str, str] = {}
        self._client, self._fetched = client, set[str]()

    def open(self, path: str) -> Answer:
        page = self._send("GET", path).expect(200)
        for file in _IN_A_PAGE.findall(page.text):
            self._fetch(file)
        return page

    def submit(self, path: str, page: Answer, typed: dict[str, str]) -> Answer:
        body = urlencode(dict(_HIDDEN.findall(page.text)) | typed).encode()
        return self.open(self._send("POST", path, body).expect(302).headers["Location"])

    def _fetch(self, file: str) -> None:
        if file not in self._fetched:
            self._fetched.add(file)
            text = self._client.send("GET", file, None, {}).expect(200).text
            for needed in _needs(file, text) if file.endswith((".css", ".js")) else ():
                self._fetch(needed)

    def _send(self, method: str, path: str, body: bytes | None = None) -> Answer:
        headers = {
            "Content-Type": "application/x-www-form-urlencoded",
            "Cookie": "; ".join(map("=".join, self.cookies.items())),
        }
        answer = self._client.send(method, path, body, headers)
        for cookie in answer.cookies:
            name, _, value = cookie.partition(";")[0].strip().partition("=")
            self.cookies[name] = value
            if "Max-Age=0" in cookie:
                del self.cookies[name]
        return answer


@lru_cache
def _needs(file: str, text: str) -> list[str]:
    """The modules that a script imports, or the fonts of a style sheet."""
    folder = posixpath.dirname(file)
    return [quote(posixpath.normpath(f"{folder}/{each}")) for each in _IN_A_FILE.findall(text)]
