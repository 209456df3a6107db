"""What a phone shows of a result without scrolling, and how much there is to read."""

import pytest
from playwright.sync_api import expect

from tests.browser.conftest import PHONE

SMALL_PHONE = PHONE | {"viewport": {"width": 360, "height": 640}}
FOOD = ["Thai", "Pizza", "Sushi", "Tacos", "Curry"]
DINNER = [
    "Thai Pizza Sushi Tacos",
    "Thai Pizza Sushi Tacos",
    "Thai Curry Pizza",
    "Sushi Thai Pizza Curry",
    "Pizza Tacos Thai",
    "Pizza Thai Curry Sushi",
]
WITHIN_THE_SCREEN = """(parts) => parts.map((part) => {
  const box = part.getBoundingClientRect();
  return box.height > 0 && box.bottom <= innerHeight && box.right <= innerWidth;
})"""


@pytest.fixture
def result(server, token, visit):
    def result(ballots, **contest):
        title = "Where shall we eat on Friday?"
        contests = [{"title": title, "candidates": FOOD} | contest]
        election = server.open_election(token, FOOD, title=title, contests=contests)
        for ballot in ballots:
            ranking = [[name] for name in ballot.split()]
            server.api(f"elections/{election['id']}/ballots/", {"rankings": [ranking]})
        server.api(f"elections/{election['id']}/close/", {}, token)
        page = visit(election["results_url"], **SMALL_PHONE)
        expect(page.locator("#results:not([data-refresh])")).to_be_attached()
        assert page.evaluate("document.fonts.load('1em Figtree').then((faces) => faces.length)")
        return page

    return result


def test_the_first_screen_has_the_winner_how_sure_and_the_whole_list(result):
    page = result(DINNER)
    expect(page.locator(".answer")).to_have_text("Thai wins.")
    expect(page.locator(".standings li").first).to_contain_text("beats Pizza 4 to 2")
    assert page.inner_text(".sure b") == page.inner_text(".standings .chance >> nth=0")
    first_screen = page.locator(".answer, .sure, .standings .meter")
    assert first_screen.evaluate_all(WITHIN_THE_SCREEN) == [True] * 7

    for core in (".graph", ".side", "[name=phi][type=text]"):
        expect(page.locator(core)).to_be_visible()
    assert len(page.inner_text("body").split()) <= 300


def test_several_winners_and_their_bars_fit_the_first_screen(result):
    page = result(DINNER, seats=2, rule="stv")
    expect(page.locator(".winners li")).to_have_text(["Thai", "Pizza"])
    first_screen = page.locator(".winners li, .sure, .standings .wins .meter")
    assert first_screen.evaluate_all(WITHIN_THE_SCREEN) == [True] * 5
    expect(page.locator(".strips")).to_be_visible()
