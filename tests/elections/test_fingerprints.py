import hashlib
import json
import re

import pytest

from elections.counts import seats
from elections.lifecycle import transitions
from tests.elections.steps import close, record_of, vote, words
from tests.elections.test_record import run

pytestmark = pytest.mark.usefixtures("no_analysis")


def marks(text):
    return re.findall(r"\b[0-9a-f]{5}(?:-[0-9a-f]{5}){3}\b", text)


def on_the_page(browser, election):
    return marks(words(browser.get(f"/v/{election.pk}/log/")))


def test_the_page_the_mail_and_verify_give_the_same_fingerprints(
    client, make_roll, owner, settings, mailoutbox
):
    settings.SENDS_MAIL, settings.PUBLIC_URL = True, "http://testserver"
    settings.EMAIL_PER_MINUTE = 10**7
    election = make_roll(2)
    (invited,) = {mark for mail in mailoutbox for mark in marks(mail.body)}
    assert on_the_page(client, election) == [invited, invited]
    close(election, "2: Ash Birch")
    (published,) = marks(mailoutbox[-1].body)
    seats.decline(election, 1, "Ash", owner)
    now, *earlier = on_the_page(client, election)
    assert (earlier, len({now, *earlier})) == ([invited, published], 3)
    record = record_of(election)
    assert marks(run(record)[1]) == [now, invited, published]
    assert marks(words(client.get(f"/v/{election.pk}/results/sheet/"))) == [now]
    assert client.get(f"/api/v1/elections/{election.pk}/log/").json()["fingerprints"]["now"] == now
    assert run(record, "--fingerprint", f" {invited.upper()} ")[0] == 0
    status, output = run(record, "--fingerprint", "00000-00000-00000-00000")
    assert (status, "never had the fingerprint" in output) == (1, True)


def test_a_fingerprint_gives_no_hidden_entry_away(client, organiser, make_roll, owner):
    election = close(make_roll(results_for="held"), "2: Ash Birch")
    before = on_the_page(client, election)
    seats.decline(election, 1, "Ash", owner)
    assert on_the_page(client, election) == before != on_the_page(organiser, election)


def test_a_draft_has_none(organiser, draft):
    assert on_the_page(organiser, draft) == []
    assert len(on_the_page(organiser, transitions.open_voting(draft))) == 2


@pytest.mark.any_database
def test_the_documented_procedure_gives_it(client, election):
    def sha256(*lines):
        return hashlib.sha256("".join(line + "\n" for line in lines).encode()).hexdigest()

    def compact(value):
        return json.dumps(value, sort_keys=True, separators=(",", ":"))

    (receipt,) = vote(election, "1: Birch Ash=Cedar")
    record = record_of(close(election))
    digest = sha256(record["lot"]["seed"], receipt.tracker, sha256("1: 2,{1,3}"))
    assert record["log"][-2]["facts"] == {"digest": digest}
    fixed = ("id", "title", "description", "access", "quorum", "quorum_in_percent")
    contest = {
        "number": 1,
        "title": "Chair",
        "candidates": ["Ash", "Birch", "Cedar"],
        "rule": "fb1",
    }
    chain = sha256(
        compact({key: record["election"][key] for key in fixed} | {"contests": [contest]})
    )
    for entry in record["log"]:
        at = entry["at"][:19] + (entry["at"][19:-1] or ".000") + "+00:00"
        chain = sha256(chain, compact([at, entry["by"], entry["action"], entry["facts"], ""]))
    assert on_the_page(client, election)[0].replace("-", "") == chain[:20]
