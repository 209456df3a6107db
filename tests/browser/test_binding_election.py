import json
import subprocess

import pytest
from playwright.sync_api import expect

from tests.browser.conftest import HOST, PHONE
from tests.browser.gestures import button, press, send
from tests.mail_server import MailServer
from tests.server import EQUAL_PRIORITY, Server, eventually


@pytest.fixture
def smtp():
    with MailServer() as running:
        yield running


@pytest.fixture
def server(browser, smtp, tmp_path):
    mail = {"EMAIL_URL": smtp.url, "EMAIL_PER_MINUTE": "600"}
    with Server(tmp_path, host=HOST, **mail, **EQUAL_PRIORITY) as running:
        yield running
    assert "Traceback" not in running.output


def link(page, name):
    return page.get_by_role("link", name=name)


def fill_in(page, chair, committee):
    for contest, names in (("AGM", chair), ("Committee", committee)):
        for name in names.split():
            part = page.get_by_role("group", name=contest)
            part.get_by_role("button", name=f"Rank {name}").press("Enter")
    send(page)


def test_two_contests_from_invitation_to_verified_record(server, smtp, visit, tmp_path):
    organiser = visit(server.run("organiser", "secretary@example.org"), timezone_id="Europe/London")
    organiser.get_by_label("Choose a password").fill("a long phrase")
    button(organiser, "Save and sign in").click()
    link(organiser, "Invite a roll of voters").click()
    organiser.get_by_label("Title", exact=True).fill("AGM")
    organiser.get_by_label("Candidates", exact=True).fill("Ash\nBirch")
    organiser.get_by_label("Deadline").fill("2099-07-01T18:00")
    button(organiser, "Create election").click()

    link(organiser, "Add another contest").click()
    organiser.get_by_label("Title", exact=True).fill("Committee")
    organiser.get_by_label("Candidates", exact=True).fill("Ash\nBirch\nCedar\nDamson")
    organiser.get_by_label("Seats").fill("2")
    organiser.get_by_label("Whoever wins “AGM”").check()
    button(organiser, "Add the contest").click()
    for contest, rule in (("AGM", "fb1"), ("Committee", "stv")):
        expect(button(organiser, "Open voting")).to_be_disabled()
        link(organiser, f"Choose the rule that decides “{contest}”").click()
        organiser.locator(f"[value={rule}]").check()
        button(organiser, "Use this rule").click()
    link(organiser, "Add the voters.").click()
    organiser.get_by_label("Paste the voters").fill("One <one@example.org>, two@example.org\nx@")
    button(organiser, "Check the list").click()
    expect(organiser.get_by_role("row", name="2 x@ This is not an email address")).to_be_visible()
    button(organiser, "Add 2 voters").click()
    link(organiser, "Back to the election").click()
    button(organiser, "Send me a test").click()
    expect(organiser.locator("main").get_by_text("was taken by the mail server")).to_be_visible()
    button(organiser, "Open voting").click()
    expect(organiser.get_by_role("row", name="Invitation 2 0 0")).to_be_visible()
    assert "Wednesday 1 July 2099, 18:00 (London time)" in smtp.latest_to("one")

    one = visit(smtp.link_to("one"), timezone_id="America/New_York", **PHONE)
    expect(one.get_by_text("Voting as One")).to_be_visible()
    expect(one.locator("time")).to_contain_text("13:00")
    assert "#" not in one.url
    fill_in(one, "Birch", "Birch")
    tracker = one.locator("#tracker").inner_text()
    one = visit(one.get_by_label("Your private link").input_value(), **PHONE)
    fill_in(one, "Ash Birch", "Ash Cedar")

    address, code = smtp.link_to("two").split("#")
    two = visit(address, java_script_enabled=False)
    two.get_by_label("Code", exact=True).fill(code.lower())
    button(two, "Continue").click()
    two.get_by_role("group", name="AGM").get_by_label("Ash").fill("1")
    two.get_by_role("group", name="Committee").get_by_label("Damson").fill("1")
    send(two)

    expect(organiser.locator("#turnout")).to_have_text("2 of 2 have voted (100%)")
    link(organiser, "Close voting early").click()
    button(organiser, "Close voting and count").click()
    eventually(lambda: "one" in smtp.recipients("Results"))
    one.goto(smtp.link_to("one"))
    expect(one.get_by_role("heading", name="Ash wins.")).to_be_visible()
    expect(one.locator("#contest-2 .winners li")).to_have_text(["Cedar", "Damson"])
    server.results({"id": address.split("/")[-2]})
    one.get_by_text("Check this election").click()
    with one.expect_download() as download:
        link(one, "Download the record").click()
    file = tmp_path / "record.json"
    download.value.save_as(file)
    link(one, "Look up your tracker").click()
    one.get_by_label("Tracker").fill(tracker)
    press(one, "Look it up")
    expect(one.get_by_role("heading", name="That ballot was counted")).to_be_visible()

    server.environment["CREDENCE_DATA"] = str(tmp_path / "elsewhere")
    assert "Verified" in server.run("verify", file, "--tracker", tracker)
    record = json.loads(file.read_text())
    record["contests"][1]["ballots"][0]["count"] += 1
    file.write_text(json.dumps(record))
    with pytest.raises(subprocess.CalledProcessError) as failure:
        server.run("verify", file)
    assert "Differs: “Committee” holds 3 ballots, and the election 2." in failure.value.output
    assert not list(tmp_path.glob("elsewhere/*.sqlite3"))
