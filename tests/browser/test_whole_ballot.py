"""An organisation's whole ballot: a chair, a capped committee and a motion, voted on in French."""

import json

from playwright.sync_api import expect

from tests.browser.conftest import PHONE
from tests.browser.gestures import button, press

NONE = "None of the above"
FORMULA = "=1+1 <i>Fir</i>"
SCRIPT = "<script>document.title = 'run'</script>"
TABLE = f"""Name,Employer,Statement
Ash,Acme,"## My plan\n\n{SCRIPT} Keep the dues **low**. {"And so on. " * 900}"
Birch,Acme,
Cedar,ACME,
Damson,Bolt,
Elm,,
{FORMULA},,"""


def link(page, name):
    return page.get_by_role("link", name=name)


def set_up(organiser):
    link(organiser, "Invite a roll of voters").click()
    organiser.get_by_label("Title", exact=True).fill("Chair")
    organiser.get_by_label("Candidates", exact=True).fill("Oak\nPine")
    organiser.locator("[value=fb1]").check()
    button(organiser, "Create election").click()

    link(organiser, "Add another contest").click()
    organiser.get_by_label("Title", exact=True).fill("Committee")
    organiser.get_by_label("Seats", exact=True).fill("4")
    organiser.locator("[value=kemeny]").check()
    organiser.get_by_text("On the ballot").first.click()
    organiser.get_by_label("Offer None of the above").check()
    organiser.get_by_label("Cap for each affiliation").fill("2")
    button(organiser, "Add the contest").click()
    link(organiser, "Import a table").last.click()
    organiser.locator("main textarea").fill(TABLE)
    button(organiser, "Import").click()
    link(organiser, "Cancel").click()

    link(organiser, "Add a motion").click()
    organiser.get_by_label("Motion", exact=True).fill("Amend the bylaws")
    organiser.get_by_label("At least two thirds").check()
    button(organiser, "Add the motion").click()
    expect(organiser.get_by_text("At least 2/3 of those who vote")).to_be_visible()
    expect(link(organiser, "Give it a title of its own")).to_be_visible()


def vote_in_french(voter):
    def rank(contest, *names):
        for name in names:
            part = voter.get_by_role("group", name=contest)
            part.get_by_role("button", name=f"Classer {name}").press("Enter")

    expect(voter.locator("html")).to_have_attribute("lang", "fr")
    rank("Chair", "Oak")
    rank("Committee", "Ash", "Birch")
    voter.locator(".row", has_text="Ash").locator("[data-action=about]").tap()
    statement = voter.get_by_role("dialog")
    expect(statement.get_by_role("heading", name="My plan")).to_be_visible()
    expect(statement).to_contain_text(f"{SCRIPT} Keep the dues low.")
    voter.go_back()
    expect(statement).to_be_hidden()
    rank("Committee", "Cedar", "Damson", "Aucune de ces options", FORMULA)
    voter.get_by_label("Pour", exact=True).check()
    assert voter.evaluate("document.documentElement.scrollWidth") <= PHONE["viewport"]["width"]
    press(voter, "Vérifier mon bulletin")
    expect(voter.locator(".review").nth(1).locator("li")).to_have_text(
        ["Ash", "Birch", "Cedar", "Damson", "Aucune de ces options", FORMULA]
    )
    press(voter, "Envoyer mon bulletin")
    expect(voter.get_by_role("heading", name="Votre bulletin est enregistré")).to_be_visible()
    return voter.locator("#tracker").inner_text()


def test_from_the_forms_to_a_right_sheet_and_a_verified_record(server, visit, tmp_path):
    organiser = visit(server.run("organiser", "officer@example.org"))
    organiser.get_by_label("Choose a password").fill("a long phrase")
    button(organiser, "Save and sign in").click()
    set_up(organiser)
    token = server.run("organiser", "officer@example.org", "--api-token")
    (election,) = server.api("elections/", None, token)[1]
    api = f"elections/{election['id']}/"
    roll = {"voters": [{"name": f"Member {number}"} for number in range(12)]}
    codes = [each["code"] for each in server.api(api + "voters/", roll, token)[1]["voters"]]
    organiser.reload()
    button(organiser, "Open voting").click()
    link(organiser, "Close voting").wait_for()

    voter = visit(f"{election['ballot_url']}#{codes.pop()}", locale="fr-FR", **PHONE)
    tracker = vote_in_french(voter)
    committee = [[name] for name in ("Ash", "Birch", "Cedar", "Damson", NONE, "Elm")]
    for side in ["For"] * 5 + ["Against"] * 4 + [None]:
        ballot = {"code": codes.pop(), "rankings": [[["Oak"]], committee, [[side]] if side else []]}
        assert server.api(api + "ballots/", ballot)[0] == 201
    link(organiser, "Close voting").click()
    button(organiser, "Close voting and count").click()
    server.results(election)

    voter.goto(election["results_url"])
    expect(voter.locator(".summary")).to_contain_text("Un siège reste vacant.")
    expect(voter.locator(".summary")).to_contain_text("La motion est rejetée.")
    voter.goto(election["results_url"] + "sheet/")
    expect(voter.locator("section h2")).to_have_text(
        [
            "Chair: Oak is elected.",
            "Committee: Ash, Birch and Damson are elected. One seat stays vacant.",
            "Amend the bylaws: The motion is not carried.",
        ]
    )
    for sentence in (
        "Cedar is passed over, since Acme has reached its cap of 2.",
        f"Elm and {FORMULA} are passed over, for not beating “{NONE}”.",
        "For: 6. Against: 4. Abstentions: 1. Needed to carry it: 7 votes in favour, at least 2/3",
    ):
        expect(voter.locator("main")).to_contain_text(sentence)

    file = tmp_path / "record.json"
    file.write_text(json.dumps(server.api(api + "record/")[1]))
    verdict = server.run("verify", file, "--tracker", tracker)
    assert "Amend the bylaws: not carried. For: 6." in verdict
    assert verdict.endswith("Verified: the record matches.")
