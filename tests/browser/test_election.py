from playwright.sync_api import expect

from tests.browser.conftest import PHONE
from tests.browser.gestures import button, drag_by_finger, press, ranking, row, send, tab_to


def test_an_election_from_set_up_to_result(server, visit):
    organiser = visit(server.set_up_link)
    organiser.get_by_label("Your email address").fill("secretary@example.org")
    organiser.get_by_label("Choose a password").fill("a long phrase")
    button(organiser, "Create account").click()
    organiser.get_by_role("link", name="Quick poll").click()
    organiser.get_by_label("Question", exact=True).fill("Tree of the year")
    organiser.get_by_label("Options", exact=True).fill("Ash\nBirch\nCedar")
    button(organiser, "Save as a draft").click()
    button(organiser, "Open voting").click()
    button(organiser, "Share").click()
    expect(button(organiser, "Link copied")).to_be_visible()
    link = organiser.get_by_label("Link to the ballot").input_value()

    tapper = visit(link, **PHONE)
    assert tapper.evaluate("[isSecureContext, crypto.subtle ?? null]") == [False, None]
    for name in ("Birch", "Ash", "Cedar"):
        press(tapper, f"Rank {name}", "tap")
    press(tapper, "Make a tie", "tap")
    press(tapper, "Tie Cedar with Ash", "tap")
    assert ranking(tapper) == "1 Birch, 2 Ash, 2 Cedar"
    assert tapper.evaluate("document.documentElement.scrollWidth") == PHONE["viewport"]["width"]
    send(tapper)

    dragger = visit(link, **PHONE)
    drag_by_finger(dragger, "Cedar", dragger.locator(".empty").first)
    drag_by_finger(dragger, "Birch", row(dragger, "Cedar"), height=0.1)
    assert ranking(dragger) == "1 Birch, 2 Cedar"
    send(dragger)

    typist = visit(link, **PHONE)
    for name in ("Birch", "Ash"):
        tab_to(typist, f"Rank {name}")
        typist.keyboard.press("Enter")
    tab_to(typist, "Ash, in place 2")
    typist.keyboard.press("ArrowUp")
    expect(typist.get_by_role("status")).to_have_text("Ash is in place 1. 2 of 3 ranked.")
    for step in ("Review my ballot", "Send my ballot"):
        expect(button(typist, step)).to_be_visible()
        tab_to(typist, step)
        typist.keyboard.press("Enter")
    typist.get_by_role("link", name="Wait for the results").click()
    expect(typist.get_by_role("heading", name="The results are not out yet")).to_be_visible()

    expect(organiser.locator("#turnout")).to_have_text("3 ballots so far")
    organiser.get_by_role("link", name="Close voting").click()
    button(organiser, "Close voting and count").click()
    for reader in (organiser, typist):
        expect(reader.get_by_role("heading", name="Birch wins.")).to_be_visible()
    (document,) = server.results({"id": link.split("/")[-2]})
    assert document["wins"] == [[0, 1, 1], [2, 0, 3], [1, 0, 0]]

    button(organiser, "Nearly guessing").click()
    expect(organiser.get_by_role("heading", name="Birch would win.")).to_be_visible()


def test_the_projector_follows_live_results(server, token, visit):
    election = server.open_election(token, ["Ash", "Birch"], live_results=True)
    screen = visit(server.run("organiser", "script@example.org"))
    screen.get_by_label("Choose a password").fill("a long phrase")
    button(screen, "Save and sign in").click()
    screen.goto(election["ballot_url"].replace("/v/", "/elections/") + "projector/")
    expect(screen.get_by_role("img", name="QR code")).to_be_visible()
    for name, ballots in (("Ash", 1), ("Birch", 30)):
        for _ in range(ballots):
            server.api(f"elections/{election['id']}/ballots/", {"rankings": [[[name]]]})
        expect(screen.get_by_role("heading", name=f"{name} is ahead so far.")).to_be_visible()
    expect(screen.locator(".turnout")).to_have_text("31 ballots")


def test_the_api_reference_lists_the_requests(server, visit):
    expect(visit(f"{server.url}/api/v1/").get_by_text("Cast a ballot")).to_be_visible()


def test_from_a_cycles_results_to_running_the_urns(server, token, visit):
    election = server.open_election(token, ["Ash", "Birch", "Cedar"])
    for times, order in ((4, "Ash Birch Cedar"), (3, "Birch Cedar Ash"), (2, "Cedar Ash Birch")):
        for _ in range(times):
            rankings = [[[name] for name in order.split()]]
            server.api(f"elections/{election['id']}/ballots/", {"rankings": rankings})
    server.api(f"elections/{election['id']}/close/", {}, token)
    page = visit(election["results_url"], **PHONE)
    page.locator("summary", has_text="Lotteries").click()
    expect(page.get_by_role("heading", name="Nobody beats everyone")).to_be_visible()
    expect(page.locator(".graph .ring")).to_have_count(3)
    page.get_by_role("link", name="Watch two urns").click()
    page.get_by_label("Each comparison").select_option("voter")
    button(page, "Run the urns").click()
    expect(page.get_by_role("img", name="path in the triangle")).to_have_count(2)
    # Each weight is in proportion to the margin between the other two: 5, 3 and 1.
    expect(page.locator("tbody td:nth-child(2)")).to_have_text(["55.6%", "33.3%", "11.1%"])
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE["viewport"]["width"]
