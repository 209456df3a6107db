"""Things that many tests do."""

import html
import json
import re
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest
from django.db import connection, connections
from django.utils.html import strip_tags

from elections.ballots import casting
from elections.db import loose
from elections.errors import Conflict
from elections.files import record
from elections.lifecycle import suggestions, transitions
from elections.models import Count, Election, Proposal
from elections.visibility import Reader
from rules.election.record import read
from rules.election.verify.audit import verify

NAMES = ("Ash", "Birch", "Cedar")
ENTRIES = (*NAMES, "Damson", "Elm")


def ranking(text):
    return [place.split("=") for place in text.split()]


def vote(election, *lines):
    """vote(election, "3: Ash Birch=Cedar | Ash"), with a bar between contests. Gives receipts."""
    receipts = []
    for line in lines:
        times, text = line.split(":")
        rankings = [ranking(part) for part in text.split("|")]
        for _ in range(int(times)):
            code = election.codes.pop(0) if election.has_roll else ""
            receipts.append(casting.cast(election, rankings, casting.new_secret(), code))
    return receipts


def filled(*ranks, contest=1):
    return {f"rank-{contest}-{index}": rank for index, rank in enumerate(ranks)}


def form_of(page):
    """The hidden fields of a ballot or of its review."""
    return dict(re.findall(r'type="hidden" name="(mark|rank-[^"]+)" value="([^"]*)"', page.text))


def send(browser, path, *ranks):
    """Fill in the ballot at a path, review it and send it."""
    review = browser.post(path, form_of(browser.get(path)) | filled(*ranks), follow=True)
    return browser.post(path, form_of(review) | {"step": "send"}, follow=True)


def contest_page(election, number=1):
    """Where a draft's contest is edited."""
    return f"/elections/{election.pk}/contests/{election.contests.get(number=number).pk}/"


def suggest(election, name, words="", proposer="", number=1):
    """Put a name forward, in a contest that is first made to collect. Gives its entry."""
    contest = election.contests.get(number=number)
    suggestions.collect(election, contest.pk, True)
    suggestions.suggest(election, contest.pk, suggestions.Typed(name, words, proposer), "")
    return Proposal.objects.last().suggestion


def stored():
    """The loose ballots by tracker, each as places of indexes for each contest."""
    found = {}
    for election in Election.objects.all():
        contests = list(election.contests.all())
        for contest in contests:
            contest.standing = list(contest.candidates.all())
        for tracker, marks in loose.opened(election):
            rankings = (next(iter(loose.counts([marks], contests, c.number))) for c in contests)
            found[tracker] = [list(map(list, ranking)) for ranking in rankings]
    return [found[tracker] for tracker in sorted(found)]


def logged(election):
    return list(map(str, election.log.all()))


def record_of(election):
    return json.loads("".join(record.text(Election.objects.get(pk=election.pk), Reader(True))))


def audited(record):
    return verify(read(json.dumps(record).encode()))


def audit_of(election):
    return audited(record_of(election))


def on_disk():
    """SQLite's files. Nothing is promised of PostgreSQL's."""
    if connection.vendor != "sqlite":
        pytest.skip("Only SQLite's files are wiped.")
    database = Path(connection.settings_dict["NAME"])
    return b"".join(path.read_bytes() for path in database.parent.glob(f"{database.name}*"))


def everything():
    """Every row of every table, but for what is kept of requests themselves."""
    with connection.cursor() as cursor:
        return {
            table: sorted(map(repr, cursor.execute(f"SELECT * FROM {table}").fetchall()))
            for table in connection.introspection.table_names()
            if table not in ("elections_allowance", "elections_answer")
        }


def at_once(*actions):
    """What each action gives, or None if it is refused."""

    def run(action):
        with closing(connections["default"]):
            try:
                return action()
            except Conflict:
                return None

    with ThreadPoolExecutor(len(actions)) as pool:
        return list(pool.map(run, actions))


def close(election, *lines):
    vote(election, *lines)
    transitions.close_voting(election)
    election.refresh_from_db()
    return election


def count_of(election, purpose="official"):
    return Count.objects.get(contest__election=election, purpose=purpose)


def words(response):
    """A page's text, as one line."""
    return text_of(response.text)


def text_of(markup):
    """A subscript stays within its word, as in fB¹."""
    markup = re.sub(r'<span class="symbol">f<sub>B</sub>(.)</span>', r"fB\1", markup)
    return " ".join(html.unescape(strip_tags(markup.replace("<", " <"))).split())


def standings(markup):
    """The ranked list of a results page: each name, whether it wins, its chance and its fact."""
    rows = re.findall(r'<li value="\d+"( class="wins")?>(.*?)</li>', markup, re.S)

    def part(row, kind):
        found = re.search(rf'<span class="{kind}">(.*?)</span>', row)
        return html.unescape(found[1]) if found else ""

    return [(part(r, "name"), bool(wins), part(r, "chance"), part(r, "hint")) for wins, r in rows]


def listed_winners(markup):
    """The names in each list of several winners."""
    lists = re.findall(r'<ul class="plain winners">(.*?)</ul>', markup, re.S)
    return [list(map(text_of, re.findall(r"<li>(.*?)</li>", each))) for each in lists]


def typed_into(response, name):
    """What a re-shown form holds in a field."""
    box = re.search(rf'<textarea name="{name}"[^>]*>\n(.*?)</textarea>', response.text, re.S)
    return html.unescape((box or re.search(rf'name="{name}"[^>]* value="(.*?)"', response.text))[1])
