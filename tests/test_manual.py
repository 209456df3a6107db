"""Every link within the manual, and every mention of it in the source, leads somewhere."""

import re
from functools import cache
from pathlib import Path
from urllib.parse import unquote

import pytest
from markdown_it import MarkdownIt

from tests.server import ROOT

pytestmark = pytest.mark.any_database

PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(ROOT.glob("docs/*.md"))]
FOLDERS = ("benchmarks", "credence", "elections", "rules", "static", "templates", "tests")


@cache
def html(page: Path) -> str:
    return MarkdownIt().enable("table").render(page.read_text())


def links(page: Path) -> list[str]:
    """Its links and pictures, except those on other sites."""
    return re.findall(r'(?:href|src)="(?!https?:)([^"]+)"', html(page))


def anchors(page: Path) -> set[str]:
    """Those that GitHub makes of its headings."""
    headings = re.findall(r"<h\d>(.*)</h\d>", html(page))
    return {re.sub(r"<.*?>|[^\w -]", "", text).lower().replace(" ", "-") for text in headings}


def leads_somewhere(link: str, start: Path) -> bool:
    path, _, anchor = unquote(link).partition("#")
    target = (start.parent / path).resolve() if path else start
    return target.exists() and (not anchor or anchor in anchors(target))


def test_every_link_and_picture_leads_somewhere():
    found = [(page, link) for page in PAGES for link in links(page)]
    assert (ROOT / "README.md", "docs/organising.md#a-quick-poll") in found
    assert [(page.name, link) for page, link in found if not leads_somewhere(link, page)] == []


def test_the_readme_lists_every_page():
    listed = {ROOT / link for link in links(ROOT / "README.md")}
    assert set(PAGES) - listed == {ROOT / "README.md"}


def test_the_source_names_only_pages_that_exist():
    files = [ROOT / name for name in ("run", "compose.yaml", "requirements.txt")]
    for folder in FOLDERS:
        files += [f for f in (ROOT / folder).rglob("*") if f.suffix in (".py", ".html", ".css")]
    found = [
        (file.name, link)
        for file in files
        for link in re.findall(r"docs/\w+\.md(?:#[\w-]+)?", file.read_text())
    ]
    assert ("lot.py", "docs/trust.md") in found
    assert [(name, link) for name, link in found if not leads_somewhere(link, PAGES[0])] == []


def test_the_manual_names_only_source_that_exists():
    named = rf"<code>((?:{'|'.join(FOLDERS)})/[\w./-]*)</code>"
    found = [(page.name, path) for page in PAGES for path in re.findall(named, html(page))]
    assert ("contributing.md", "rules/registry.py") in found
    assert [(name, path) for name, path in found if not (ROOT / path).exists()] == []
