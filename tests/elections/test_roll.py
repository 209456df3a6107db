import csv
import re

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from elections.ballots import casting
from elections.errors import Refused
from elections.lifecycle import drafts
from elections.models import Election, Mail, Pending, Voter
from tests.elections.steps import (
    close,
    contest_page,
    everything,
    logged,
    on_disk,
    record_of,
    vote,
    words,
)

CODE = r"\b\w{4}-\w{4}-\w{4}\b"


def add(organiser, election, **fields):
    preview = organiser.post(f"/elections/{election.pk}/voters/add/", fields, follow=True)
    return preview, lambda: organiser.post(preview.wsgi_request.path, {"confirm": ""}, follow=True)


def cast(election, code):
    return casting.cast(election, [[["Ash"]]], casting.new_secret(), code)


def test_a_list_is_previewed_with_its_problems_before_anyone_is_added(organiser, make_roll):
    election = make_roll(1, opened=False)
    preview, confirm = add(
        organiser, election, text="Elm <elm@example.org>\nvoter1@example.org\nx@"
    )
    assert "1 voter can be added. 2 cannot." in words(preview)
    assert "2 voter1@example.org This address is already on the roll. 3 x@" in words(preview)
    assert election.voters.count() == 1
    assert "Added 1 voter." in words(confirm())
    assert "That preview has been used" in words(confirm())
    assert [str(voter) for voter in election.voters.all()] == ["Voter 1", "Elm"]


def test_an_unconfirmed_list_is_forgotten(organiser, make_roll, later):
    file = SimpleUploadedFile("members.csv", b"Name;Email\nElm;elm@example.org")
    add(organiser, make_roll(), file=file)
    assert Pending.objects.get().files.count() == 1
    assert b"elm@example.org" not in on_disk()
    later(minutes=61)
    assert not Pending.objects.exists()


def test_a_roll_has_the_same_questions_and_changeable_roles_as_ballots(organiser, make_roll):
    election = make_roll(0, opened=False)
    text = "Name,Work email,Home email,Weight\nElm,a@example.org,b@example.org,2"
    preview, confirm = add(organiser, election, text=text)
    assert "Where should each voting code go?" in words(preview)
    assert "Added" not in words(confirm())
    path = preview.wsgi_request.path
    assert "one vote" in words(organiser.post(path, {"file0-role-3": "email"}, follow=True))
    organiser.post(path, {"file0-answer": "columns=4=unused"})
    assert "Added 1 voter." in words(confirm())
    assert list(election.voters.values_list("name", "email")) == [("Elm", "b@example.org")]


def test_a_script_previews_a_list_and_nothing_is_stored(script, client, make_roll):
    election = make_roll(1, opened=False)
    path = f"/api/v1/elections/{election.pk}/voters/preview/"

    def post(text, **options):
        file = SimpleUploadedFile("list.csv", text.encode())
        return script.post(path, {"file": file, **options}, format="multipart")

    text = "Member,Email,Weight\nElm,elm@example.org,2\nOak,voter1@example.org,1"
    asked = post(text)
    assert (asked.status_code, list(asked.json())) == (400, ["columns"])
    assert 'Give columns={"3": "unused"}' in asked.json()["columns"][0]
    assert post(text, columns='{"Weight": "unused"}').json() == {
        "voters": [{"name": "Elm", "email": "elm@example.org"}],
        "problems": ["Row 3, “Oak <voter1@example.org>”: This address is already on the roll."],
        "notes": ["Columns that are not read: “Weight”."],
    }
    assert (election.voters.count(), Pending.objects.count()) == (1, 0)
    assert b"elm@" not in on_disk()
    assert script.post(path, {}).status_code == 400
    assert client.post(path, {"text": "Elm"}).status_code == 401


def test_what_blocks_opening_is_listed_until_it_is_done(organiser):
    fields = {"title": "Chair", "candidates": "Ash\nBirch", "access": "roll", "quorum": "2"}
    page = organiser.post("/elections/new/", fields, follow=True)
    election = Election.objects.get()
    base = election.get_absolute_url()
    assert "Choose the rule that decides “Chair”. Add the voters." in words(page)
    assert "Voting cannot open yet" in words(organiser.post(base + "open/", follow=True))
    choice = organiser.get(contest_page(election) + "rule/")
    assert "beats every rival head to head always wins" in words(choice)
    assert " checked" not in choice.text
    organiser.post(contest_page(election) + "rule/", {"rule": "fb1"})
    add(organiser, election, text="Elm")[1]()
    assert "Lower the quorum, which a roll of 1 voter cannot meet" in words(organiser.get(base))
    add(organiser, election, text="Oak")[1]()
    assert "0 of 2 have voted" in words(organiser.post(base + "open/", follow=True))


def test_with_no_mail_the_page_says_so_and_codes_come_as_a_spreadsheet(organiser, make_roll):
    election = make_roll(0, opened=False)
    add(organiser, election, text="=HYPERLINK(1) <elm@example.org>\nOak")[1]()
    base = election.get_absolute_url()
    page = words(organiser.post(base + "open/", follow=True))
    assert "This server cannot send mail" in page
    assert "2 voters cannot vote until you give them a code" in page
    assert not Mail.objects.exists()
    assert "cannot send mail" in words(organiser.post(base + "test-mail/", follow=True))
    file = organiser.post(base + "codes/", {"shape": "csv"}).content.decode("utf-8-sig")
    rows = list(csv.DictReader(file.splitlines()))
    assert [(row["name"], row["link"]) for row in rows] == [("'=HYPERLINK(1)", ""), ("Oak", "")]
    assert logged(election)[-1] == "Was shown 2 voting codes."
    election.refresh_from_db()
    assert cast(election, rows[1]["code"]).new
    assert "has been given one" in words(organiser.post(base + "codes/", {"shape": "csv"}))


def test_slips_are_refused_while_links_would_point_at_loopback(organiser, make_roll, settings):
    election = make_roll(shown=False)
    path = f"/elections/{election.pk}/codes/"
    assert "Slips to print" not in words(organiser.get(path))
    assert "put that address in CREDENCE_URL" in words(organiser.post(path, {"shape": "slips"}))
    assert not any("shown" in text for text in logged(election))
    settings.PUBLIC_URL = "http://127.0.0.1:8000"
    assert "Slips to print" in words(organiser.get(path))
    page = organiser.post(path, {"shape": "slips"})
    assert page.text.count('class="qr"') == len(set(re.findall(CODE, words(page)))) == 3


@pytest.mark.parametrize(
    "typed",
    [str.lower, lambda c: c.replace("-", " "), lambda c: f"http://x/v/y/#{c}", lambda c: f" {c}\n"],
)
def test_a_code_can_be_typed_loosely(make_roll, typed):
    election = make_roll()
    assert cast(election, typed(election.codes[0].replace("0", "O").replace("1", "l"))).new


def test_a_code_works_in_its_own_election_only_and_is_not_stored(make_roll):
    first, second = make_roll(), make_roll()
    with pytest.raises(Refused, match="not valid in this election"):
        cast(second, first.codes[0])
    rows = str(everything())
    assert first.codes[0] not in rows
    assert first.codes[0].replace("-", "") not in rows


def test_only_those_who_have_not_voted_can_be_removed_or_given_a_new_code(organiser, make_roll):
    election = make_roll()
    vote(election, "1: Ash")
    voted, lost, gone = (f"/elections/{election.pk}/voters/{v.pk}/" for v in election.voters.all())
    for action in ("remove", "show"):
        assert "Voter 1 has voted, so cannot be" in words(organiser.post(voted, {"action": action}))
    (new,) = re.findall(CODE, words(organiser.post(lost, {"action": "show"})))
    organiser.post(gone, {"action": "remove"})
    for old in election.codes:
        with pytest.raises(Refused, match="not valid"):
            cast(election, old)
    assert cast(election, new).new
    assert logged(election)[-3:] == [
        "Replaced the code of 1 voter, who had not voted.",
        "Was shown 1 voting code.",
        "Removed 1 voter, who had not voted, from the roll.",
    ]


def test_the_roll_shows_who_has_yet_to_vote(organiser, make_roll):
    election = make_roll()
    vote(election, "2: Ash")
    page = organiser.get(f"/elections/{election.pk}/voters/?show=waiting")
    assert "3 voters, of whom 2 have voted" in words(page)
    assert re.findall(r"Voter \d", page.text) == ["Voter 3"]


def test_a_closed_roll_is_fixed(organiser, make_roll):
    election = close(make_roll())
    assert "the roll can no longer be changed" in words(add(organiser, election, text="Elm")[1]())


def test_a_copy_has_the_ballot_and_the_roll_but_no_votes_or_codes(organiser, owner, make_roll):
    election = make_roll(quorum=2, results_for="voters")
    close(election, "2: Ash")
    organiser.post(f"/elections/{election.pk}/copy/", {"with_roll": "on"})
    copy = Election.objects.get(state="draft")
    assert (copy.title, copy.quorum, copy.results_for, copy.seed) == (
        "Copy of AGM",
        2,
        "voters",
        "",
    )
    assert copy.contests.get().frozen == election.contests.get().frozen
    assert [(v.has_voted, v.codes.count()) for v in copy.voters.all()] == [(False, 0)] * 3
    assert not drafts.copy(election, owner, with_roll=False).voters.exists()


def test_erasing_personal_data_keeps_the_record(organiser, make_roll):
    election = close(make_roll(), "2: Ash")
    before = record_of(election)
    assert "voter1@example.org" in str(everything())
    organiser.post(f"/elections/{election.pk}/erase-voters/")
    assert not re.search(r"voter\d@|Voter \d", str(everything()))
    after = record_of(election)
    assert after["log"].pop()["action"] == "erased"
    assert after == before
    assert not re.search(rb"voter\d@|Voter \d", on_disk())


def test_deleting_an_election_deletes_its_roll(organiser, make_roll):
    organiser.post(f"/elections/{close(make_roll(), '1: Ash').pk}/delete/")
    assert not Voter.objects.exists()
    assert b"voter1@" not in on_disk()
