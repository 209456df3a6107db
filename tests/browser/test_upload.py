from playwright.sync_api import expect

from tests.browser.conftest import PHONE

GRID = "Voter,Ash,Birch,Write-in\nJo Lee,1,2,3\nKim Wu,1,3,2\nAl Ng,2,No opinion,1\n"
DROP = """text => {
  const dataTransfer = new DataTransfer();
  dataTransfer.items.add(new File([text], "board.csv"));
  document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
}"""


def test_a_dropped_file_goes_through_a_live_preview_to_results_and_downloads(server, visit):
    page = visit(server.run("organiser", "analyst@example.org"), **PHONE)
    page.get_by_label("Choose a password").fill("a long phrase")
    page.get_by_role("button", name="Save and sign in").click()
    page.locator("[href='/elections/upload/']").first.click()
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
