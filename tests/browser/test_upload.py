import pytest
from playwright.sync_api import expect

from tests.browser.conftest import FIREFOX, PHONE

GRID = "Voter,Ash,Birch,Write-in\nJo Lee,1,2,3\nKim Wu,1,3,2\nAl Ng,2,No opinion,1\n"
DROP = """text => {
  const dataTransfer = new DataTransfer();
  dataTransfer.items.add(new File([text], "board.csv"));
  document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
}"""


def upload_page(server, visit, who, **options):
    page = visit(server.run("organiser", f"{who}@example.org"), **options)
    page.get_by_label("Choose a password").fill("a long phrase")
    page.get_by_role("button", name="Save and sign in").click()
    page.locator("[href='/elections/upload/']").first.click()
    return page


def test_a_dropped_file_goes_through_a_live_preview_to_results_and_downloads(server, visit):
    page = upload_page(server, visit, "analyst", **PHONE)
    page.wait_for_load_state()
    page.evaluate(DROP, GRID)
    expect(page.get_by_text("Ash, then Birch, then Write-in.")).to_be_visible()

    page.get_by_role("radio", name="The highest").check()
    expect(page.get_by_text("Write-in, then Birch, then Ash.")).to_be_visible()
    page.get_by_text("Merge, rename or drop").click()
    page.get_by_label("Drop Write-in").check()
    expect(page.get_by_role("main").get_by_text("3 ballots for 2 candidates")).to_be_visible()
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["viewport"]["width"]
    page.get_by_role("button", name="Count these ballots").click()
    expect(page.get_by_text("Birch wins").first).to_be_visible()

    page.goto(page.url + "1/downloads/")
    with page.expect_download() as download:
        page.get_by_role("link", name="CSV, for spreadsheets").click()
    assert download.value.path().read_text("utf-8-sig").splitlines() == [
        '"Count","Rank of [Ash]","Rank of [Birch]"',
        "2,2,1",
        '1,1,"No opinion"',
    ]


MEDALS = (
    "Taster,Bronze,Gold,Silver,Pax\n"
    "Jo Lee,Cedar,Ash,Birch,5\nKim Wu,Ash,Birch,Cedar,2\nAl Ng,Ash,Cedar,Birch,1\n"
)


def test_a_table_that_nothing_recognises_is_counted_by_giving_its_columns_roles(server, visit):
    page = upload_page(server, visit, "taster")
    page.get_by_label("Or paste the ballots").fill(MEDALS)
    page.get_by_role("button", name="Preview the ballots").click()
    expect(page.get_by_text("The header does not say what columns")).to_be_visible()
    expect(page.get_by_role("button", name="Count these ballots")).to_be_disabled()

    for column, rank in ((2, "3"), (3, "1"), (4, "2")):
        page.get_by_label(f"Rank of column {column}").fill(rank)
    page.get_by_label("Rank of column 4").press("Tab")
    page.get_by_role("button", name="It is each row's number of ballots").click()
    expect(page.get_by_role("row", name="Ash, then Birch, then Cedar. 5")).to_be_visible()
    expect(page.get_by_label("Role of column 5")).to_have_value("count")

    page.get_by_label("Title", exact=True).fill("Tasting")
    page.get_by_label("Seats").fill("3")
    page.get_by_label("Seats").press("Tab")
    page.evaluate("scrollTo(0, 0)")
    expect(page.locator("#status").get_by_text("nothing to decide")).to_be_in_viewport()
    page.reload()
    expect(page.get_by_label("Title", exact=True)).to_have_value("Tasting")
    page.get_by_label("Seats").fill("1")
    page.get_by_role("button", name="Count these ballots").click()
    expect(page.get_by_text("Ash wins").first).to_be_visible()
    expect(page.get_by_text("Tasting").first).to_be_visible()


@pytest.mark.skipif(bool(FIREFOX), reason="Its driver sends a double click as two single ones.")
def test_quick_clicks_answer_and_confirm_only_what_has_been_seen(server, visit):
    page = upload_page(server, visit, "hasty")
    page.get_by_label("Or paste the ballots").fill(MEDALS)
    page.get_by_role("button", name="Preview the ballots").click()
    page.get_by_role("button", name="They hold names").dblclick(delay=150)
    page.get_by_role("button", name="It is other data").click()
    page.get_by_text("Merge, rename or drop").click()

    held = []
    page.route(page.url, lambda route: held.append(route), times=1)
    page.get_by_label("Role of column 2").select_option("unused")
    page.get_by_label("Drop Birch").check()
    page.get_by_role("button", name="Count these ballots").click()
    held[0].continue_()
    expect(page.locator("#status")).to_contain_text("Check it, and confirm again.")
    expect(page.get_by_label("Role of column 2")).to_have_value("unused")
    page.reload()
    expect(page.get_by_label("Drop Birch")).to_be_checked()


def test_one_of_two_contests_that_run_backwards_is_counted_by_answering(server, visit):
    page = upload_page(server, visit, "clerk")
    page.get_by_label("Or paste the ballots").fill(
        "Post,Order from worst to best\n"
        "Chair,Ash;Birch;Elm;\nClerk,Oak;Yew;\nChair,Birch;Ash;Elm;\nClerk,Yew;Oak;\n"
    )
    page.get_by_role("button", name="Preview the ballots").click()
    page.get_by_role("button", name="Count only the rows with “Chair”").click()
    page.get_by_role("button", name="The worst comes first").click()
    expect(page.get_by_text("Elm, then Birch, then Ash.")).to_be_visible()
    page.get_by_role("button", name="Count these ballots").click()
    expect(page.get_by_text("Elm wins").first).to_be_visible()
