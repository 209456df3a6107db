import pytest
from playwright.sync_api import expect

from tests.browser.conftest import HOST, PHONE
from tests.browser.gestures import button, drag_by_mouse, press, ranking, row, send


@pytest.fixture
def election(server, token):
    return server.open_election(token, ["Ash", "Birch", "Cedar", "Damson"])


@pytest.fixture
def wins(server, token, election):
    def wins():
        server.api(f"elections/{election['id']}/close/", {}, token)
        return server.results(election)[0]["wins"]

    return wins


def test_it_works_with_javascript_off(visit, election, wins):
    page = visit(election["ballot_url"], java_script_enabled=False, **PHONE)
    for name, rank in (("Cedar", "1"), ("Ash", "2"), ("Birch", "2")):
        page.get_by_label(name).fill(rank)
        page.get_by_label(name).press("Enter")
    send(page)
    assert wins() == [[0, 0, 0, 1], [0, 0, 0, 1], [1, 1, 0, 1], [0, 0, 0, 0]]


def test_every_move_does_what_it_says_and_what_is_shown_is_sent(visit, election, wins):
    page = visit(election["ballot_url"])
    for name in ("Ash", "Birch", "Cedar", "Damson"):
        press(page, f"Rank {name}")
    for control, shown in [
        ("Move Ash up", "1 Ash, 2 Birch, 3 Cedar, 4 Damson"),
        ("Move Ash down", "1 Birch, 2 Ash, 3 Cedar, 4 Damson"),
        ("Make a tie: Cedar with Ash", "1 Birch, 2 Ash, 2 Cedar, 3 Damson"),
        ("Make a tie: Ash with Birch", "1 Birch, 1 Ash, 1 Cedar, 2 Damson"),
        ("Tied: Ash with Birch", "1 Birch, 2 Ash, 2 Cedar, 3 Damson"),
        ("Move Damson up", "1 Birch, 2 Damson, 3 Ash, 3 Cedar"),
        ("Move Cedar up", "1 Birch, 2 Damson, 3 Cedar, 4 Ash"),
        ("Remove Birch", "1 Damson, 2 Cedar, 3 Ash"),
    ]:
        press(page, control)
        assert ranking(page) == shown
    drag_by_mouse(page, "Damson", row(page, "Ash"), height=0.9)
    assert ranking(page) == "1 Cedar, 2 Ash, 3 Damson"
    drag_by_mouse(page, "Cedar", row(page, "Birch"))
    assert ranking(page) == "1 Ash, 2 Damson"
    button(page, "Damson, in place 2").press("=")
    expect(page.get_by_role("status")).to_contain_text("Damson is in place 1, tied with Ash.")
    send(page)
    assert wins() == [[0, 1, 1, 0], [0, 0, 0, 0], [0, 0, 0, 0], [0, 1, 1, 0]]


def test_two_tabs_of_one_browser_cast_one_ballot(visit, election, wins):
    first = visit(election["ballot_url"])
    second = first.context.new_page()
    second.goto(election["ballot_url"])
    for tab, name in ((first, "Ash"), (second, "Birch")):
        press(tab, f"Rank {name}")
        button(tab, "Review my ballot").click()
        button(tab, "Send my ballot").click()
        expect(tab.get_by_text("Thank you.")).to_be_visible()
    expect(second.get_by_role("alert")).to_contain_text("this one was not counted")
    assert [sum(row) for row in wins()] == [3, 0, 0, 0]


@pytest.mark.parametrize("position", [0, -1])
def test_a_double_tap_ranks_one_candidate_and_sends_nothing(visit, election, position):
    page = visit(election["ballot_url"], **PHONE)
    name = page.locator(".unranked .name").nth(position)
    chosen, box = name.inner_text(), name.bounding_box()
    page.mouse.dblclick(box["x"] + 20, box["y"] + box["height"] / 2)
    assert ranking(page) == f"1 {chosen}"


def test_a_reload_or_a_dropped_connection_loses_nothing_and_no_draft_stays(visit, election, wins):
    page = visit(election["ballot_url"], **PHONE)
    for name in ("Damson", "Ash"):
        press(page, f"Rank {name}")
    page.reload()
    assert ranking(page) == "1 Damson, 2 Ash"
    button(page, "Review my ballot").click()
    expect(button(page, "Send my ballot")).to_be_visible()
    page.go_back()
    expect(page.locator(".ranked .row")).to_have_count(2)
    assert ranking(page) == "1 Damson, 2 Ash"
    button(page, "Review my ballot").click()
    assert page.evaluate("sessionStorage.length") == 1

    def lose_the_answer(route):
        route.fetch(
            url=route.request.url.replace(HOST, "127.0.0.1"), headers=route.request.all_headers()
        )
        route.abort()

    page.route("**/v/*/", lose_the_answer, times=1)
    button(page, "Send my ballot").click()
    expect(page.get_by_role("alert")).to_contain_text("could not be confirmed")
    button(page, "Send my ballot").click()
    expect(page.get_by_role("heading", name="Your ballot is in")).to_be_visible()
    page.wait_for_load_state()
    assert page.evaluate("sessionStorage.length + localStorage.length") == 0
    assert [sum(row) for row in wins()] == [2, 0, 0, 3]


def test_on_a_shared_tablet_each_link_ends_the_last_voters_page(server, token, visit):
    contest = {"title": "Chair", "candidates": ["Ash", "Birch"], "rule": "g"}
    made = server.api("elections/", {"title": "T", "access": "roll", "contests": [contest]}, token)[
        1
    ]
    names = {"voters": [{"name": name} for name in ("One", "Two", "Three")]}
    added = server.api(f"elections/{made['id']}/voters/", names, token)[1]["voters"]
    server.api(f"elections/{made['id']}/open/", {}, token)
    one, two, three = (f"{made['ballot_url']}#{voter['code']}" for voter in added)
    tab = visit(one)
    press(tab, "Rank Ash")
    button(tab, "Review my ballot").click()
    expect(tab.get_by_role("heading", name="Check your ballot")).to_be_visible()
    tab.evaluate("url => location.assign(url)", two)
    expect(tab.get_by_text("Voting as Two")).to_be_visible()
    assert ranking(tab) == ""
    press(tab, "Rank Birch")
    send(tab)
    tab.context.new_page().goto(three)
    expect(tab.get_by_text("Voting as Three")).to_be_visible()


def test_edits_after_a_review_outlast_a_reload_and_going_back(visit, election):
    page = visit(election["ballot_url"])
    press(page, "Rank Ash")
    button(page, "Review my ballot").click()
    button(page, "Change it").click()
    press(page, "Rank Cedar")
    page.reload()
    expect(page.locator(".ranked .row")).to_have_count(2)
    button(page, "Review my ballot").click()
    expect(button(page, "Send my ballot")).to_be_visible()
    for shown in (".ranked .row", ".review li", ".ranked .row"):
        page.go_back()
        expect(page.locator(shown)).to_have_count(2)
    assert ranking(page) == "1 Ash, 2 Cedar"


def test_going_back_from_a_review_needs_no_script(visit, election):
    page = visit(election["ballot_url"], java_script_enabled=False)
    page.get_by_label("Ash").fill("1")
    button(page, "Review my ballot").click()
    button(page, "Change it").click()
    page.get_by_label("Cedar").fill("2")
    button(page, "Review my ballot").click()
    expect(button(page, "Send my ballot")).to_be_visible()
    page.go_back()
    expect(page.get_by_label("Ash")).to_have_value("1")
    expect(page.get_by_label("Cedar")).to_have_value("2")
    page.go_back()
    expect(page.locator(".review li")).to_have_text(["Ash", "Cedar"])
