"""Describing candidates and showing them, and the organisation's name and logo."""

import re
from dataclasses import replace

import pytest
from django.test import Client, RequestFactory
from django.urls import resolve

from elections.files import images
from elections.lifecycle import drafts, pictures, transitions
from elections.lifecycle.about import About
from elections.lifecycle.plans import ContestPlan, Plan
from elections.models import Candidate, Contest, Election, Picture
from elections.serving import heavy
from tests.elections.forms import Form
from tests.elections.pictures import square, upload
from tests.elections.steps import at_once, contest_page, everything, typed_into, words

TYPED = {"Statement": "# Aims\r\n<b>", "Affiliation": " Acme  Ltd", "Link": "example.org/ash"}


def page_of(draft, name="Ash"):
    return f"{contest_page(draft)}describe/one/?name={name}"


def said(election):
    rows = Candidate.objects.filter(contest__election=election)
    return {each.name: About.of(each) for each in rows if About.of(each).filled}


def relist(draft, *names, **settings):
    def change(plan):
        return plan.with_contest(1, replace(plan.contests[0], candidates=names, **settings))

    return " ".join(drafts.revise(draft, change))


@pytest.fixture
def ash(organiser, draft):
    """All that can be said of the draft's first candidate."""
    Form.on(organiser, page_of(draft)).send(TYPED | {"Picture": square()})
    return About("# Aims\n<b>", "Acme Ltd", "https://example.org/ash", Picture.objects.get().pk)


def test_all_that_is_said_follows_a_name_and_outlasts_its_removal(organiser, draft, ash):
    assert said(draft) == {"Ash": ash}
    relist(draft, "Birch", "Ash Marlow")
    assert said(draft) == {"Ash Marlow": ash}
    assert "removed the description of “Ash Marlow”" in relist(draft, "Birch", "Elm")
    assert said(draft) == {}
    Form.on(organiser, contest_page(draft) + "import/").send({"text": "Name\nAsh Marlow"})
    assert said(draft) == {"Ash Marlow": ash}
    relist(draft, "Birch", "Elm")
    given = {"Give the description of “Ash Marlow” to": "Elm"}
    Form.on(organiser, contest_page(draft) + "describe/").send(given)
    assert (said(draft), draft.contests.get().spare_descriptions) == ({"Elm": ash}, {})


def test_a_shared_affiliation_and_an_older_drafts_spare_description_come_back(make):
    draft = make(opened=False, affiliations={"Ash": "Acme", "Birch": "Acme"})
    Contest.objects.update(spare_descriptions={"Oak": "Old"})
    relist(draft, "Birch", "Cedar")
    relist(draft, "Ash", "Birch", "Oak")
    acme = About(affiliation="Acme")
    assert said(draft) == {"Ash": acme, "Birch": acme, "Oak": About("Old")}


def test_none_of_the_above_is_never_described(organiser, make, script):
    none = "None of the above"
    draft = make(["Ash", none], opened=False, descriptions={none: "Nobody"})
    relist(draft, "Ash", none_of_the_above=True)
    path = f"/api/v1/elections/{draft.pk}/"
    assert script.post(
        path + "picture/", {"candidate": none, "file": square()}, "multipart"
    ).json()["candidate"] == [f"“{none}” is not a candidate in “Chair”."]
    answer = script.post(path + "import-candidates/", {"text": f"Name,Bio\n{none},No"}).json()
    assert (answer["added"], len(answer["notes"])) == ([], 1)
    assert (said(draft), Picture.objects.count()) == ({}, 0)
    page = f"/v/{draft.pk}/candidates/{Candidate.objects.get(name=none).pk}/"
    assert organiser.get(page).status_code == 404


def test_a_picture_is_kept_while_anything_shows_it(client, organiser, owner, draft, ash):
    address = Picture.objects.get().get_absolute_url()
    served = client.get(address)
    assert (served["Content-Type"], served["X-Content-Type-Options"]) == ("image/png", "nosniff")
    assert ("immutable" in served["Cache-Control"], served.content[1:4]) == (True, b"PNG")
    copy = drafts.copy(draft, owner, False)
    Form.on(organiser, page_of(draft)).send({"remove_picture": "on"})
    assert (said(draft), said(copy)) == ({"Ash": replace(ash, picture_id=None)}, {"Ash": ash})
    relist(copy, "Elm", "Oak")
    assert client.get(address).status_code == 200
    transitions.delete(copy, owner)
    assert client.get(address).status_code == 404


def test_what_was_kept_of_a_removed_candidate_goes_at_the_opening(draft, ash):
    relist(draft, "Birch", "Cedar")
    transitions.open_voting(draft)
    assert (draft.contests.get().spare_descriptions, Picture.objects.count()) == ({}, 0)


def test_a_picture_that_is_given_up_while_another_takes_it_is_there_after(owner, make):
    picture, both = images.reencoded(square()), [make(opened=False) for _ in range(2)]

    def set_logo(draft, logo):
        return lambda: drafts.revise(draft, lambda now: replace(now, logo_id=pictures.keep(logo)))

    for _ in range(5):
        at_once(set_logo(both[0], picture), set_logo(both[1], None))
        assert Election.objects.get(logo=Picture.objects.get()) == both[0]
        both.reverse()


def test_a_refused_form_keeps_what_was_typed_and_changes_nothing(organiser, draft, owner):
    form, before = Form.on(organiser, page_of(draft)), everything()
    page = form.send(TYPED | {"Statement": "a\r\n" * 10_000 + "b", "Picture": upload(b"<svg/>")})
    assert "has 20,001 characters" in words(page)
    assert "This is not a JPEG" in words(page)
    assert (len(typed_into(page, "description")), everything()) == (20_001, before)
    relist(draft, "Zed", "Birch", "Cedar")
    page = form.send(TYPED | {"Picture": square()})
    assert "“Ash” is not a candidate" in words(page)
    transitions.open_voting(draft)
    assert "can no longer be changed" in words(
        Form.on(organiser, page_of(draft, "Zed")).send(TYPED)
    )
    assert (said(draft), Picture.objects.count()) == ({}, 0)


def test_the_list_saves_on_the_way_to_a_candidate_and_undoes_no_other_edit(organiser, make):
    draft = make(opened=False, descriptions={"Ash": "a\nb", "Cedar": "Red"})
    stale = Form.on(organiser, contest_page(draft) + "describe/", "for Birch")
    stale.fields = {k: [v.replace("\n", "\r\n") for v in vs] for k, vs in stale.fields.items()}
    Form.on(organiser, page_of(draft)).send({"Statement": "Long " * 4_000})
    assert stale.send({"Birch": "Pale", "Cedar": ""}).url == page_of(draft, "Birch")
    assert said(draft) == {"Ash": About("Long " * 3_999 + "Long"), "Birch": About("Pale")}
    assert len(organiser.get(contest_page(draft) + "describe/").content) < 10_000


def test_a_table_adds_and_updates_and_says_so(organiser, draft, ash):
    form, before = Form.on(organiser, contest_page(draft) + "import/"), said(draft)
    assert "Row 3: It has no name." in words(form.send({"text": "Name,Bio\nOak,Old\n,Who"}))
    assert (said(draft), Candidate.objects.filter(name="Oak").exists()) == (before, False)
    table = upload(b"Name,Bio,Employer,Age\nASH,,Zenith,9\nBirch\nOak,=Old")
    told = words(form.send({"file": table}, follow=True))
    assert "Added 1 option: Oak. Updated 1 option: Ash. The column “Age” is not used." in told
    assert said(draft) == {"Ash": replace(ash, affiliation="Zenith"), "Oak": About("=Old")}


def test_the_api_takes_and_gives_all_of_it(script, draft):
    path = f"/api/v1/elections/{draft.pk}/"
    contest = {"title": "Chair", "candidates": ["Ash", "Elm"], "links": {"Ash": "javascript:x"}}
    assert "is not a web address" in script.patch(path, {"contests": [contest]}).text
    contest |= {"links": {"Ash": "http://example.org"}, "descriptions": {"Elm": "a\r\n" * 10_000}}
    script.patch(path, {"contests": [contest]})
    script.post(path + "picture/", {"candidate": "Ash", "file": square()}, "multipart")
    answer = script.post(path + "logo/", {"file": square("blue")}, "multipart").json()
    assert script.patch(path, answer).json() == answer | {"notes": []}
    (shown,) = answer["contests"]
    assert (shown["links"], len(shown["descriptions"]["Elm"])) == (contest["links"], 19_999)
    assert script.get(shown["pictures"]["Ash"]).content != script.get(answer["logo"]).content
    imported = script.post(path + "import-candidates/", {"text": "Name\tParty\nElm\tA\nOak\tB"})
    assert imported.json() == {"added": ["Oak"], "updated": ["Elm"], "notes": []}
    refused = script.post(path + "remove-picture/", {"contest": 2, "candidate": "Ash"})
    assert refused.json() == {"contest": ["There is no contest 2."]}
    script.post(path + "remove-picture/", {"candidate": "Ash"})
    answer = script.post(path + "remove-logo/").json()
    assert (answer["logo"], answer["contests"][0]["pictures"]) == (None, {})
    assert not Picture.objects.exists()


def test_the_longest_statements_go_in_and_their_list_stays_light(script, client):
    statements = {f"Tree {n}": f"{n:03} {'木' * 19_996}" for n in range(200)}
    contest = {"title": "T", "candidates": list(statements), "descriptions": statements}
    body = {"title": "T", "contests": [contest], "candidates_published": True}
    answer = script.post("/api/v1/elections/", body).json()
    assert answer["contests"][0]["descriptions"] == statements
    pages = [client.get(answer["candidates_url"], HTTP_USER_AGENT=who).text for who in "aab"]
    one, again, other = (re.findall(r"Tree \d+", page) for page in pages)
    assert (len(pages[0].encode()) < 200_000, sorted(one)) == (True, sorted(statements))
    assert one == again != other


def test_candidates_are_shown_once_published_or_open(
    client, organiser, outsider, owner, draft, ash
):
    listing, stranger = f"/v/{draft.pk}/candidates/", Client()
    own = f"{listing}{Candidate.objects.get(name='Ash').pk}/"
    stranger.force_login(outsider)

    def seen_by(*browsers):
        return [
            ("Acme" in each.get(listing).text, "Acme" in each.get(own).text) for each in browsers
        ]

    assert seen_by(client, stranger, organiser) == [(False, False), (False, False), (True, True)]
    assert listing not in client.get(f"/v/{draft.pk}/").text
    Form.on(organiser, draft.get_absolute_url(), "Publish").send()
    assert (seen_by(client), listing in client.get(f"/v/{draft.pk}/").text) == (
        [(True, True)],
        True,
    )
    copy = drafts.copy(Election.objects.get(), owner, False)
    Form.on(organiser, draft.get_absolute_url(), "Unpublish").send()
    assert (seen_by(client), copy.candidates_published) == ([(False, False)], False)
    transitions.open_voting(draft)
    shown = client.get(own).text.partition('id="about"')[2]
    for part in (ash.picture_id, "<h3>Aims</h3>", "&lt;b&gt;", f'href="{ash.link}"'):
        assert part in shown
    another = Candidate.objects.get(contest__election=copy, name="Ash")
    assert client.get(f"{listing}{another.pk}/").status_code == 404


def test_a_motion_is_listed_with_its_wording_and_no_candidates(organiser, owner):
    motion = ContestPlan("Dues", (), kind="motion", text="That dues **rise**.")
    draft = drafts.create(owner, Plan("AGM", [motion]))
    page = organiser.get(f"/v/{draft.pk}/candidates/")
    assert ("<strong>rise</strong>" in page.text, "Against" in page.text) == (True, False)
    refused = organiser.get(contest_page(draft) + "import/", follow=True)
    assert "A motion has no candidates." in words(refused)


def test_the_organisation_heads_voters_pages_and_is_copied(client, organiser, owner, make_roll):
    draft = make_roll(opened=False)
    typed = {"Name": "Ash & <Elm>", "invitation_message": "Do\r\nvote", "language": "fr"}
    Form.on(organiser, f"/elections/{draft.pk}/organisation/").send(typed | {"Logo": square()})
    copy = drafts.copy(Election.objects.get(), owner, False)
    assert (copy.invitation_message, copy.language) == ("Do\nvote", "fr")
    header = re.search("<header.*</header>", client.get(f"/v/{copy.pk}/").text, re.S)[0]
    assert Picture.objects.get().get_absolute_url() in header
    assert ("Ash &amp; &lt;Elm&gt;" in header, "Credence" in header) == (True, False)


@pytest.mark.parametrize(
    "path",
    [
        *(f"/elections/a/{page}/" for page in ("organisation", "contests/1/describe/one")),
        *(f"/api/v1/elections/a/{name}/" for name in ("logo", "picture", "import-candidates")),
    ],
)
def test_even_a_small_file_is_decoded_away_from_voters(path):
    def is_heavy(body):
        request = RequestFactory().post(path, body)
        request.resolver_match = resolve(path)
        return heavy.is_heavy(request, request.resolver_match.kwargs)

    assert (is_heavy({"file": square()}), is_heavy({"link": "example.org"})) == (True, False)
