"""Today's browser, with the features taken away that old phones lack."""

import pytest
from playwright.sync_api import expect

from tests.browser.conftest import PHONE
from tests.browser.gestures import button, press, send
from tests.server import ROOT

RECENT_CSS = (":has(", "color-mix(", "dvh", "svh")


@pytest.fixture
def old_phone(browser):
    """Its style sheets have those features misspelt, and so unknown."""

    def misspell(route):
        css = (ROOT / "static/css" / route.request.url.rpartition("/")[2]).read_text()
        for feature in RECENT_CSS:
            css = css.replace(feature, f"{feature[:2]}x{feature[2:]}")
        route.fulfill(body=css, content_type="text/css")

    with browser.new_context(**PHONE) as context:
        context.route("**/static/css/*.css", misspell)
        yield context.new_page()


def test_a_ballot_and_a_judges_desk_need_no_recent_css(server, token, old_phone):
    old_phone.goto(server.open_election(token, ["Ash", "Birch"])["ballot_url"])
    press(old_phone, "Rank Ash")
    expect(old_phone.get_by_text("You have ranked them all.")).to_be_hidden()

    contest = {"title": "Prize", "kind": "jury", "candidates": ["Ash", "Birch"]}
    jury = server.api("elections/", {"title": "Prize", "contests": [contest]}, token)[1]
    api = f"elections/{jury['id']}/"
    (judge,) = server.api(api + "voters/", {"voters": [{"name": "One"}]}, token)[1]["voters"]
    server.api(api + "open/", {}, token)
    server.api(api + "judgement/", {"code": judge["code"], "ranking": ["Ash"]}, method="PUT")
    old_phone.goto(f"{jury['ballot_url']}#{judge['code']}")
    gap = button(old_phone, "Here, above Ash")
    expect(gap).to_be_visible()
    box = gap.bounding_box()
    assert 44 <= box["width"] <= PHONE["viewport"]["width"] - box["x"]
    expect(button(old_phone, "Skip")).to_have_css("border-top-style", "solid")


def test_a_browser_too_old_for_the_scripts_gets_the_plain_ballot(server, token, old_phone):
    old_phone.add_init_script("delete window.HTMLDialogElement")
    old_phone.goto(server.open_election(token, ["Ash", "Birch"])["ballot_url"])
    old_phone.get_by_role("spinbutton", name="Birch").fill("1")
    send(old_phone)
