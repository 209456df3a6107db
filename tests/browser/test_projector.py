"""The page for the wall: it fits, it can be read from afar, and it says when it is out of date."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.conftest import HOST
from tests.browser.gestures import button
from tests.server import EQUAL_PRIORITY, Server

SIZES = [(1280, 720), (1024, 768), (1920, 1080)]
LONG_HOST = ".".join(["elections-of-the-worshipful-company-of-makers"] * 4) + ".test"
LONGEST = ("Worshipful Company of Makers " * 7)[:197]

FAULTS = """() => {
  const faults = [], root = document.documentElement;
  const box = (selector) => document.querySelector(selector).getBoundingClientRect();
  const within = (inner, outer) =>
    inner.left > outer.left - 1 && inner.right < outer.right + 1 &&
    inner.top > outer.top - 1 && inner.bottom < outer.bottom + 1;
  const wall = new DOMRect(0, 0, innerWidth, innerHeight), code = box(".qr");
  if (root.scrollWidth > innerWidth || root.scrollHeight > innerHeight) faults.push("scrolls");
  if (!within(code, wall)) faults.push("the code is cut");
  if (Math.min(code.width, code.height) < 0.35 * innerHeight) faults.push("the code is small");
  if (code.bottom > box(".address").top + 1) faults.push("the code is covered");

  const texts = document.createTreeWalker(document.querySelector("main"), NodeFilter.SHOW_TEXT);
  while (texts.nextNode()) {
    const text = texts.currentNode, parent = text.parentElement, range = new Range();
    if (!text.data.trim()) continue;
    if (parseFloat(getComputedStyle(parent).fontSize) < 0.03 * innerHeight) {
      faults.push(`small: ${text.data}`);
    }
    range.selectNode(text);
    // A result may be on any of the screens, which lie side by side.
    const screens = parent.closest("#screens"), room = screens ? box("#screens") : wall;
    if (screens) [room.x, room.width] = [room.x - screens.scrollLeft, screens.scrollWidth];
    const mayBeLeftOut = parent.closest(".leaders, h1");
    if (!mayBeLeftOut && !within(range.getBoundingClientRect(), room)) {
      faults.push(`cut: ${text.data}`);
    }
  }
  for (const row of document.querySelectorAll(".leaders li")) {
    const [own, list] = [row, row.parentElement].map((each) => each.getBoundingClientRect());
    if (own.left < list.right - 1 && !within(own, list)) faults.push("half a row");
  }
  return faults;
}"""

_signed_in = {}
"""For each server, an organiser's cookies and API token."""


def _sign_in(server, visit):
    email = "projectionist@example.org"
    page = visit(server.url + re.search(r"/welcome/\S+", server.run("organiser", email))[0])
    page.get_by_label("Choose a password").fill("a long phrase")
    button(page, "Save and sign in").click()
    button(page, "Save and sign in").wait_for(state="detached")
    return page.context.storage_state(), server.run("organiser", email, "--api-token")


class Room:
    """An organiser, signed in on the computer that drives the projector."""

    def __init__(self, server, visit):
        if server not in _signed_in:
            _signed_in[server] = _sign_in(server, visit)
        cookies, self.token = _signed_in[server]
        self.server, self.wall = server, visit("about:blank", storage_state=cookies)

    def show(self, contests=1, names=("Ash", "Birch", "Cedar"), title="Chair", seats=1, **details):
        contest = {"candidates": names, "rule": "borda", "seats": seats}
        listed = [contest | {"title": f"{title} {n}"} for n in range(1, contests + 1)]
        body = {"title": title, "contests": listed} | details
        self.id = self.server.api("elections/", body, self.token)[1]["id"]
        self._ballot = {"rankings": [[[name] for name in names]] * contests}
        self.wall.goto(f"{self.server.url}/elections/{self.id}/projector/")

    def do(self, step, body=None):
        assert self.server.api(f"elections/{self.id}/{step}/", body or {}, self.token)[0] < 300

    def vote(self):
        self.do("ballots", self._ballot)

    def fits(self, saying):
        expect(self.wall.locator("main")).to_contain_text(saying)
        self.wall.evaluate("document.fonts.ready")
        for width, height in SIZES:
            self.wall.set_viewport_size({"width": width, "height": height})
            assert self.wall.evaluate(FAULTS) == [], (saying, width)


@pytest.fixture
def room(server, visit):
    return Room(server, visit)


@pytest.mark.parametrize("contests", [1, 3, 8, 50])
def test_it_fits_from_the_draft_to_the_results(room, server, contests):
    room.show(contests, live_results=True)
    address = f"{HOST}:{server.port}/v/{room.id}"
    room.fits("Voting has not opened yet")
    room.do("open")
    room.vote()
    room.fits("Ash is ahead so far.")
    expect(room.wall.locator(".address")).to_have_text(address)
    room.do("close")
    expect(room.wall.locator("h2")).to_have_text(["Ash wins."] * contests)
    room.fits("Scan for the results")
    expect(room.wall.get_by_role("img", name=f"QR code for {address}/results")).to_be_visible()
    if contests <= 8:
        expect(room.wall.locator(".leaders .meter").nth(2)).to_be_in_viewport(ratio=0.99)
        room.fits("%")
    expect(room.wall.locator("#pager")).to_be_visible(visible=contests > 1)


def test_it_fits_with_the_longest_titles_and_names_and_a_long_address(browser, tmp_path, visit):
    with Server(tmp_path, host=LONG_HOST, **EQUAL_PRIORITY) as server:
        room = Room(server, visit)
        names = [f"{LONGEST} {n}" for n in range(8)]
        room.show(3, names, LONGEST, seats=5, results_for="held", closes_at="2099-07-01T18:00Z")
        room.fits("Voting has not opened yet")
        room.do("open")
        room.vote()
        room.fits("1 ballot")
        room.do("close")
        room.fits("Voting has closed The results appear here once they are released.")
        room.do("release")
        expect(room.wall.locator(".winners li")).to_have_text(names[:5] * 3)
        room.fits(f"{LONG_HOST}:{server.port}/v/{room.id}/results")
        for ranked in (names, ["Ash", *names]):
            room.show(2, ranked, LONGEST)
            room.do("open")
            room.vote()
            room.do("close")
            expect(room.wall.locator("h2")).to_have_text([f"{ranked[0]} wins."] * 2)
            room.fits("%")


def test_contests_take_turns_and_a_new_ballot_does_not_lose_the_place(room):
    room.wall.clock.install()
    room.show(3, live_results=True)
    room.do("open")
    room.vote()
    expect(room.wall.locator(".leaders")).to_have_count(3)
    button(room.wall, "Pause").click()
    place = room.wall.locator("#screen-number")
    while place.inner_text() != "2 of 3":
        room.wall.keyboard.press("PageDown")
    room.vote()
    expect(room.wall.locator(".turnout")).to_have_text("2 ballots")
    room.wall.clock.fast_forward(11_000)
    expect(room.wall.get_by_text("Chair 2")).to_be_in_viewport(ratio=0.99)
    button(room.wall, "Play").click()
    for title in ("Chair 3", "Chair 1"):
        room.wall.clock.fast_forward(10_000)
        expect(room.wall.get_by_text(title)).to_be_in_viewport(ratio=0.99)


@pytest.mark.parametrize(
    "trouble",
    [
        lambda route: route.abort(),
        lambda route: route.fulfill(status=502, body="Bad gateway"),
        lambda route: route.fulfill(status=404, body="A proxy with nothing behind it"),
        lambda route: None,
    ],
    ids=["unreachable", "failing", "another's page", "hanging"],
)
def test_it_says_when_it_has_lost_the_server_and_recovers(room, trouble):
    room.wall.clock.install()
    room.show()
    room.do("open")
    room.fits("0 ballots")
    troubled = [True]
    room.wall.route("**/projector/", lambda route: (trouble if troubled else _pass_on)(route))
    notice = room.wall.get_by_role("alert")
    expect(notice).to_contain_text("No answer from the server")
    room.fits("0 ballots")
    box = notice.bounding_box()
    assert box["y"] + box["height"] <= room.wall.locator(".qr").bounding_box()["y"]
    room.vote()
    troubled.clear()
    room.wall.clock.fast_forward(30_000)  # A request that hangs is given up.
    expect(room.wall.locator(".turnout")).to_have_text("1 ballot")
    expect(notice).to_have_count(0)


def _pass_on(route):
    route.continue_()


def test_it_stays_on_the_wall_when_the_sign_in_ends(room):
    room.show()
    room.do("open")
    room.fits("0 ballots")
    cookies = room.wall.context.cookies()
    room.wall.context.clear_cookies()
    expect(room.wall.get_by_role("alert")).to_contain_text("Your sign-in has ended")
    room.vote()
    room.fits("0 ballots")
    room.wall.context.add_cookies(cookies)
    expect(room.wall.locator(".turnout")).to_have_text("1 ballot")
    expect(room.wall.get_by_role("alert")).to_have_count(0)
