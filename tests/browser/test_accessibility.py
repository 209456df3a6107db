"""axe-core on every page, light and dark."""

import re
from urllib.parse import urlsplit

import pytest
from axe_playwright_python.base import AXE_SCRIPT
from django.urls import resolve
from playwright.sync_api import expect

from elections import urls
from tests.browser.conftest import HOST, PHONE
from tests.browser.gestures import button, press
from tests.mail_server import MailServer
from tests.server import EQUAL_PRIORITY, Server, eventually

WCAG = {"runOnly": ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"], "resultTypes": []}
OF_COLOUR = WCAG | {"runOnly": ["color-contrast", "link-in-text-block"]}
"""The dark scheme changes nothing but colours."""
# Only the faults leave the page: the whole report is slow to carry over.
FAULTS = """async (options) =>
  (await axe.run(options)).violations.map((fault) => [fault.id, fault.nodes[0].html])"""
NO_PAGE = {"open", "resume", "test-mail", "retry-mail", "remind", "cancel-count", "continue-count"}
NO_PAGE |= {"leave", "record", "refill", "export", "export-roll", "publish-candidates", "picture"}
NO_PAGE |= {"collect", "export-standings", "lift-bar"}
NAMES = ["Ash", "Birch", "Cedar", "Damson"]


class Tour:
    def __init__(self, site):
        self.site, self.seen, self.faults = site, set(), set()

    def check(self, page, *paths):
        """The page as it is, or each of some addresses."""
        for path in paths or [None]:
            if path:
                page.goto(self.site + path)
            page.wait_for_load_state()
            page.evaluate("document.querySelectorAll('main details').forEach((d) => (d.open = 1))")
            name = resolve(urlsplit(page.url).path).url_name if path != "/nowhere/" else "404"
            self.seen.add(name)
            page.evaluate(AXE_SCRIPT)
            for scheme, checks in (("light", WCAG), ("dark", OF_COLOUR)):
                page.emulate_media(color_scheme=scheme)
                for rule, html in page.evaluate(FAULTS, checks):
                    self.faults.add((name, scheme, rule, html[:100]))
            if "f_B" in page.inner_text("body") + page.title():
                self.faults.add((name, "", "a symbol with no subscript", ""))
            if page.evaluate("document.documentElement.scrollWidth") > page.viewport_size["width"]:
                self.faults.add((name, "", "wider than a phone", ""))


@pytest.fixture
def server(browser, tmp_path):
    with (
        MailServer() as smtp,
        Server(tmp_path, host=HOST, EMAIL_URL=smtp.url, **EQUAL_PRIORITY) as running,
    ):
        smtp.refusals["two@example.org"] = "550 No such user"
        yield running


def under(prefix, paths):
    return [prefix + path.lstrip("/") for path in paths.split()]


def tour_judging(tour, server, token, own, voter):
    """The chair's pages, and the first of a judge's and a pairwise voter's."""

    def started(kind, judges, **details):
        contest = {"title": "Trees", "kind": kind, "candidates": [*NAMES, "Elm", "Fir", "Gum"]}
        made = server.api("elections/", {"title": "Trees", "contests": [contest]} | details, token)
        api = f"elections/{made[1]['id']}/"
        listed = judges and server.api(api + "voters/", {"voters": judges}, token)[1]["voters"]
        server.api(api + "open/", {}, token)
        return api, contest["candidates"], listed

    def judge(api, **body):
        assert voter.request.put(f"{server.url}/api/v1/{api}judgement/", data=body).ok

    def fitted(api):
        eventually(lambda: server.api(api + "standings/", None, token)[1]["fresh"])

    poll, _, _ = started("pairs", [], live_results=True)
    judge(poll, secret="s" * 43, pair=NAMES[:2])
    jury, names, judges = started("jury", [{"name": name} for name in NAMES], access="roll")
    for each, ranking in zip(judges, (names, names, names[:-1], names[::-1]), strict=True):
        judge(jury, code=each["code"], ranking=ranking)
    server.api(jury + "bar/", {"judge": judges[0]["id"], "entry": "Ash"}, token)
    fitted(jury)
    tour.check(own, *under(f"/{jury}", "/ judges/ bars/ minimum/ projector/ entries/add/"))
    tour.check(own, *under(f"/{jury}", f"judges/{judges[3]['id']}/ entries/withdraw/"))
    tour.check(own, *under(f"/{jury}", "entries/one/?name=Ash standings/"))

    # The rows change under the chair, who loses neither the focus nor what they have typed.
    own.bring_to_front()
    own.get_by_role("searchbox").fill("Bir")
    own.get_by_role("link", name="Cedar").focus()
    server.api(jury + "withdraw/", {"candidate": "Ash"}, token)
    expect(own.get_by_text("Withdrawn: Ash.")).to_be_visible()
    expect(own.get_by_role("link", name="Cedar")).to_be_focused()
    expect(own.get_by_role("searchbox")).to_have_value("Bir")

    fitted(poll)
    tour.check(own, "/elections/new/?kind=pairs", f"/{poll}projector/")
    tour.check(voter, *under(poll.replace("elections", "/v"), "/ standings/"))
    tour.check(voter, jury.replace("elections", "/v") + f"#{judges[2]['code']}")


def test_no_page_breaks_wcag_2_2_aa(server, visit):
    tour = Tour(f"http://{HOST}:{server.port}")
    own, voter = (
        visit(server.set_up_link.replace("127.0.0.1", HOST), **PHONE),
        visit(tour.site, **PHONE),
    )
    tour.check(own)
    tour.check(voter, "/sign-in/", "/lost-password/", "/nowhere/", "/rules/", "/urns/?seed=1")
    tour.check(voter, "/rules/1/consistent/")
    tour.check(visit(server.run("organiser", "script@example.org"), **PHONE))
    own.get_by_label("Your email address").fill("script@example.org")
    own.get_by_label("Choose a password").fill("a long phrase")
    button(own, "Create account").click()
    tour.check(own)
    token = server.run("organiser", "script@example.org", "--api-token")

    chair = {"title": "Chair", "candidates": NAMES, "descriptions": {"Ash": "Tall"}, "rule": "fb1"}
    committee = {
        "title": "Committee",
        "candidates": NAMES,
        "seats": 2,
        "rule": "stv",
        "excludes": [1],
    }
    details = {"title": "AGM", "access": "roll", "results_for": "voters", "quorum": 2}
    made = server.api("elections/", details | {"contests": [chair, committee]}, token)[1]
    api, base, public = (f"{start}/{made['id']}/" for start in ("elections", "/elections", "/v"))
    listed = [{"name": str(n)} for n in range(9)] + [{"email": "two@example.org"}]
    voters = server.api(api + "voters/", {"voters": listed}, token)[1]["voters"]

    tour.check(own, "/", "/elections/upload/")
    own.locator("textarea").fill("Ash,Birch,wt,Notes\n1,2,20,\n2,1,9,Late")
    own.locator("main button.primary").click()
    own.get_by_text("More about this file").click()
    tour.check(own)
    button(own, "It is each row's number of ballots").click()
    own.get_by_text("29 ballots for 2 candidates").wait_for()
    tour.check(own)
    tour.check(
        own, "/?find=nothing", *under("/elections/new/", "/ ?kind=poll ?kind=motion ?kind=election")
    )
    own.get_by_label("Title", exact=True).fill("Wrong")
    own.get_by_label("Candidates", exact=True).fill("Alone")
    button(own, "Create election").click()
    tour.check(own)
    first, second = (f"contests/{contest['id']}/" for contest in made["contests"])
    tour.check(
        own, *under(base, f"/ edit/ preview/ contests/new/ motions/new/ {second} {second}rule/")
    )
    tour.check(own, *under(base, f"{first}describe/one/?name=Ash {first}import/ organisation/"))
    tour.check(own, f"/v/{made['id']}/candidates/")
    own.get_by_role("link", name="Ash").first.click()
    own.locator("#about").wait_for()
    tour.check(own)
    tour.check(own, *under(base, f"{first}describe/ {first}remove/ voters/clear/ voters/add/"))
    own.get_by_label("Paste the voters").fill("Elm <elm@example.org>\nOak\nx@")
    button(own, "Check the list").click()
    tour.check(own)
    server.api(api + "collect/", {"takes_suggestions": True}, token)
    server.api(api + "suggest/", {"name": "Brich", "words": "Tall", "proposer": "Oak"})
    one = server.api(api + "suggestions/", None, token)[1]["suggestions"][0]["id"]
    tour.check(voter, public, public + "suggest/")
    tour.check(own, *under(base, f"{first}suggestions/ suggestions/{one}/"))
    tour.check(own, *under(base, f"{first}delete-declined/ erase-proposers/"))
    lunch = {"title": "Lunch", "candidates": NAMES, "voters_can_add": True}
    lunch = server.api("elections/", {"title": "Lunch", "contests": [lunch]}, token)[1]
    for step, body in (("open", {}), ("add-option", {"name": "Elm"})):
        server.api(f"elections/{lunch['id']}/{step}/", body, token)
    tour.check(own, f"/elections/{lunch['id']}/contests/{lunch['contests'][0]['id']}/added/")

    server.api(api + "open/", {}, token)
    eventually(lambda: server.api(api + "mail/", None, token)[1]["mail"][0]["failed"])
    tour.check(own, *under(base, f"/ voters/ voters/{voters[-1]['id']}/ extend/ withdraw/ close/"))
    poll = server.open_election(token, NAMES, quorum=2)
    tour.check(own, "/", f"/elections/{poll['id']}/")
    tour.check(own, *under(base, "organisers/ copy/ projector/ codes/"))
    own.get_by_label("Slips to print").check()
    button(own, "Make the codes").click()
    tour.check(own)
    tour.check(voter, *under(public, "results/ replace/ lost-link/ log/ /"))
    voter.goto(f"{made['ballot_url']}#{voters[0]['code']}")
    voter.bring_to_front()  # In Firefox, Enter presses no button in a window without the focus.
    for name in ("Ash", "Birch"):
        voter.get_by_role("button", name=f"Rank {name}").first.press("Enter")
    press(voter, "Make a tie")
    for step in ("Review my ballot", "Send my ballot"):
        tour.check(voter)
        press(voter, step)
    expect(voter.get_by_text("Your receipt")).to_be_visible()
    tour.check(voter)
    poll = server.open_election(token, NAMES + [f"Oak {n}" for n in range(8)])
    voter.goto(poll["ballot_url"])
    press(voter, "Rank Ash")
    voter.get_by_role("searchbox").fill("elm")
    for step in ("Review my ballot", "Send my ballot"):
        tour.check(voter)
        press(voter, step)
    expect(voter.get_by_text("Thank you.")).to_be_visible()
    tour.check(voter)

    for turn, each in enumerate(voters[1:9]):
        ranking = [[name] for name in (NAMES[:3] * 2)[turn % 3 :][:3]]
        server.api(api + "ballots/", {"code": each["code"], "rankings": [ranking] * 2})
    server.api(api + "close/", {}, token)
    tour.check(visit(made["results_url"], **PHONE))
    own.goto(made["results_url"])
    expect(own.locator("#results:not([data-refresh])")).to_be_attached()
    tour.check(own)
    button(own, "Nearly guessing").first.click()
    expect(own.get_by_text(re.compile("would (win|tie)")).first).to_be_visible()
    tour.check(own)
    tour.check(
        own, *under(public + "results/", "sheet/ 1/candidates/ 1/matrix/ 1/pair/ 1/downloads/")
    )
    tour.check(own, base + "projector/")
    tour.check(own, *under(public, "results/1/by-rule/?rule=irv results/1/urns/?seed=1 check/"))
    tour.check(own, *under(base, "/ decline/ disqualify/ release/ erase-voters/ delete/"))
    button(own, "Delete for good").click()
    tour.check(voter, public + "log/")
    tour_judging(tour, server, token, own, voter)

    assert tour.faults == set()
    pages = {pattern.name for pattern in (*urls.own_election, *urls.public_election)}
    assert (pages - NO_PAGE) | {"upload-preview"} <= tour.seen
