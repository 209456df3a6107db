import json
import re

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client

from elections.counts import seats
from elections.db import pending
from elections.files import uploads
from elections.models import BallotBox, Election, Pending
from rules import InputError
from rules.formats.remarks import WORDING
from tests.elections.steps import count_of, on_disk, record_of, typed_into, words
from tests.elections.test_record import run
from tests.rules.files import PAIRS, rows_of, workbook
from tests.rules.test_combining import NORTH, SOUTH

TREES = "# TITLE: Trees\n# ALTERNATIVE NAME 1: Ash\n# ALTERNATIVE NAME 2: Birch\n3: 2,1,2\n1: 1\n"
FORM = (
    "Timestamp,Email,Name,Chair [Ash],Chair [Birch],Chair [Cedar],"
    "Tea [1st choice],Tea [2nd choice]\n"
    "2031/05/04 19:07:11,quill@example.org,Quillon Vexley,1,2,No opinion,Green,Mint\n"
    "2031/05/04 19:09:45,yarrow@example.org,Yarrow Zed,1,,2,Mint,\n"
)


def files(*contents):
    data = (each if isinstance(each, bytes) else each.encode() for each in contents)
    return [SimpleUploadedFile(f"part{n}", each) for n, each in enumerate(data, 1)]


def preview(browser, *contents, **fields):
    return browser.post("/elections/upload/", {"file": files(*contents), **fields}, follow=True)


def send(browser, page, **fields):
    """Post the page as it stands, with these fields changed."""
    state = page.context["state"]
    posted = json.loads(state)["shown"] | {"state": state} | fields
    return browser.post(page.wsgi_request.path, posted, follow=True)


def changing(page, name):
    """The names of the fields that merge and drop a candidate."""
    return next((a.name, b.name) for own, a, b in page.context["form"].changes() if own == name)


def test_a_file_is_previewed_and_then_becomes_a_closed_counted_election(organiser):
    page = preview(organiser, TREES)
    for shown in (
        "4 ballots for 2 candidates",
        "Read as: PrefLib, from part1.",
        "Birch, then Ash. 3",
    ):
        assert shown in words(page)
    assert "3 ballots ranked someone twice" in words(page)
    assert typed_into(page, "title") == "Trees"
    assert not Election.objects.exists()
    text = words(send(organiser, page, confirm="", rule="g"))
    election = Election.objects.get()
    assert (election.title, election.state, election.turnout) == ("Trees", "closed", 4)
    assert "Birch wins." in text
    assert "3 ballots ranked someone twice" in text
    assert count_of(election).document["source"] == "part1"
    assert "has been used" in words(send(organiser, page, confirm=""))
    assert (Election.objects.count(), Pending.objects.count()) == (1, 0)


def test_repairs_are_stored_as_codes_and_worded_when_shown(organiser, monkeypatch):
    page = preview(organiser, TREES)
    monkeypatch.setitem(WORDING, "ranked-twice", lambda remark: f"Doubles: {remark.number}.")
    assert "Doubles: 3." in words(send(organiser, page))
    results = send(organiser, page, confirm="")
    (stored,) = BallotBox.objects.get().repairs
    assert {key: value for key, value in stored.items() if value} == {
        "code": "ranked-twice",
        "number": 3,
    }
    monkeypatch.setitem(WORDING, "ranked-twice", lambda remark: f"Repeats: {remark.number}.")
    assert "Repeats: 3." in words(Client().get(results.wsgi_request.path))


def test_a_repair_from_the_first_release_is_shown_as_written(organiser, client):
    results = send(organiser, preview(organiser, TREES), confirm="")
    BallotBox.objects.update(repairs=[{"code": "as-written", "text": "1 ballot was torn."}])
    assert "1 ballot was torn." in words(client.get(results.wsgi_request.path))


@pytest.mark.any_database
def test_which_number_is_best_is_asked_however_its_note_is_worded(organiser, monkeypatch):
    assert "Which number is best?" not in words(preview(organiser, TREES))
    page = preview(organiser, "Ash,Birch\n1,2\n")
    monkeypatch.setitem(WORDING, "lowest-is-best", lambda remark: "Small is good.")
    text = words(send(organiser, page))
    for shown in ("Which number is best?", "Small is good.", "Ash, then Birch."):
        assert shown in text
    text = words(send(organiser, page, **{"file0-best": "highest"}))
    assert "Birch, then Ash." in text
    assert "Small is good." not in text


@pytest.mark.any_database
def test_the_first_ballots_are_those_at_the_top_of_the_file(organiser):
    text = words(preview(organiser, text="Cy = Bo\n2:\nAl > Bo\n"))
    assert "Read as: ABIF or typed rankings, from pasted text." in text
    assert "Cy and Bo equally. 1 Blank. 2 Al, then Bo. 1" in text


@pytest.mark.parametrize("content", [FORM, workbook(rows_of(FORM))], ids=["csv", "xlsx"])
def test_the_page_asks_which_question_and_never_stores_who_voted(organiser, content):
    page = preview(organiser, content)
    assert "There are 2 ranking questions. “Chair” “Tea”" in words(page)
    assert "Quillon Vexley" in words(page)
    assert not re.search(rb"quill@|Vexley|19:07:11", on_disk())
    page = send(organiser, page, **{"file0-answer": "question=2"})
    assert "Green, then Mint." in words(page)
    page = send(organiser, page, **{"file0-question": "1"})
    assert "Ash, then Birch. No opinion on Cedar." in words(page)
    assert "The lowest number is taken as the best" in words(page)
    assert "Birch, then Ash. No opinion" in words(
        send(organiser, page, **{"file0-best": "highest"})
    )
    send(organiser, page, confirm="")
    assert count_of(Election.objects.get()).document["wins"] == [[0, 2, 1], [0, 0, 0], [0, 1, 0]]
    assert b"Cedar" in on_disk()
    assert not re.search(rb"quill@|Vexley|19:07:11", on_disk())


@pytest.mark.any_database
def test_a_files_own_settings_are_the_start_and_can_be_changed(organiser):
    ballots = "#/Number of Seats: 2\n#/Implicit Ranking: false\nA > B\nB > C"
    page = preview(organiser, ballots)
    assert typed_into(page, "seats") == "2"
    assert 'value="ignored" checked' in page.text
    send(organiser, page, confirm="")
    send(organiser, preview(organiser, ballots), confirm="", seats=1, unranked="last")
    stored = {
        (c.settings.seats, c.settings.unranked)
        for e in Election.objects.all()
        for c in e.contests.all()
    }
    assert stored == {(2, "ignored"), (1, "last")}


@pytest.mark.any_database
def test_files_that_disagree_on_seats_need_an_answer(organiser):
    page = preview(organiser, "{seats: 1}\nA > B > C", "{seats: 2}\nC > B > A")
    assert "different numbers of seats" in words(page)
    assert "seats. Choose one." in words(send(organiser, page, confirm=""))
    assert not Election.objects.exists()


@pytest.mark.any_database
def test_write_ins_are_merged_and_dropped_in_the_preview(organiser):
    page = preview(organiser, "2: Jo > UWI > Bo\n1: Joanna")
    changes = {changing(page, "Jo")[0]: "Joanna", changing(page, "UWI")[1]: "on"}
    assert "Joanna, then Bo. 2" in words(send(organiser, page, **changes))
    assert "nothing to decide" in words(send(organiser, page, confirm="", seats=2, **changes))
    assert "Dropped from every ballot: UWI." in words(send(organiser, page, confirm="", **changes))
    assert BallotBox.objects.get().counts == "1: 1\n2: 1,2"


@pytest.mark.any_database
def test_files_that_agree_alone_and_not_together_are_warned_of(organiser):
    warning = "each file alone elects A, but together they elect C."
    page = preview(organiser, NORTH, SOUTH)
    assert warning in words(send(organiser, page, rule="kemeny"))
    assert "each file alone" not in words(send(organiser, page, rule="borda"))
    send(organiser, page, rule="kemeny", confirm="")
    election = Election.objects.get()
    assert warning in words(organiser.get(f"/v/{election.pk}/results/"))
    assert warning in words(organiser.get(f"/v/{election.pk}/results/sheet/"))
    downloaded = organiser.get(f"/v/{election.pk}/results/1/downloads/results.json").getvalue()
    assert warning in downloaded.decode()
    assert "each file" not in str(BallotBox.objects.get().warnings)


@pytest.mark.parametrize("rule", ["fb1", "stv"])
@pytest.mark.parametrize("content", [PAIRS, "A,B,C\n1,No opinion,\n2,1,No opinion\n3,2,1\n"])
def test_the_record_of_ballots_with_no_opinion_verifies(organiser, content, rule):
    send(organiser, preview(organiser, content), confirm="", rule=rule, unranked="last")
    record = record_of(Election.objects.get())
    assert run(record)[0] == 0
    for line in record["contests"][0]["ballots"]:
        line.pop("unranked", None)
    assert run(record)[0] == 1


def test_a_broken_file_is_refused_with_its_name_and_line_and_the_text_is_kept(organiser):
    page = preview(organiser, TREES, TREES + "1: 3\n", text="A > B")
    assert "part2 could not be read. Line 6: “3” is not the number" in words(page)
    assert typed_into(page, "text") == "A > B"
    assert "Choose a file, or paste" in words(preview(organiser))
    assert not Pending.objects.exists()


def test_a_preview_is_its_organisers_alone_and_can_be_discarded(client, organiser, outsider):
    page = preview(organiser, TREES)
    client.force_login(outsider)
    assert "Birch" not in send(client, page, confirm="").text
    send(organiser, page, cancel="")
    assert (Election.objects.count(), Pending.objects.count()) == (0, 0)


def test_a_script_imports_files(script):
    def post(**fields):
        return script.post("/api/v1/import/", {"file": files(FORM), **fields}, format="multipart")

    assert "Give question=1 (“Chair”) or question=2 (“Tea”)." in post().json()["question"][0]
    report = post(question="tea", preview=True, rename='{"Mint": "Peppermint"}').json()
    roles = dict.fromkeys("123456", "unused") | {"7": "rank:1", "8": "rank:2"}
    mapping = {"separator": "comma", "header_rows": 1, "columns": roles}
    assert report["files"] == [
        {"name": "part1", "format": "by-rank", "ballots": 2, "mapping": mapping}
    ]
    assert (report["candidates"], Election.objects.count()) == (["Green", "Peppermint"], 0)
    made = post(question="1", rule="kemeny", drop=["Cedar"])
    assert (made.status_code, made.json()["title"], made.json()["state"]) == (
        201,
        "Chair",
        "closed",
    )
    (document,) = script.get(f"/api/v1/elections/{made.json()['id']}/results/").json()["contests"]
    assert (document["wins"], document["elected"]) == ([[0, 2], [0, 0]], ["Ash"])


@pytest.mark.parametrize(
    "ballots",
    [
        {"text": "3: A > B\nB"},
        {"candidates": ["A", "B"], "rankings": [[["A"], ["B"]], [["B"]]], "counts": [3, 1]},
    ],
)
def test_a_script_counts_in_one_request_and_nothing_is_stored(client, script, ballots):
    document = script.post("/api/v1/count/", ballots | {"rules": ["fb1"], "phi": 0.5}).json()
    assert document["results"]["fb1"]["probability"] == pytest.approx({"A": 0.8, "B": 0.2})
    assert not Election.objects.exists()
    for path in ("count", "import"):
        assert client.post(f"/api/v1/{path}/", ballots, "application/json").status_code == 401


@pytest.mark.parametrize(
    ("body", "field"),
    [
        ({}, "non_field_errors"),
        ({"text": "A > B\n2: A, B"}, "text"),
        ({"text": "A > B", "seats": 2}, "seats"),
        ({"text": "A > B", "drop": ["C"]}, "drop"),
        ({"text": "A > B", "rename": ["A"]}, "rename"),
        ({"text": "A > B", "encoding": "klingon"}, "encoding"),
        ({"text": "A,B\n1,2", "columns": {"1": "candidate:\0"}}, "columns"),
        ({"text": "A > B", "ruel": "g"}, "ruel"),
        ({"rankings": [[["A"]]]}, "candidates"),
        ({"candidates": ["A"], "rankings": [[["B"]]]}, "rankings"),
    ],
)
@pytest.mark.parametrize("path", ["count", "import"])
@pytest.mark.any_database
def test_a_scripts_mistake_names_the_field(script, path, body, field):
    answer = script.post(f"/api/v1/{path}/", body)
    assert (answer.status_code, list(answer.json())) == (400, [field])


def test_a_sole_candidate_has_a_results_page_and_can_decline(script, client, owner):
    election = Election.objects.get(
        pk=script.post("/api/v1/import/", {"text": "3: A"}).json()["id"]
    )
    assert "A wins. There is no other candidate." in words(client.get(f"/v/{election.pk}/results/"))
    seats.decline(election, 1, "A", owner)
    assert "Nobody is elected." in words(client.get(f"/v/{election.pk}/results/sheet/"))
    assert run(record_of(election))[0] == 0


UNKNOWN = "Who,Gold,Silver,Seats held\nQuillon Vexley,Ash,Birch,3\nYarrow Zed,Birch,Ash,2\n"


def test_roles_are_changed_in_the_preview_and_outlast_a_reload(organiser):
    page = preview(organiser, UNKNOWN)
    assert "The header does not say what columns 2 (“Gold”) and 3 (“Silver”) hold." in words(page)
    page = send(organiser, page, **{"file0-answer": "columns=2-3=rank"})
    page = send(organiser, page, **{"file0-role-4": "count"}, title="Medals")
    page = send(organiser, page, **{"file0-rank-2": "2", "file0-rank-3": "1"})
    page = organiser.get(page.wsgi_request.path)
    assert "Birch, then Ash. 3 Ash, then Birch. 2" in words(page)
    send(organiser, page, confirm="")
    assert (Election.objects.get().title, BallotBox.objects.get().counts) == (
        "Medals",
        "3: 1,2\n2: 2,1",
    )


@pytest.mark.any_database
def test_nothing_is_counted_in_a_way_that_the_page_did_not_show(organiser):
    page = preview(organiser, "Ash,Birch\n1,2\n")
    turned = send(organiser, page, confirm="", **{"file0-best": "highest"})
    assert "Check it, and confirm again." in words(turned)
    assert not Election.objects.exists()
    # The first page, as in another tab, still counts what it shows.
    send(organiser, page, confirm="")
    assert BallotBox.objects.get().counts == "1: 1,2"


@pytest.mark.any_database
def test_a_setting_that_was_left_alone_follows_the_file_when_it_is_read_another_way(organiser):
    page = preview(organiser, "Rank 1,Rank 2\nAsh,Birch\nCedar,Ash\n")
    page = send(organiser, page, **{"file0-role-1": "winner", "file0-role-2": "loser"})
    send(organiser, page, confirm="")
    assert Election.objects.get().contests.get().settings.unranked == "ignored"


@pytest.mark.any_database
def test_a_mistake_is_shown_by_the_button_and_keeps_every_other_edit(organiser):
    page = preview(organiser, "2: Jo > UWI > Bo\n1: Joanna")
    merged, dropped = changing(page, "Jo")[0], changing(page, "UWI")[1]
    page = send(organiser, page, seats="0", **{merged: "Joanna", dropped: "on"})
    assert "Joanna, then Bo. 2" in words(page)
    assert "greater than or equal to 1" in page.text.partition('id="status"')[2]
    page = send(organiser, page, seats="1", **{merged: "UWI"})
    assert "cannot count as “UWI”" in page.text.partition('id="status"')[2]
    assert (typed_into(page, merged), "then Bo" in words(page)) == ("UWI", False)


def test_a_second_preview_leaves_the_first_alone_until_there_are_too_many(organiser, monkeypatch):
    monkeypatch.setattr(pending, "MOST_PREVIEWS", 2)
    first, second, _ = (preview(organiser, f"{name} > Zed") for name in ("Al", "Bo", "Cy"))
    assert "Bo wins" in words(send(organiser, second, confirm=""))
    assert "later ones have taken its place" in words(send(organiser, first, confirm=""))


def test_only_the_browser_that_began_a_preview_can_open_its_file(client, organiser, owner):
    page = preview(organiser, FORM)
    client.force_login(owner)
    text = words(client.get(page.wsgi_request.path, follow=True))
    assert ("only in the browser that began it" in text, "Vexley" in text) == (True, False)
    (cookie,) = (c for name, c in organiser.cookies.items() if name.startswith("preview-"))
    assert (cookie["path"], cookie["httponly"]) == (page.wsgi_request.path, True)
    assert cookie.value.encode() not in on_disk()


@pytest.mark.any_database
def test_files_with_one_header_share_their_answers_and_the_us_rules_hold_for_all(organiser):
    north, south = (
        "Rank 1,Rank 2,Rank 3,wt\n" + row for row in ("A,B|C,D,2\nB,C,D,1", "B,A,C,4\nC,B,A,1")
    )
    page = preview(organiser, north, south, "A > C = D > B")
    assert "Your answer is also for part2." in words(page)
    page = send(organiser, page, overvote="end", **{"file0+1-answer": "columns=4=count"})
    assert "9 ballots for 4 candidates" in words(page)
    assert "part3: 1 ballot ended at an overvote" in words(page)
    assert "part1: 2 ballots ended at an overvote" in words(page)


@pytest.mark.any_database
def test_the_encoding_is_shown_with_its_names_and_can_be_changed(organiser):
    page = preview(organiser, "2: Dvořák > Bo".encode("cp1250"))
    assert "Change this if a name is misspelt: Dvoøák." in words(page)
    assert "Dvořák, then Bo." in words(send(organiser, page, **{"file0-encoding": "cp1250"}))


@pytest.mark.any_database
def test_cells_and_headings_stay_text_in_the_preview(organiser):
    table = '"<i,>",<b\n<script>1</script>,<u\n<u,<script>1</script>'
    page = preview(organiser, table, format="by-rank")
    assert "<script>1</script>" in words(page)
    assert not re.search(r"<i,|<b\b|<u\b|<script>1", page.text)


def test_a_judges_ballots_are_stored_together_with_no_name_and_no_order(organiser):
    log = "judge,winner,loser\nVexley,B,A\nYarrow,A,B\nVexley,C,A\n"
    page = preview(organiser, log)
    assert "They come from 2 judges" in words(page)
    send(organiser, page, confirm="")
    assert BallotBox.objects.get().raters == "1: 1,2|\n1: 3,2|\n\n1: 2,1|"
    assert b"Vexley" not in on_disk()


@pytest.mark.any_database
def test_a_script_is_asked_by_option_and_answers_with_the_same_mapping(script):
    def post(**fields):
        return script.post("/api/v1/count/", {"text": UNKNOWN, "rules": ["g"], **fields}).json()

    assert 'Give columns={"2-3": "rank"} (they hold names' in post()["columns"][0]
    assert post(columns={"2-3": "rank", "Seats held": "count"})["wins"] == [[0, 3], [2, 0]]
    form = {"file": files(UNKNOWN), "columns": '{"2-3": "rank", "4": "unused"}', "preview": True}
    assert script.post("/api/v1/import/", form, format="multipart").json()["ballots"] == 2


@pytest.mark.any_database
def test_an_answer_reaches_only_the_files_that_it_is_about(organiser):
    north, south = "Vote\nGold,Silver\nAnn,Bo\nBo,Ann\nAnn,Bo", "Vote\nSilver,Gold\nBo,Ann\nAnn,Bo"
    page = preview(organiser, north, south, north + "\nBo,Ann")
    assert re.findall(r'name="(file[\d+]+)-answer"', page.text)[0] == "file0+2"
    page = send(organiser, page, **{"file0+2-answer": "columns=1-2=rank"})
    assert "There is a question about part2." in words(page)
    page = send(organiser, page, **{"file1-answer": "columns=2,1=rank"})
    leave_out = {"file0-which_rows": "3", "file0-use_rows": "unused", "file0-set": "rows"}
    page = send(organiser, page, **leave_out, **{"file0-rank-1": "2", "file0-rank-2": "1"})
    assert "Read part3 this way too" in words(page)
    send(organiser, send(organiser, page, **{"file0+2-copy": "all"}), confirm="")
    box = BallotBox.objects.get()
    assert (box.counts, box.source) == ("4: 1,2\n4: 2,1", "part1, part2 and part3")


@pytest.mark.any_database
def test_an_encoding_that_is_given_leaves_a_unicode_file_alone(script):
    both = files("Dvořák > Bo".encode("cp1250"), "Bo > Dvořák")
    form = {"file": both, "encoding": "cp1250", "preview": True}
    assert script.post("/api/v1/import/", form, format="multipart").json()["candidates"] == [
        "Dvořák",
        "Bo",
    ]


def test_files_that_are_too_large_to_compare_in_a_request_are_still_imported(script, monkeypatch):
    def too_slow(*_, **__):
        raise InputError("There are too many different rankings.")

    monkeypatch.setattr(uploads, "count", too_slow)
    files = [SimpleUploadedFile(f"{name}.txt", b"2: Ash > Birch") for name in "ab"]
    answer = script.post("/api/v1/import/", {"file": files}, "multipart")
    assert (answer.status_code, answer.json()["turnout"]) == (201, 4)
    assert answer.json()["read"]["inconsistency"]
