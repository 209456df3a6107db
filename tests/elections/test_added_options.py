"""Options that voters add to an open poll."""

import csv
import json
from xml.etree import ElementTree

import pytest
from click.testing import CliRunner
from django.template.loader import render_to_string
from django.utils import timezone
from rest_framework.test import APIClient

from credence.cli.verify import verify
from elections import log
from elections.counts import attempts
from elections.errors import Conflict, Refused
from elections.files.exports import ALL_NAMES as FILES
from elections.lifecycle import additions, amendments, drafts, restoration, transitions, typed_names
from elections.models import Election
from elections.throttles import Throttled
from elections.visibility import Reader
from rules.election.log import fingerprints
from tests.elections.forms import Form
from tests.elections.steps import (
    NAMES,
    at_once,
    audit_of,
    audited,
    close,
    contest_page,
    count_of,
    everything,
    logged,
    record_of,
    text_of,
    typed_into,
    vote,
    words,
)

pytestmark = pytest.mark.usefixtures("no_analysis")


@pytest.fixture
def poll(make):
    return make(voters_can_add=True)


def add(poll, name, address=""):
    return additions.add_option(Election.objects.get(pk=poll.pk), 1, name, address)


def box(poll, **context):
    context["contest"] = poll.contests.get()
    return render_to_string("suggestions/parts/add_option.html", context)


@pytest.mark.any_database
def test_names_are_tidied_and_unseen_ones_refused():
    for typed, name in (
        ("  Elm\t\x1b[2J\r\ntree\0", "Elm [2J tree"),
        ("\u202eElm\u2066", "Elm"),
        ("Elm\u3164", "Elm"),
        ("👩\u200d🌾", "👩\u200d🌾"),
        ("x" * 100, "x" * 100),
    ):
        assert typed_names.required(typed) == name
    for typed in ("", " \n", "\u200b\u200d\u00ad", "\u3164\u2800", "\ufe0f", "\x07", "x" * 101):
        with pytest.raises(Refused):
            typed_names.required(typed)


def test_an_option_is_added_once_logged_and_verified(poll, owner):
    before = log.read(poll, Reader()).fingerprints
    assert add(poll, " Elm  tree ") == "Elm tree"
    done = everything()
    assert (add(poll, "ELM TREE\u200d"), add(poll, "ash")) == ("Elm tree", "Ash")
    assert everything() == done
    assert logged(poll)[-1] == "A voter added “Elm tree” to “Chair”."
    assert poll.contests.get().frozen.added == ("Elm tree",)
    assert before.now in fingerprints(poll.frozen, log.entries(poll))

    audit = audit_of(close(poll, "2: Birch"))
    assert (audit.differences, audit.fingerprints.at_opening) == ((), before.at_opening)
    copied = drafts.copy(poll, owner, False).contests.get()
    assert (copied.names, copied.frozen.added) == ((*NAMES, "Elm tree"), ())


def test_voters_who_add_at_once_get_an_index_each(poll):
    names = ("Elm", "Fir", "Elm")
    assert at_once(*(lambda name=name: add(poll, name) for name in names)) == [*names]
    assert [c.index for c in poll.contests.get().candidates.all()] == [0, 1, 2, 3, 4]


def test_only_a_poll_that_allows_it_and_takes_votes_is_added_to(make, poll, owner):
    with pytest.raises(Refused, match="cannot add options"):
        add(plain := make(), "Elm")
    assert not box(plain).strip()
    with pytest.raises(Refused, match="cannot add options"):
        additions.add_option(poll, 10**30, "Elm", "")
    with pytest.raises(Conflict, match="only while voting is open"):
        add(make(opened=False, voters_can_add=True), "Elm")
    transitions.close_voting(poll)
    with pytest.raises(Conflict, match="only while voting is open"):
        additions.add_option(poll, 1, "Elm", "")  # This object still says that it is open.


def test_none_of_the_above_cannot_be_added_as_an_option(make, poll):
    with pytest.raises(Refused, match="is on the ballot already"):
        add(make(voters_can_add=True, none_of_the_above=True), "none of the ABOVE")
    for name in ("None of the above", "Keine der genannten"):
        with pytest.raises(Refused, match="not something that could win"):
            add(poll, name)


@pytest.mark.parametrize(("rule", "seats"), [("fb1", 2), ("schulze", 1), ("top-cycle", 1)])
def test_an_option_that_nobody_prefers_cannot_win(client, make, rule, seats):
    poll = make(voters_can_add=True, rule=rule, seats=seats)
    vote(poll, "9: Ash Birch Cedar")
    add(poll, "Elm")
    record = record_of(close(poll))
    assert record["contests"][0]["elected"] == ["Ash", "Birch"][:seats]
    assert audited(record).differences == ()
    assert "Elm was added during the vote." in words(client.get(f"/v/{poll.pk}/results/"))


@pytest.mark.any_database
def test_a_late_option_that_wins_on_few_ballots_is_said_to(client, poll, owner):
    vote(poll, "40: Ash Birch")
    for name in ("Elm", "Rude"):
        add(poll, name)
    amendments.withdraw(poll, 1, "Rude", owner)
    close(poll, "1: Elm Ash")
    results, sheet = (words(client.get(f"/v/{poll.pk}/results/{p}")) for p in ("", "sheet/"))
    for text in (results, sheet):
        assert "Elm was compared on only 1 of the 41 ballots." in text
        assert "An organiser removed one option that a voter had added." in text
    assert "Too few ballots to be sure: Elm is" in results
    assert "Rude" not in results


def test_an_option_that_is_typed_and_not_added_is_not_dropped(client, poll):
    page = Form.on(client, f"/v/{poll.pk}/", "Review").send({"option-1": "Elm", "rank-1-0": 1})
    assert "Press “Add” to put this on the ballot" in words(page)
    assert (typed_into(page, "option-1"), typed_into(page, "rank-1-0")) == ("Elm", "1")
    assert poll.contests.get().names == NAMES


def test_a_restored_poll_keeps_its_additions_and_takes_none_while_paused(poll, owner):
    add(poll, "Elm")
    restoration.hold(timezone.now())
    with pytest.raises(Conflict, match="only while voting is open"):
        add(poll, "Fir")
    restoration.resume(poll, owner)
    add(poll, "Fir")
    record = record_of(close(poll))
    assert (record["contests"][0]["added"], audited(record).differences) == (["Elm", "Fir"], ())
    at = [entry["action"] for entry in record["log"]].index("resumed")
    record["log"][at : at + 2] = record["log"][at + 1], record["log"][at]
    assert "comes while voting is paused" in str(audited(record).differences)


def test_additions_are_bounded_and_a_removal_makes_room(poll, owner, monkeypatch):
    monkeypatch.setattr(additions, "MAX_ADDED", 1)
    assert 'name="option-1"' in box(poll)
    add(poll, "Spam")
    with pytest.raises(Conflict, match="No more options"):
        add(poll, "Elm")
    assert (add(poll, "spam"), text_of(box(poll))) == ("Spam", "No more options can be added.")
    amendments.withdraw(poll, 1, "Spam", owner)
    with pytest.raises(Conflict, match="cannot be added again"):
        add(poll, "SPAM")
    assert add(poll, "Elm") == "Elm"


@pytest.mark.parametrize(("options", "live"), [(19, True), (199, False)])
def test_a_contest_grows_only_so_far(make, messages, options, live):
    poll = make([f"Tree {n}" for n in range(options)], live, voters_can_add=True)
    add(poll, "Elm")
    with pytest.raises(Conflict, match="No more options"):
        add(poll, "Fir")
    assert not live or count_of(poll, "live").queue == "quick"


def test_a_network_is_throttled_and_others_are_not(poll, later):
    for number in range(additions.BURST.most):
        add(poll, f"Tree {number}")
    with pytest.raises(Throttled):
        add(poll, "Elm")
    assert (add(poll, "tree 1"), add(poll, "Fir", "192.0.2.1")) == ("Tree 1", "Fir")
    later(minutes=1, sweeping=False)
    assert add(poll, "Elm") == "Elm"


def test_live_results_show_while_they_catch_up(client, make, request):
    poll = make(live=True, voters_can_add=True)
    held = request.getfixturevalue("messages")
    add(poll, "Elm")
    assert client.get(f"/v/{poll.pk}/results/").status_code == 200
    vote(poll, "2: Elm Ash")
    ((_, count),) = held
    attempts.run(count)
    (result,) = client.get(f"/api/v1/elections/{poll.pk}/results/").json()["contests"]
    assert result["results"]["kemeny"]["winners"] == ["Elm"]


def test_an_organiser_removes_abuse_and_stops_additions_in_a_live_poll(organiser, owner, make):
    poll = make(live=True, voters_can_add=True)
    add(poll, "Abuse"), add(poll, "Elm")
    vote(poll, "2: Abuse Elm")
    assert "They have added 2" in words(organiser.get(poll.get_absolute_url()))
    form = Form.on(organiser, contest_page(poll) + "added/")
    assert "Select a valid choice" in words(form.send({"unwanted": "Ash"}))
    with pytest.raises(Conflict, match="live results have been visible"):
        amendments.withdraw(poll, 1, "Ash", owner)
    page = form.send({"unwanted": "Abuse", "stop": "on"}, follow=True)
    assert "Additions have been stopped" in words(page)
    assert logged(poll)[-2:] == [
        "Stopped voters from adding options to “Chair”.",
        "Withdrew Abuse from “Chair”.",
    ]
    assert count_of(poll, "live").counted.results["kemeny"].winners == ("Elm",)
    with pytest.raises(Conflict, match="No more options"):
        add(poll, "Fir")

    record = record_of(close(poll))
    assert (record["contests"][0]["elected"], audited(record).differences) == (["Elm"], ())
    actions = [entry["action"] for entry in record["log"]]
    for action, flaw in (("stopped-additions", "may not add to"), ("withdrew", "before it was")):
        entries = list(record["log"])
        entries.insert(actions.index("added-option"), entries.pop(actions.index(action)))
        assert flaw in str(audited(record | {"log": entries}).differences)


def test_the_api_adds_with_no_token_and_stops_with_one(script, poll):
    base = f"/api/v1/elections/{poll.pk}/"

    def added(**body):
        answer = APIClient().post(base + "add-option/", body)
        return answer.status_code, answer.json()

    assert added(name="Elm") == added(name="ELM", contest=1) == (200, {"name": "Elm"})
    assert added(name="\u200b") == (400, {"name": ["Type a name first."]})
    for _ in range(2):
        assert script.post(base + "stop-additions/").json()["contests"][0]["added"] == ["Elm"]
    assert poll.log.filter(action="stopped-additions").count() == 1
    assert added(name="Fir") == (409, {"detail": "No more options can be added."})
    assert script.post(base + "stop-additions/", {"contest": 2}).status_code == 400


@pytest.mark.any_database
def test_markup_formulas_and_escapes_stay_text(client, organiser, poll):
    markup, formula = '"><script>alert(1)</script>', "=HYPERLINK(1)"
    names = [add(poll, typed) for typed in (markup, formula, "@SUM(1)\x1b[2J")]
    public, own = f"/v/{poll.pk}/", poll.get_absolute_url()
    pages = [organiser.get(path).text for path in (public, own, contest_page(poll) + "added/")]
    pages.append(box(poll, typed=markup, problem=markup))
    close(poll, f"2: {markup} Ash")
    pages += [client.get(public + path).text for path in ("log/", "results/", "results/sheet/")]
    for page in pages:
        assert ("&lt;script&gt;alert" in page, "<script>alert" in page) == (True, False)

    files = {name: client.get(f"{public}results/1/downloads/{name}") for name in FILES}
    texts = {name: file.getvalue().decode() for name, file in files.items() if file.streaming}
    assert {"results.csv", "probabilities.svg"} <= texts.keys()
    for name, text in texts.items():
        if "text/csv" in files[name]["Content-Type"]:
            cells = [cell for row in csv.reader(text.splitlines()) for cell in row]
            assert not any(cell.startswith(("=", "@")) for cell in cells), name
        elif name.endswith(".svg"):
            assert not any("script" in each.tag for each in ElementTree.fromstring(text).iter())
    said = CliRunner().invoke(verify, ["-"], json.dumps(record_of(poll)), color=False)
    assert (said.exit_code, markup in said.output, names[2]) == (0, True, "@SUM(1) [2J")
