"""What leads on an election's own page, and what a link to it shows in a chat."""

import html
import re

import pytest
from django.contrib.staticfiles import finders

from elections.lifecycle.plans import ContestPlan
from elections.models import Election
from tests.elections.steps import NAMES, close, everything, text_of, vote, words

pytestmark = pytest.mark.usefixtures("no_analysis")


def primary(page):
    found = re.findall(r'class="(?:button )?primary"[^>]*>(.*?)</(?:a|button)>', page.text)
    return list(map(text_of, found))


def preview(page):
    tags = re.findall(r'<meta property="og:(\w+)" content="([^"<>]*)">', page.text)
    return {name: html.unescape(content) for name, content in tags}


def test_sharing_leads_until_everyone_has_voted(organiser, make_roll, election):
    roll = make_roll(2)
    vote(roll, "1: Ash")
    for each in (election, roll):
        assert primary(organiser.get(each.get_absolute_url())) == ["Share"]
    vote(roll, "1: Ash")
    assert primary(organiser.get(roll.get_absolute_url())) == ["Close voting"]


def test_the_meter_shows_turnout_against_the_roll_and_the_quorum(organiser, make_roll):
    election = make_roll(4, quorum=3)
    vote(election, "1: Ash")
    page = organiser.get(election.get_absolute_url())
    assert '<rect width="25%" height="100%"/><rect class="quorum" x="75%"' in page.text
    assert "1 of 4 has voted (25%) The quorum of 3 ballots is not met yet." in words(page)


def test_a_closed_election_shows_each_contests_winners(organiser, make_roll):
    contests = [
        ContestPlan(t, NAMES, rule="borda", seats=n) for t, n in (("Chair", 1), ("Board", 2))
    ]
    election = close(make_roll(2, contests), "2: Cedar | Ash Birch")
    assert "Chair Cedar Board Ash Birch See the" in words(
        organiser.get(election.get_absolute_url())
    )


@pytest.mark.parametrize(
    ("rule", "phi", "shown"), [("fb2", None, True), ("kemeny", None, False), ("kemeny", 0.5, True)]
)
@pytest.mark.any_database
def test_phi_is_shown_where_the_rule_reads_it_or_it_was_set(organiser, make, rule, phi, shown):
    assert ("φ" in organiser.get(make(rule=rule, phi=phi).get_absolute_url()).text) == shown


@pytest.mark.any_database
def test_a_polls_link_previews_with_its_words_as_text(client, election, settings):
    settings.PUBLIC_URL = "https://vote.example.org"
    title = '"><script>alert(1)</script>'
    Election.objects.update(title=title, description='Say "when"\n<b>')
    before = everything()
    assert preview(client.get(f"/v/{election.pk}/?tracked=1")) == {
        "type": "website",
        "site_name": "Credence",
        "title": title,
        "description": 'Say "when" <b>',
        "url": f"https://vote.example.org/v/{election.pk}/",
        "image": "https://vote.example.org/static/link-preview.png",
    }
    assert finders.find("link-preview.png")
    assert everything() == before


@pytest.mark.parametrize("audience", ["public", "voters", "held"])
@pytest.mark.any_database
def test_a_preview_tells_no_result_and_nothing_that_needs_a_code(
    client, organiser, make_roll, audience
):
    election = make_roll(results_for=audience, description="Members only")
    for step in (lambda: vote(election, "2: Birch"), lambda: close(election)):
        step()
        for path in (f"/v/{election.pk}/", f"/v/{election.pk}/results/"):
            shown = preview(client.get(path))
            assert shown == preview(organiser.get(path))
            assert "AGM" in shown["title"]
            assert not re.search("Birch|Members|Voter", str(shown))
    assert preview(organiser.get(election.get_absolute_url())) == {}


@pytest.mark.any_database
def test_a_drafts_preview_keeps_its_note_back(client, draft):
    Election.objects.update(description="Not yet announced")
    assert preview(client.get(f"/v/{draft.pk}/"))["description"] == "Voting has not opened yet."
