"""The pages, as an organiser's or a voter's browser asks for them."""

import html
import re
from collections.abc import Mapping
from urllib.parse import urlencode

from benchmarks.trials.client import MULTIPART, Answer, Client, with_file
from benchmarks.trials.installation import ORGANISER, Installation

_CSRF = "c" * 32


class Browser:
    def __init__(self, client: Client, **cookies: str) -> None:
        self._client = client
        listed = "; ".join(f"{name}={value}" for name, value in cookies.items())
        self._headers = {"Cookie": f"csrftoken={_CSRF}; {listed}", "X-CSRFToken": _CSRF}

    @classmethod
    def of_organiser(cls, site: Installation) -> "Browser":
        session = site.run("benchmarks.trials.stuffing", "session", ORGANISER)
        return cls(site.client, sessionid=session)

    def get(self, path: str) -> Answer:
        return self._client.send("GET", path, None, self._headers)

    def post(self, path: str, fields: Mapping[str, str]) -> Answer:
        return self._post(path, urlencode(fields), "application/x-www-form-urlencoded")

    def add_voters(self, election_id: str, size: int) -> str:
        """Upload a list, confirm its preview, and give that page's path."""
        lines = "".join(f"Voter {n},voter{n}@example.org\n" for n in range(size))
        return self.upload(f"Name,Email\n{lines}", f"/elections/{election_id}/voters/add/")

    def upload(self, text: str, path: str = "/elections/upload/") -> str:
        """Upload a file, confirm its preview, and give that page's path."""
        kept = self._post(path, with_file(text), MULTIPART).expect(302)
        preview = kept.headers["Location"]
        self._headers["Cookie"] += f"; {kept.headers['Set-Cookie'].partition(';')[0]}"
        self.get(preview).expect(200)
        self.post(preview, {"confirm": ""}).expect(302)
        return preview

    def _post(self, path: str, body: str, kind: str) -> Answer:
        return self._client.send(
            "POST", path, body.encode(), self._headers | {"Content-Type": kind}
        )


def fields_of(page: Answer) -> dict[str, str]:
    """What a page's form would send."""
    pairs = re.findall(r'name="([^"]+)" value="([^"]*)"', page.text)
    return {name: html.unescape(value) for name, value in pairs if name != "csrfmiddlewaretoken"}
