"""From nothing to a shared link, on a phone."""

import pytest
from playwright.sync_api import expect

from tests.browser.conftest import PHONE
from tests.browser.gestures import button

FAKE_SHARE_SHEET = "navigator.share = async (shared) => { window.shared = shared; }"
NOTE_COPIES = """document.addEventListener("copy", () => {
  const { value, selectionStart, selectionEnd } = document.activeElement;
  window.copied = value.slice(selectionStart, selectionEnd);
})"""


@pytest.fixture
def form(server, token, visit):
    """Opens a quick poll's form, with its question and options typed in."""

    def form(**options):
        page = visit(server.run("organiser", "script@example.org"), **PHONE, **options)
        page.get_by_label("Choose a password").fill("a long phrase")
        button(page, "Save and sign in").click()
        page.wait_for_url("**/")
        page.goto(page.url + "elections/new/")
        page.get_by_role("link", name="Quick poll").click()
        page.get_by_label("Question").fill("Dinner?")
        page.get_by_label("Options").fill("Pizza\nSushi\nTacos")
        return page

    return form


def test_seats_and_deadline_are_on_the_first_screen_and_the_link_is_next(server, token, form):
    page = form(timezone_id="Europe/London")
    page.evaluate("scrollTo(0, 0)")
    for label in ("Question", "Options", "Winners", "Deadline"):
        expect(page.get_by_label(label)).to_be_in_viewport(ratio=1)
    expect(page.get_by_text("a bare majority")).to_be_hidden()
    page.get_by_label("Winners").fill("2")
    expect(page.get_by_text("a bare majority")).to_be_visible()
    page.get_by_label("Deadline").fill("2099-07-01T18:00")
    page.get_by_text("How it is counted").click()
    expect(page.get_by_label("Most likely best")).to_be_checked()
    page.get_by_label("Closest ranking (Kemeny)").check()
    page.get_by_label("Fairly reliable").check()
    button(page, "Start the poll").click()

    expect(button(page, "Share")).to_be_in_viewport(ratio=1)
    link = page.get_by_label("Link to the ballot").input_value()
    poll = server.api(f"elections/{link.split('/')[-2]}/", None, token)[1]
    assert (poll["state"], poll["closes_at"]) == ("open", "2099-07-01T17:00:00Z")
    assert [poll["contests"][0][key] for key in ("seats", "rule", "phi")] == [2, "kemeny", 0.5]


def test_share_copies_on_plain_http_also_after_a_refresh_and_uses_a_share_sheet(server, form):
    page = form()
    button(page, "Start the poll").click()
    link = page.get_by_label("Link to the ballot").input_value()
    page.evaluate(NOTE_COPIES)
    # A part that the server's page lacks makes the next refresh replace the whole card.
    page.evaluate("document.querySelector('.share').after(document.createElement('hr'))")
    expect(page.locator("hr")).to_have_count(0)
    expect(button(page, "Copy link")).to_be_hidden()
    button(page, "Share").click()
    expect(button(page, "Link copied")).to_be_visible()
    assert page.evaluate("window.copied") == link

    page.add_init_script(FAKE_SHARE_SHEET)
    page.reload()
    button(page, "Share").click()
    assert page.evaluate("window.shared") == {"title": "Dinner?", "url": link}
    expect(button(page, "Copy link")).to_be_visible()


def test_a_poll_starts_without_scripts(form):
    page = form(java_script_enabled=False)
    button(page, "Start the poll").click()
    expect(page.get_by_label("Link to the ballot")).to_be_visible()
    expect(button(page, "Share")).to_be_hidden()
