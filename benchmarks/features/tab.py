"""A browser without scripts: it keeps cookies, follows redirects and fills in forms."""

from collections.abc import Mapping
from html.parser import HTMLParser
from typing import Any, Self
from urllib.parse import urljoin

import requests

from benchmarks.trials.client import require


class Form:
    """Its `fields` hold what the page filled in."""

    def __init__(self, action: str) -> None:
        self.action = action
        self.fields: dict[str, str] = {}
        self.names: list[str] = []
        self.buttons: list[str] = []


class _Forms(HTMLParser):
    """The forms of a page's main part that change something."""

    def __init__(self, page: str) -> None:
        super().__init__()
        self.found: list[Form] = []
        self._form = Form("")
        self.feed(page[page.index("<main") :])

    def handle_starttag(self, tag: str, attributes: list[tuple[str, str | None]]) -> None:
        given = {key: value or "" for key, value in attributes}
        if tag == "form":
            self._form = Form(given.get("action", ""))
            self.found += [self._form] * (given.get("method") == "post")
        elif tag == "option" and "selected" in given:
            self._form.fields[self._form.names[-1]] = given["value"]
        elif tag == "button":
            self._form.buttons.append(given.get("value", ""))
        elif "name" in given:
            self._form.names.append(given["name"])
            if given.get("type") not in ("radio", "checkbox", "file") or "checked" in given:
                self._form.fields[given["name"]] = given.get("value", "")


class Tab:
    def __init__(self, port: int, **cookies: str) -> None:
        self.url, self.text, self._session = f"http://127.0.0.1:{port}/", "", requests.Session()
        self._session.trust_env = False
        self._session.cookies.update(cookies)

    def visit(self, path: str) -> Self:
        return self._show(self._session.get(urljoin(self.url, path)))

    def form(self, having: str = "") -> Form:
        """The first on the page, or the first that has such a field."""
        return next(form for form in _Forms(self.text).found if not having or having in form.names)

    def send(self, form: Form, files: Mapping[str, bytes] = {}, /, **typed: Any) -> Self:
        """Submit a form. The answer must not be that form again, with an error."""
        uploads = {name: ("upload", data) for name, data in files.items()}
        address = urljoin(self.url, form.action)
        self._show(self._session.post(address, form.fields | typed, files=uploads))
        require('aria-invalid="true"' not in self.text, f"{address} refused what was typed.")
        return self

    def _show(self, answer: requests.Response) -> Self:
        require(answer.ok, f"{answer.url} gave {answer.status_code}.")
        self.url, self.text = answer.url, answer.text
        return self
