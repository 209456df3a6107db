"""Following and steering a jury or a pairwise poll on the organiser's pages."""

import csv
import io
import random
import re
from dataclasses import replace

import pytest

from elections.display.panel import panel
from elections.jobs import health
from elections.judging import judges, pairs
from elections.judging.standings import Progress
from elections.lifecycle import transitions
from elections.models import Bar
from tests.elections.forms import Form
from tests.elections.pictures import square
from tests.elections.steps import ENTRIES, contest_page, logged, text_of, typed_into, words
from tests.elections.test_query_counts import queries

pytestmark = [pytest.mark.any_database, pytest.mark.usefixtures("no_analysis")]
TREES = [*ENTRIES, "Fir", "Gum", "Hazel"]


def rank(jury, *rankings):
    for code, names in zip(jury.codes, rankings, strict=False):
        judges.submit(jury, code, [[name] for name in names])


def answer(poll, *sheets):
    """answer(poll, ["Ash Birch", "Ash Cedar"], ...) has a list of answers for each voter."""
    for number, sheet in enumerate(sheets):
        for pair in sheet:
            pairs.answer(poll, str(number) * 43, *pair.split())


def rows(page, kind="ranked"):
    table = re.search(rf'<table class="list {kind}.*?<tbody>(.*?)</tbody>', page.text, re.S)[1]
    return list(map(text_of, re.findall(r"<tr.*?</tr>", table, re.S)))


def judge_page(jury, number):
    return f"{jury.get_absolute_url()}judges/{jury.voters.all()[number - 1].pk}/"


@pytest.fixture
def jury(make_jury):
    """Four judges agree, the fifth ranks backwards, and the sixth has not begun."""
    jury = make_jury(6, TREES, seats=2)
    rank(jury, *[TREES] * 4, TREES[::-1])
    return jury


def test_the_chair_reads_the_advice_then_the_standings_then_the_judges(organiser, jury):
    judges.submit(jury, jury.codes[0], conflicts=["Gum"], notes={"Ash": "A private thought"})
    page = organiser.get(jury.get_absolute_url())
    said = words(page)
    assert said.index("You can stop now") < said.index("of the top 2") < said.index("Standings")
    first, second, line, third, *_ = rows(page)
    assert re.fullmatch(r"1 Ash \S+% \+\S+, probably between \S+ and \S+ 5", first)
    assert (second[:7], line, third[:7]) == ("2 Birch", "The top 2 win", "3 Cedar")
    odd, keen, *_, idle = rows(page, "judges")
    assert odd == "Voter 5 Sees it differently 8 0%"
    assert (keen, idle) == ("Voter 1 Conflict: Gum 7 100%", "Voter 6 0 –")
    assert rows(organiser.get(judge_page(jury, 5)), "theirs")[0] == "1 Hazel 8"
    own = jury.get_absolute_url()
    for path in (own, judge_page(jury, 1), f"{own}entries/one/?name=Ash"):
        assert "private thought" not in organiser.get(path).text
    assert "You can stop now" in words(organiser.get(f"{own}close/"))
    transitions.close_voting(jury)
    assert rows(organiser.get(own), "judges")[0] == odd


def test_no_line_promises_a_seat_that_a_lot_or_an_unseen_entry_would_take(organiser, make_jury):
    tied, sparse = make_jury(2, TREES), make_jury(1, TREES, seats=2)
    rank(tied, ["Ash", "Birch", "Cedar"], ["Birch", "Ash", "Cedar"])
    rank(sparse, ["Ash", "Birch"])
    for jury, places in ((tied, ["1", "1", "3"]), (sparse, ["1", "2"])):
        listed = rows(organiser.get(jury.get_absolute_url()))
        assert [row.split()[0] for row in listed[: len(places)]] == places
        assert not any(" win" in row for row in listed)
    assert "Nobody has judged Cedar" in words(organiser.get(f"{sparse.get_absolute_url()}close/"))


def test_only_a_judge_who_differs_by_more_than_luck_is_flagged():
    def flagged(*shares, looks):
        judge = Progress(1, "", "", (("Ash",),) * looks, 0, (), (), False, None, None)
        found = panel([replace(judge, agreement=share) for share in shares])
        return [each.progress.agreement for each in found if each.differs]

    assert flagged(0.75, 0.8, 0.45, 0.7, None, looks=20) == [0.45]
    assert flagged(0.75, 0.8, 0.45, 0.7, looks=6) == []
    assert flagged(0.95, 0.95, 0.7, looks=50) == flagged(0.9, 0.1, looks=50) == []


def test_figures_that_are_behind_say_so(organiser, jury, messages, monkeypatch):
    judges.submit(jury, jury.codes[5], [["Ash"], ["Elm"]])
    for alive, said in ((True, "Catching up"), (False, "out of date, because no worker")):
        monkeypatch.setattr(health, "workers", lambda alive=alive: {"spare": alive})
        page = organiser.get(jury.get_absolute_url())
        assert said in words(page)
        assert rows(page)[0].endswith(" 6")


def test_the_chair_adds_and_withdraws_entries(organiser, jury):
    own = jury.get_absolute_url()
    typed = {"Name": "Oak & <b>", "Text": "Stout", "Link": "example.org/oak"}
    Form.on(organiser, f"{own}entries/add/").send(typed | {"picture": square()})
    added = jury.contests.get().candidates.last()
    assert (added.description, added.link) == ("Stout", "https://example.org/oak")
    assert added.picture_id
    refused = Form.on(organiser, f"{own}entries/add/").send(typed | {"Name": "ash"})
    assert "“Ash” is there already" in words(refused)
    assert typed_into(refused, "description") == "Stout"
    waiting = organiser.get(f"{own}standings/?show=need")
    assert "Oak & <b> – Needs more 0" in rows(waiting)
    link = re.search(r'href="([^"]*name=Oak[^"]*)"', waiting.text)[1]
    assert "Stout" in words(organiser.get(link))

    form = Form.on(organiser, f"{own}withdraw/")
    assert "“As” is not one of the entries" in words(form.send({"Entry": "As"}))
    Form.on(organiser, f"{own}entries/withdraw/").send({"Entry": " ash"})
    page = organiser.get(f"{own}standings/")
    assert rows(page)[0].startswith("1 Birch")
    assert "Withdrawn: Ash." in words(page)


def test_bars_and_the_minimum_are_set_before_anyone_has_judged(organiser, make_jury):
    jury = make_jury(2, opened=False)
    own, judge = jury.get_absolute_url(), jury.voters.first()
    page = Form.on(organiser, f"{own}bars/?judge={judge.pk}&entry=Ash").send(follow=True)
    assert "1 bar Voter 1 from Ash" in words(page)
    Form.on(organiser, f"{own}minimum/").send({"looks": 2})
    organiser.post(f"{own}open/")
    opened = organiser.get(own)
    assert "Minimum of looks: 2" in words(opened)
    assert rows(opened, "judges")[0] == "Voter 1 Barred from Ash 0 –"
    Form(organiser, page, "Lift").send()
    assert not Bar.objects.exists()


def test_setting_a_judge_aside_is_logged_and_can_be_undone(organiser, jury):
    page = Form.on(organiser, judge_page(jury, 5), "Set aside").send(follow=True)
    assert "The public log says so" in words(page)
    assert logged(jury)[-1].startswith("Set aside a judge")
    assert rows(organiser.get(jury.get_absolute_url()))[0].endswith(" 4")
    Form(organiser, page, "Take back").send()
    assert rows(organiser.get(jury.get_absolute_url()))[0].endswith(" 5")


def test_long_standings_are_searched_paged_and_exported(organiser, make_jury):
    names = ["=SUM(1)", *(f"Tree {n}" for n in range(1, 60))]
    jury = make_jury(1, names)
    rank(jury, names[:3])
    path = f"{jury.get_absolute_url()}standings/"
    assert len(rows(organiser.get(jury.get_absolute_url()))) == 10 + 1
    assert len(rows(organiser.get(f"{path}?page=2"))) == 10
    assert rows(organiser.get(f"{path}?find=tree+59")) == ["Tree 59 – Needs more 0"]
    table = list(csv.reader(io.StringIO(organiser.get(f"{path}export/").getvalue().decode())))
    assert (len(table), table[1][:2], table[-1][2:]) == (
        61,
        ["1", "'=SUM(1)"],
        [*[""] * 4, "0", "yes"],
    )


def test_a_jurys_pages_speak_of_judges_and_entries(organiser, make_jury, settings):
    settings.PUBLIC_URL = "http://testserver"
    jury = make_jury(2, opened=False)
    own, judge = jury.get_absolute_url(), jury.voters.first().pk
    strays = {}

    def read(start, paths):
        for path in paths.split():
            page = organiser.get(start + path.lstrip("/"))
            assert page.status_code == 200
            said = re.sub(r"Voter \d|voter\d@", "", text_of(page.text.partition("<main")[2]))
            if found := re.findall(
                r"(?i)\b(?:vot[ei]|ballot|candidate|contest|entrys|secre|rule)\w*", said
            ):
                strays[start + path] = found

    read(contest_page(jury), "/ describe/ describe/one/?name=Ash import/")
    read(
        own, "/ edit/ organisation/ organisers/ copy/ delete/ projector/ bars/ minimum/ standings/"
    )
    read(own, f"voters/ voters/add/ voters/clear/ voters/{judge}/ codes/ judges/ judges/{judge}/")
    read("/elections/", "new/?kind=jury")
    transitions.open_voting(jury)
    rank(jury, ENTRIES)
    read(own, f"/ voters/ voters/{judge}/ extend/ close/ projector/ entries/add/ entries/withdraw/")
    transitions.close_voting(jury)
    read(own, "/ standings/ decline/ erase-voters/ delete/")
    assert strays == {}


def test_names_that_look_like_those_words_are_left_alone(organiser, make_jury):
    jury = make_jury(1, ["Voter guide", "Ballot bin"], opened=False)
    assert "Voter guide" in words(organiser.get(f"{contest_page(jury)}describe/"))
    transitions.open_voting(jury)
    rank(jury, ["Voter guide", "Ballot bin"])
    transitions.close_voting(jury)
    assert "Voter guide" in words(organiser.get(f"{jury.get_absolute_url()}decline/"))


def test_the_room_sees_a_jurys_progress_and_no_entry(organiser, client, jury):
    for query in ("", "?standings=show"):
        said = words(organiser.get(f"{jury.get_absolute_url()}projector/{query}"))
        assert "40 looks" in said
        assert "Entries seen 8 of 8 Judges who have begun 5 of 6" in said
        assert not any(name in said for name in TREES)
    assert client.get(f"/v/{jury.pk}/standings/", follow=True).status_code == 403


@pytest.mark.parametrize("live", [True, False])
def test_a_pairwise_polls_standings_are_public_only_with_live_results(
    organiser, client, make, live
):
    poll = make(kind="pairs", live=live)
    answer(poll, ["Birch Ash", "Birch Cedar", "Ash Cedar"], ["Birch Ash"])
    own, public = poll.get_absolute_url(), f"/v/{poll.pk}/standings/"
    assert "4 answers, from 2 voters The keenest 3 answers" in words(organiser.get(own))
    assert "1. Birch" in words(organiser.get(f"{own}projector/"))
    assert "Birch" not in words(organiser.get(f"{own}projector/?standings=hide"))
    page = client.get(public, follow=True)
    assert (page.status_code, "Birch" in page.text) == ((200, True) if live else (403, False))
    if live:
        assert queries(lambda: client.get(public)) == 1
        assert client.get(f"/v/{poll.pk}/results/").url == public
    transitions.close_voting(poll)
    assert client.get(public).url == f"/v/{poll.pk}/results/"


def test_a_poll_that_seeks_an_order_shows_no_chances_and_no_line(organiser, make):
    poll = make(kind="pairs", goal="order")
    answer(poll, ["Cedar Birch", "Birch Ash"])
    page = organiser.get(poll.get_absolute_url())
    assert [row.split()[1] for row in rows(page)] == ["Cedar", "Birch", "Ash"]
    assert "The order so far" in words(page)
    assert "Chance" not in words(page)


def test_other_kinds_of_vote_have_no_such_pages(organiser, election, make):
    assert organiser.get(f"{election.get_absolute_url()}standings/").status_code == 404
    assert organiser.get(f"{make(kind='pairs').get_absolute_url()}bars/").status_code == 404


def test_queries_do_not_grow_with_entries_or_judges(organiser, make_jury):
    def costs(entries, size):
        names, draw = [f"Tree {n}" for n in range(entries)], random.Random(1)
        jury = make_jury(size, names)
        rank(jury, *(draw.sample(names, 4) for _ in range(size)))
        own = jury.get_absolute_url()
        Bar.objects.bulk_create(
            Bar(voter=judge, candidate=jury.contests.get().candidates.last())
            for judge in jury.voters.all()
        )
        pages = ["", "standings/", "standings/export/", "judges/", "bars/", "projector/", "close/"]
        paths = [*(own + page for page in pages), judge_page(jury, 1)]
        organiser.get(own)
        return [queries(lambda path=path: organiser.get(path).getvalue()) for path in paths]

    assert costs(5, 2) == costs(60, 10)
