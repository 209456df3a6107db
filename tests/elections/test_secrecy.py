"""What an organiser, the public or a later reader of the database can learn."""

import logging
import random
import re
from importlib import import_module

import pytest
from django.db import OperationalError, connection
from django.test import Client
from rest_framework.test import APIClient

from elections import urls
from elections.ballots import casting
from elections.counts import seats
from elections.db import wipe
from elections.mail import reminders
from elections.models import Ballot, BallotBox, BallotKey, Organiser
from tests.elections.steps import close, on_disk, ranking, send, stored, vote, words
from tests.elections.test_access import api_requests, paths


@pytest.fixture
def all_seen(organiser, script, owner):
    """Every page, answer, export and admin view that an operator can get."""
    Organiser.objects.filter(pk=owner.pk).update(is_superuser=True)

    def all_seen(election):
        pages = paths("elections", urls.own_election, election)
        pages += paths("v", urls.public_election, election)
        pages += [
            "/",
            "/admin/elections/count/",
            f"/admin/elections/election/{election.pk}/change/",
        ]
        answers = {path: organiser.get(path, follow=True) for path in pages}
        answers |= {path: script.get(path) for _, path in api_requests(election)}
        seen = {path: answer.getvalue().decode() for path, answer in answers.items()}
        del seen[f"/elections/{election.pk}/preview/"]  # Shuffled anew each time.
        return {
            path: re.sub(r'csrfmiddlewaretoken" value="\w+|data-admin-utc-offset="\d+', "", text)
            for path, text in seen.items()
        }

    return all_seen


def test_before_the_close_nothing_that_an_organiser_sees_depends_on_any_ranking(
    make_roll, all_seen
):
    election = make_roll()
    receipts = vote(election, "2: Ash Birch")
    before = all_seen(election)
    for receipt in receipts:
        casting.replace(election, [ranking("Cedar")], receipt.secret)
    assert all_seen(election) == before
    private = [election.seed, *(key for r in receipts for key in (r.tracker, r.secret))]
    assert not [key for key in private if key in str(before)]


def test_after_the_close_nothing_depends_on_who_cast_which_ranking(make_roll, all_seen):
    election = make_roll()
    one, other = vote(election, "1: Ash Birch", "1: Cedar")
    before = stored()
    casting.replace(election, [ranking("Cedar")], one.secret)
    casting.replace(election, [ranking("Ash Birch")], other.secret)
    assert stored() == before[::-1]
    seen = all_seen(close(election))
    assert BallotBox.objects.get().counts == "1: 1,2\n1: 3"
    assert not Ballot.objects.exists()
    with_trackers = {path.split("/")[-2] for path, text in seen.items() if one.tracker in text}
    assert with_trackers == {"record"}
    record = seen[f"/v/{election.pk}/record/"]
    assert not re.search(rf"Voter \d|@|{one.secret}", record)
    assert re.findall(f"{one.tracker}|{other.tracker}", record) == sorted(
        [one.tracker, other.tracker]
    )


def test_no_log_line_or_task_message_holds_a_key_or_a_ranking(smtp, make_roll, client, caplog):
    caplog.set_level(logging.DEBUG, "django")
    caplog.set_level(logging.DEBUG, "celery")
    election = make_roll(shown=False)
    path, code = f"/v/{election.pk}/", smtp.code_of("voter1")
    client.post(path, {"key": code})
    secret = client.cookies["ballot"].value
    send(client, path, 1)
    Client().post(path, {"key": code + "X"})
    again = {"rankings": [[["Birch"]]], "secret": secret, "code": code}
    assert APIClient().post(f"/api/v1/elections/{election.pk}/ballots/", again).status_code == 409
    close(election)
    ours = [r.getMessage() for r in caplog.records if r.name.startswith(("django", "celery"))]
    assert any("Conflict" in line for line in ours)
    assert not re.search(f"{code}|{secret}|Birch|rank-", "\n".join(ours))


def test_after_the_close_neither_sql_nor_the_file_gives_the_order_of_casting(make_roll, make):
    on_disk()
    election, neighbour, draw = make_roll(600), make(), random.Random(1)
    draw.shuffle(election.codes)
    receipts = []
    for turn in range(600):  # Another election shares the pages, and replacing moves rows.
        receipts += vote(election, "1: Cedar Ash")
        vote(neighbour, f"{turn % 3}: Birch")
        casting.replace(election, [ranking("Cedar Ash Birch")], draw.choice(receipts).secret)
    trackers = sorted(receipt.tracker for receipt in receipts)

    key, disk = BallotKey.objects.get(election=election).key.encode(), on_disk()
    assert key in disk
    assert not [t for t in trackers if t.encode() in disk or bytes.fromhex(t) in disk]
    assert len({len(ballot.content) for ballot in election.ballots.all()}) == 1
    neighbours = stored()
    close(election)
    assert key not in on_disk()
    assert len(stored()) == len(neighbours) - 600 == neighbour.ballots.count()
    with connection.cursor() as cursor:
        rows = cursor.execute("SELECT tracker FROM elections_tracker ORDER BY rowid").fetchall()
    assert [tracker for (tracker,) in rows] == trackers
    # Once in the table and once in its key's index. A third would be a ballot's, with its row.
    disk = on_disk()
    stale = [t for t in trackers if disk.count(t.encode()) > 2]
    assert stale == []
    assert not [receipt for receipt in receipts if receipt.secret.encode() in disk]


def test_sqlite_keeps_neither_ballots_nor_the_roll_in_the_order_of_casting(make_roll):
    def places_on_disk():
        assert wipe.erase()
        return [found.start() for found in re.finditer(rb"Voter \d+voter", on_disk())]

    on_disk()
    election = make_roll(40)
    random.Random(1).shuffle(election.codes)
    before = places_on_disk()
    vote(election, "30: Ash")
    assert len(before) >= 40
    assert places_on_disk() == before
    with connection.cursor() as cursor, pytest.raises(OperationalError, match="no such column"):
        cursor.execute("SELECT rowid FROM elections_ballot")


def test_laying_ballots_out_by_slot_keeps_them_and_their_index(election):
    def indexes():
        with connection.cursor() as cursor:
            return connection.introspection.get_constraints(cursor, Ballot._meta.db_table)

    vote(election, "3: Ash", "2: Cedar Birch")
    before = stored(), indexes()
    with connection.schema_editor() as editor:
        migration = import_module("elections.migrations.0009_ballots_in_slot_order")
        migration.drop_row_numbers(None, editor)
    assert (stored(), indexes()) == before


@pytest.mark.skipif(connection.vendor != "postgresql", reason="This is about PostgreSQL's rows.")
def test_after_the_close_postgresqls_hidden_columns_do_not_give_the_order_either(make_roll):
    election = make_roll(40)
    random.Random(1).shuffle(election.codes)
    vote(election, "30: Ash")

    def by_position(table, key):
        with connection.cursor() as cursor:
            rows = cursor.execute(f"SELECT {key}, xmin::text FROM {table} ORDER BY ctid").fetchall()
        return [key for key, _ in rows] == sorted(key for key, _ in rows), len({x for _, x in rows})

    assert by_position("elections_voter", "id") == (False, 31)
    close(election)
    assert by_position("elections_voter", "id") == (True, 1)
    assert by_position("elections_tracker", "tracker") == (True, 1)


def test_the_close_forgets_who_voted_before_a_reminder(smtp, make_roll, owner, later):
    election = make_roll(2, shown=False)
    election.codes = [smtp.code_of("voter1"), smtp.code_of("voter2")]
    vote(election, "1: Ash")
    reminders.send_now(election, owner)
    later(seconds=2)
    assert smtp.recipients("Reminder") == ["voter2"]
    close(election, "1: Birch")
    early, late = ((v.has_voted, v.codes.count(), v.mail.count()) for v in election.voters.all())
    assert early == late


def test_the_close_of_a_roll_wipes_the_pages_that_held_its_reminders(make_roll, monkeypatch):
    wiped, erase = set(), wipe.erase
    monkeypatch.setattr(wipe, "erase", lambda *tables: wiped.update(tables) or erase(*tables))
    close(make_roll(), "1: Ash")
    assert wiped == {BallotKey, *wipe.PERSONAL}


def test_a_reminders_code_opens_results_that_are_for_voters(smtp, make_roll, owner, later):
    election = make_roll(2, shown=False, results_for="voters")
    reminders.send_now(election, owner)
    later(seconds=2)
    assert "Reminder" in smtp.messages[-1]["Subject"]
    code, path = smtp.code_of("voter2"), f"/v/{election.pk}/"
    election.codes = [code]
    close(election, "1: Birch")
    assert "Birch wins" in Client().post(path + "results/", {"key": code}, follow=True).text
    assert "Voting has closed" in Client().post(path, {"key": code}, follow=True).text
    results = f"/api/v1/elections/{election.pk}/results/"
    assert APIClient().get(results, HTTP_VOTER_KEY=code).status_code == 200
    other = close(make_roll(results_for="voters"))
    assert (
        APIClient().get(results.replace(election.pk, other.pk), HTTP_VOTER_KEY=code).status_code
        == 403
    )


@pytest.mark.parametrize("audience", ["voters", "held"])
def test_one_check_guards_results_record_and_what_ifs(
    client, organiser, make_roll, owner, audience
):
    election = close(make_roll(results_for=audience), "2: Birch")
    seats.decline(election, 1, "Birch", owner)
    for path in paths("v", urls.public_election, election):
        if path.startswith(f"/v/{election.pk}/candidates/"):
            continue  # These pages name everyone who stood.
        assert "Birch" not in client.get(path, follow=True).text, path
        assert "Birch" not in client.post(path, {"phi": "0.5"}, follow=True).text, path
    base = f"/api/v1/elections/{election.pk}/"
    assert [APIClient().get(base + what).status_code for what in ("results/", "record/")] == [
        403
    ] * 2
    assert "declined" not in APIClient().get(base + "log/").text
    assert "Birch declined" in words(organiser.get(f"/v/{election.pk}/results/"))
    on_the_wall = organiser.get(f"/elections/{election.pk}/projector/").text
    assert ("elected" in on_the_wall) == (audience == "voters")


def test_voters_only_results_open_to_a_code_or_a_secret(make_roll):
    election = make_roll(results_for="voters")
    (receipt,) = vote(election, "1: Birch")
    close(election)
    for key, allowed in (
        (election.codes[0], True),
        (receipt.secret, True),
        (receipt.tracker, False),
    ):
        page = Client().post(f"/v/{election.pk}/results/", {"key": key}, follow=True)
        answer = APIClient().get(f"/api/v1/elections/{election.pk}/results/", HTTP_VOTER_KEY=key)
        assert ("Birch wins" in page.text, answer.status_code == 200) == (allowed, allowed)


def test_held_results_appear_when_released(client, organiser, make_roll):
    election = close(make_roll(results_for="held"), "1: Birch")
    assert "not yet released" in words(client.get(f"/v/{election.pk}/results/"))
    organiser.post(f"/elections/{election.pk}/release/")
    assert "Birch wins." in words(client.get(f"/v/{election.pk}/results/"))
