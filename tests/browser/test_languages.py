from playwright.sync_api import expect

from tests.browser.conftest import PHONE


def switch(page, name, code):
    page.locator(".language summary").click()
    page.get_by_role("button", name=name).click()
    expect(page.locator("html")).to_have_attribute("lang", code)


def test_the_switch_keeps_a_code_and_a_ranking_without_scripts(server, token, visit):
    contests = [{"title": "Chair", "candidates": ["Ash", "Birch"]}]
    body = {"title": "Chair", "contests": contests, "closes_at": "2099-07-01T12:00Z"}
    pk = server.api("elections/", body, token)[1]["id"]
    server.api(f"elections/{pk}/open/", {}, token)
    site = server.url

    address = f"{site}/v/{pk}/replace/#ABCD-EFGH-JKMN"
    page = visit(address, java_script_enabled=False, locale="de-CH", **PHONE)
    expect(page.locator("html")).to_have_attribute("lang", "de")
    switch(page, "Español", "es")
    assert page.url == address

    page.goto(f"{site}/v/{pk}/")
    page.get_by_label("Birch").fill("1")
    page.get_by_label("Birch").press("Enter")
    switch(page, "Français", "fr")
    expect(page.get_by_label("Birch")).to_have_value("1")

    scripted = visit(f"{site}/v/{pk}/", locale="fr-FR", timezone_id="Europe/Paris")
    expect(scripted.locator("time")).to_contain_text("mercredi 1er juillet 2099 à 14:00")


def test_the_switch_keeps_a_suggestion_and_enter_still_sends_it(server, token, visit):
    contests = [{"title": "Chair", "candidates": ["Ash"], "takes_suggestions": True}]
    pk = server.api("elections/", {"title": "Chair", "contests": contests}, token)[1]["id"]
    page = visit(f"{server.url}/v/{pk}/suggest/")
    page.get_by_label("Your suggestion").fill("Elm")
    switch(page, "Français", "fr")
    page.get_by_label("Votre suggestion").press("Enter")
    expect(page).to_have_url(f"{server.url}/v/{pk}/suggest/?sent")
    (made,) = server.api(f"elections/{pk}/suggestions/", None, token)[1]["suggestions"]
    assert made["name"] == "Elm"
