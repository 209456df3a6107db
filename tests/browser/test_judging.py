"""A jury and a pairwise poll, from the organiser's form to a verified record."""

import json

import pytest
from playwright.sync_api import expect

from tests.browser.conftest import PHONE
from tests.browser.gestures import button
from tests.browser.test_accessibility import Tour
from tests.elections.steps import audited

ENTRIES = ["Ash", "Birch", "Cedar", "Damson"]
ONCE_MORE_AT_ONCE = """(card) => {
  const again = () => document.getElementById("left").click();
  const watcher = new MutationObserver(() => (watcher.disconnect(), again()));
  watcher.observe(document.getElementById("desk"), { childList: true });
  card.click();
}"""
"""A double tap, whose second half lands just as the next pair appears."""


@pytest.fixture(scope="module")
def signed_in(server, browser):
    """An organiser's cookies."""
    with browser.new_context() as context:
        page = context.new_page()
        page.goto(server.run("organiser", "chair@example.org"))
        page.get_by_label("Choose a password").fill("a long phrase")
        button(page, "Save and sign in").click()
        expect(button(page, "Sign out")).to_be_visible()
        return context.storage_state()


@pytest.fixture
def create(server, visit, signed_in):
    def create(kind, fields, action):
        site = server.environment["CREDENCE_URL"]
        page = visit(f"{site}/elections/new/?kind={kind}", storage_state=signed_in)
        for label, text in fields.items():
            page.get_by_label(label, exact=True).fill(text)
        button(page, action).click()
        page.wait_for_url(lambda url: "/new/" not in url)
        election_id = page.url.split("/")[4]
        return page, election_id, f"{site}/v/{election_id}/"

    return create


def closed(server, organiser, election_id, what):
    """The record, once it is verified."""
    organiser.get_by_role("link", name=f"Close {what}").click()
    button(organiser, f"Close {what} and count").click()
    expect(button(organiser, f"Close {what} and count")).to_have_count(0)
    server.results({"id": election_id})
    record = server.api(f"elections/{election_id}/record/")[1]
    assert not audited(record).differences
    return record


def check_access(page):
    tour = Tour("")
    tour.check(page)
    assert not tour.faults


def saved(page):
    expect(page.locator("html")).to_have_attribute("data-saving", "saved")


def in_hand(page):
    saved(page)
    return page.locator(".entry h1").inner_text()


def ranked(page):
    return page.locator(".order .name")


def test_a_jury(server, visit, create):
    fields = {"Title": "Prize", "Entries": "\n".join(ENTRIES), "Judges": "Judge One\nJudge Two"}
    chair, election_id, address = create("jury", fields, "Create jury")
    button(chair, "Open judging").click()
    chair.goto(chair.url + "codes/")
    chair.locator("[value=slips]").check()
    button(chair, "Make the codes").click()
    expect(chair.locator(".slips .code")).to_have_count(2)
    one, two = chair.locator(".slips .code").all_inner_texts()

    phone = visit(f"{address}#{one}", **PHONE)
    expect(phone.get_by_text("not secret from the chair")).to_be_visible()
    first = in_hand(phone)
    phone.get_by_label("Your private note").fill("Half a thou")
    phone.reload()
    expect(phone.get_by_label("Your private note")).to_have_value("Half a thou")
    assert (phone.url, in_hand(phone)) == (address, first)
    button(phone, "Start my ranking").tap()

    second = in_hand(phone)
    phone.context.set_offline(True)
    button(phone, f"Here, below {first}").tap()
    expect(phone.get_by_role("alert")).to_contain_text("Not saved yet")
    expect(phone.get_by_text("All saved").first).to_be_hidden()
    phone.context.set_offline(False)
    expect(ranked(phone)).to_have_text([first, second])

    third = in_hand(phone)
    phone.route(address, lambda route: route.fulfill(body="Sign in to this network"), times=1)
    button(phone, f"Here, above {first}").tap()
    expect(phone.get_by_role("alert")).to_contain_text("Not saved yet")
    phone.reload()
    expect(ranked(phone)).to_have_text([third, first, second])
    button(phone, "Move it").tap()
    button(phone, f"Here, below {second}").tap()
    expect(ranked(phone)).to_have_text([first, second, third])
    check_access(phone)

    laptop = visit(address, java_script_enabled=False)
    laptop.get_by_label("Code", exact=True).fill(one)
    button(laptop, "Continue").click()
    expect(laptop.locator(".order")).to_contain_text("Half a thou")
    fourth = laptop.locator(".entry h1").inner_text()
    button(laptop, f"Here, above {second}").click()
    expect(laptop.get_by_role("heading", name="Nothing is left")).to_be_visible()
    button(phone, f"Here, below {third}").tap()  # The phone has not heard.
    expect(ranked(phone)).to_have_text([first, fourth, second, third])

    phone.locator(".seen", has_text=third).tap()
    phone.get_by_role("dialog").get_by_label("Your private note").fill("A friend")
    check_access(phone)
    button(phone, "Declare a conflict").tap()
    expect(ranked(phone)).to_have_text([first, fourth, second])
    expect(phone.locator("#conflicts")).to_contain_text("A friend")

    phone.goto(f"{address}#{two}")
    expect(phone.get_by_text("Judging as Judge Two")).to_be_visible()
    expect(ranked(phone)).to_have_count(0)

    chair.goto(address.replace("/v/", "/elections/"))
    record = closed(server, chair, election_id, "judging")
    [ballot] = record["contests"][0]["ballots"]
    assert ballot["ranking"] == [[ENTRIES.index(name)] for name in (first, fourth, second)]
    assert "Judge One" not in json.dumps(record)


def test_a_pairwise_poll(server, visit, create):
    fields = {"Question": "Which tree?", "Options": "\n".join(ENTRIES)}
    organiser, election_id, address = create("pairs", fields, "Start the poll")

    def shown(page):
        expect(page.locator("#left")).to_be_enabled()
        return page.locator(".choose > span").all_inner_texts()

    def answers(page, text):
        expect(page.locator("#answers")).to_have_text(text)

    phone = visit(address, **PHONE)
    pair = shown(phone)
    for part in ("#left", "#right", "#skip"):
        expect(phone.locator(part)).to_be_in_viewport(ratio=1)
    check_access(phone)
    phone.locator("#left").evaluate(ONCE_MORE_AT_ONCE)
    answers(phone, "1 answer")
    shown(phone)
    answers(phone, "1 answer")
    phone.reload()
    button(phone, "Undo").tap()
    answers(phone, "0 answers")
    assert shown(phone) == pair
    phone.context.set_offline(True)
    button(phone, min(pair)).tap()
    expect(phone.get_by_role("alert")).to_contain_text("Not saved yet")
    phone.context.set_offline(False)
    answers(phone, "1 answer")

    laptop = visit(address)
    for number in range(1, 7):
        left, right = shown(laptop)
        key = "ArrowLeft" if left < right else "ArrowRight"
        laptop.keyboard.down(key)
        expect(laptop.locator("#answers")).to_contain_text(str(number))
        if number == 1:
            shown(laptop)
            laptop.keyboard.down(key)  # It is still held.
            assert laptop.locator("html").get_attribute("data-saving") == "saved"
        laptop.keyboard.up(key)
    expect(laptop.get_by_role("heading", name="You have seen every pair")).to_be_visible()

    ballots = closed(server, organiser, election_id, "voting")["contests"][0]["ballots"]
    assert sum(ballot["count"] for ballot in ballots) == 7
    assert all(ballot["ranking"] == sorted(ballot["ranking"]) for ballot in ballots)
    button(phone, "A tie").tap()
    expect(phone.get_by_role("heading", name="Voting has closed")).to_be_visible()
    expect(phone.locator("#refusal")).to_be_visible()
