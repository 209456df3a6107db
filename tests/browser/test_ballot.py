import pytest
from playwright.sync_api import expect

from tests.browser.conftest import FIREFOX, HOST, PHONE
from tests.browser.gestures import button, drag_by_mouse, press, ranking, row, send, tab_to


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
        ("Make a tie", "1 Birch, 2 Ash, 3 Cedar, 4 Damson"),
        ("Tie Cedar with Ash", "1 Birch, 2 Ash, 2 Cedar, 3 Damson"),
        ("Tie Ash with Birch", "1 Birch, 1 Ash, 1 Cedar, 2 Damson"),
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

    # Firefox's driver does not give a request's body.
    body = page.evaluate("`${new URLSearchParams(new FormData(document.forms.send))}&step=send`")

    def lose_the_answer(route):
        url = route.request.url.replace(HOST, "127.0.0.1")
        route.fetch(url=url, headers=route.request.all_headers(), post_data=body)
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


def test_ties_are_offered_only_on_request_and_the_keyboard_can_ask(visit, election):
    page = visit(election["ballot_url"])
    switches = page.locator(".tie:visible")
    press(page, "Rank Ash")
    expect(button(page, "Make a tie")).to_be_hidden()
    for name in ("Birch", "Cedar"):
        press(page, f"Rank {name}")
    expect(switches).to_have_count(0)
    button(page, "Make a tie").press("Enter")
    expect(switches).to_have_text(["Tie", "Tie"])
    tab_to(page, "Tie Cedar with Birch")
    page.keyboard.press("Enter")
    press(page, "Done with ties")
    expect(switches).to_have_text(["Tied"])
    assert ranking(page) == "1 Ash, 2 Birch, 2 Cedar"


def test_a_long_list_can_be_searched_and_the_ranking_stays(server, token, visit, election):
    expect(visit(election["ballot_url"]).get_by_role("searchbox")).to_have_count(0)
    names = ["Zoë O’Brien", "Łukasz Groß", "Zoltán", *(f"Member {n}" for n in range(9))]
    page = visit(server.open_election(token, names)["ballot_url"], **PHONE)
    box, offered = page.get_by_role("searchbox"), page.locator(".unranked .name:visible")
    press(page, "Rank Member 3")
    for typed, found in [
        ("ZOE", ["Zoë O’Brien"]),
        (" obrien zo", ["Zoë O’Brien"]),
        ("lukasz gross", ["Łukasz Groß"]),
        ("zo", ["Zoltán", "Zoë O’Brien"]),
        ("<b>(", []),
    ]:
        box.fill(typed)
        box.press("Enter")
        assert (sorted(offered.all_inner_texts()), ranking(page)) == (found, "1 Member 3")
    expect(page.locator(".no-match")).to_have_text("Nothing matches “<b>(”. Try fewer letters.")
    box.fill("3")
    expect(page.get_by_role("status")).to_have_text("You have already ranked Member 3.")

    box.fill("zolt")
    for _ in ("to the match", "rank it"):
        page.keyboard.press("Enter")
    expect(box).to_be_focused()
    expect(offered).to_have_count(10)
    box.fill("nobody")
    button(page, "Review my ballot").click()
    expect(page.locator(".review li")).to_have_text(["Member 3", "Zoltán"])


BROKEN_WORDS = """() => {
  const broken = [], texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  while (texts.nextNode()) {
    for (const word of texts.currentNode.data.matchAll(/\\b\\p{Lu}\\p{L}+/gu)) {
      const range = new Range();
      range.setStart(texts.currentNode, word.index);
      range.setEnd(texts.currentNode, word.index + word[0].length);
      if (new Set([...range.getClientRects()].map(({ top }) => top)).size > 1) broken.push(word[0]);
    }
  }
  return [[...new Set(broken)], document.documentElement.scrollWidth];
}"""


@pytest.mark.parametrize("width", [320, 390])
def test_only_a_word_wider_than_the_row_is_broken(server, token, visit, width):
    too_wide = "Llanfairpwllgwyngyllgogerychwyrndrobwllllantysiliogogogoch"
    names = ["Eleni Konstantinopoulos", "Donaudampfschifffahrtsgesellschaft", too_wide]
    url = server.open_election(token, names, title=f"{names[0]} Prize")["ballot_url"]
    screen = {"viewport": {"width": width, "height": 740}}
    by_number = visit(url, java_script_enabled=False, **screen)
    page = visit(url, **screen)

    def check(page, broken):
        page.wait_for_load_state()
        page.evaluate("document.fonts.ready")
        assert page.evaluate(BROKEN_WORDS) == [broken, width]

    assert by_number.evaluate(BROKEN_WORDS) == [[too_wide], width]
    check(page, [too_wide])
    for name in names:
        press(page, f"Rank {name}")
    check(page, [too_wide])
    button(page, "Review my ballot").click()
    expect(page.locator(".review li")).to_have_count(3)
    check(page, [too_wide])
    button(page, "Send my ballot").click()
    expect(page.get_by_text("Thank you.")).to_be_visible()
    check(page, [])


def test_a_polls_receipt_leads_to_the_results_and_tucks_the_tracker_away(visit, election):
    page = visit(election["ballot_url"], **PHONE)
    press(page, "Rank Ash")
    send(page)
    expect(page.locator("main .primary")).to_have_text(["Wait for the results"])
    expect(page.locator("#tracker")).to_be_hidden()
    page.get_by_text("Change your ballot or keep a receipt").click()
    expect(page.locator("#tracker")).to_be_visible()
    button(page, "Replace my ballot").click()
    expect(page.get_by_text("You are replacing your ballot")).to_be_visible()


def test_a_motion_no_opinion_statements_and_an_added_option_outlast_a_reload(server, token, visit):
    trees = {"title": "Tree", "candidates": ["Ash", "Birch", "Cedar"], "no_opinion": True}
    trees |= {"voters_can_add": True, "none_of_the_above": True}
    trees["descriptions"] = {"Ash": "I am **tall**.\n\n" * 1_000}
    plan = {"title": "Garden", "contests": [{"title": "Dues", "kind": "motion"}, trees]}
    made = server.api("elections/", plan, token)[1]
    server.api(f"elections/{made['id']}/open/", {}, token)
    page = visit(made["ballot_url"], **PHONE)
    page.get_by_label("Against").check()
    for name in ("No opinion on Ash", "Rank Ash", "No opinion on Birch", "Rank None of the above"):
        press(page, name)

    button(page, "About Ash").focus()
    place = page.evaluate("scrollY")
    page.keyboard.press("Enter")
    expect(page.get_by_role("dialog", name="Ash").locator("strong")).to_have_count(1_000)
    for key in ("End", "Delete", "Escape"):
        page.keyboard.press(key)
    expect(button(page, "About Ash")).to_be_focused()
    slack = 1 if FIREFOX else 0  # It scrolls by fractions of a pixel.
    assert page.evaluate("scrollY") == pytest.approx(place, abs=slack)

    page.reload()
    page.locator("[name=option-2]").fill("Oak")
    page.keyboard.press("Enter")
    expect(button(page, "Rank Oak")).to_be_visible()
    assert ranking(page) == "1 Ash, 2 None of the above"
    button(page, "Review my ballot").click()
    expect(page.locator(".review .chosen")).to_have_text("Against")
    expect(page.locator(".review .hint").last).to_have_text("No opinion: Birch.")
