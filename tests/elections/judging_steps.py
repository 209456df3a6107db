"""A script's view of a jury or a pairwise poll."""

import json

from rest_framework.test import APIClient

from elections.ballots.casting import new_secret
from tests.elections.steps import audited


class Person:
    """A judge or a voter, by code or else by secret."""

    def __init__(self, election, code=None):
        self.key = {"code": code} if code else {"secret": new_secret()}
        self._base, self._client = f"/api/v1/elections/{election.pk}/", APIClient()

    def next(self, **body):
        return self._client.post(self._base + "next/", self.key | body)

    def put(self, **body):
        return self._client.put(self._base + "judgement/", self.key | body)

    def ranks(self, text, **body):
        """ranks("Ash Birch=Cedar") gives the stored ranking in the same notation."""
        answer = self.put(ranking=[place.split("=") for place in text.split()], **body)
        assert answer.status_code == 200, answer.text
        places = answer.json()["ranking"]
        return " ".join(each if isinstance(each, str) else "=".join(each) for each in places)

    def prefers(self, text, **body):
        return self.put(pair=text.split(), **body)


def people(election):
    return [Person(election, code) for code in election.codes]


class Chair:
    def __init__(self, script, election):
        self._base, self._script = f"/api/v1/elections/{election.pk}/", script

    def post(self, what, **body):
        return self._script.post(f"{self._base}{what}/", body)

    def do(self, what, **body):
        answer = self.post(what, **body)
        assert answer.status_code == 200, answer.text
        return answer.json()

    def get(self, what="standings"):
        answer = self._script.get(f"{self._base}{what}/")
        assert answer.status_code == 200, answer.text
        return answer.json()

    def looks(self):
        return {row["name"]: row["looks"] for row in self.get()["standings"] if row["looks"]}

    def close(self):
        """The record, once it is verified."""
        self.do("close")
        record = json.loads(self._script.get(f"{self._base}record/").getvalue())
        assert audited(record).differences == ()
        return record
