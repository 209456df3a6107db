"""Contests and candidates keep their rows when a draft is edited."""

import pytest

from elections.lifecycle import drafts, matching
from elections.lifecycle.plans import ContestPlan, Plan
from elections.models import Candidate
from tests.elections.steps import NAMES, contest_page, words

ABOUT = {"Brich": "Pale", "Bob": "Vote for Bob"}


@pytest.fixture
def draft(owner):
    contests = [
        ContestPlan("Chair", ["Ash", "Brich", "Bob"], descriptions=ABOUT),
        ContestPlan("Clerk", NAMES),
        ContestPlan("Committee", NAMES, excludes=(2,)),
    ]
    return drafts.create(owner, Plan("AGM", contests))


@pytest.fixture
def patch(script, draft):
    def patch(*contests):
        given = [{"candidates": NAMES} | contest for contest in contests]
        return script.patch(f"/api/v1/elections/{draft.pk}/", {"contests": given})

    return patch


@pytest.fixture(params=["pages", "api"])
def rename(request, organiser, patch, draft):
    """Give the first contest these candidates. Gives what the organiser is told."""

    def rename(*names):
        if request.param == "api":
            return " ".join(patch({"title": "Chair", "candidates": names}).json()["notes"])
        form = {"title": "Chair", "candidates": "\n".join(names)}
        return words(organiser.post(contest_page(draft), form, follow=True))

    return rename


def contests(election):
    return list(election.contests.values_list("pk", "number", "title"))


def keys(election):
    return list(election.contests.values_list("pk", flat=True))


def candidates(election):
    rows = Candidate.objects.filter(contest__election=election).order_by("contest__number", "index")
    return list(rows.values_list("pk", "name", "description"))


def chairs(election):
    return list(election.contests.get(number=1).candidates.values_list("pk", "name", "description"))


def test_the_pages_keep_every_row_through_retitling_and_editing(organiser, draft):
    (chair, clerk, committee), before = keys(draft), candidates(draft)
    base = draft.get_absolute_url()
    organiser.post(base + "edit/", {"title": "EGM"})
    organiser.post(contest_page(draft) + "rule/", {"rule": "g"})
    form = {"title": "Chair", "candidates": "\n".join(NAMES), "seats": 2}
    organiser.post(contest_page(draft, 2), form)
    draft.refresh_from_db()
    assert contests(draft) == [
        (chair, 1, "Chair"),
        (clerk, 2, "Chair"),
        (committee, 3, "Committee"),
    ]
    first, second, _ = (contest.settings for contest in draft.contests.all())
    assert (draft.title, first.rule, second.seats, candidates(draft)) == ("EGM", "g", 2, before)


def test_removing_a_contest_renumbers_the_others(organiser, draft):
    (_, clerk, committee), before = keys(draft), candidates(draft)
    organiser.post(contest_page(draft) + "remove/")
    assert contests(draft) == [(clerk, 1, "Clerk"), (committee, 2, "Committee")]
    assert (candidates(draft), draft.contests.last().settings.excludes) == (before[3:], (1,))


def test_the_api_matches_by_id_then_title_then_position(patch, draft):
    chair, clerk, committee = keys(draft)
    answer = patch({"title": "Clerk", "id": committee}, {"title": "Scribe"}, {"title": "Chair"})
    assert contests(draft) == [(committee, 1, "Clerk"), (clerk, 2, "Scribe"), (chair, 3, "Chair")]
    assert [contest["id"] for contest in answer.json()["contests"]] == [committee, clerk, chair]
    patch({"title": "Chair"}, {"title": "Clerk"})
    assert contests(draft) == [(chair, 1, "Chair"), (committee, 2, "Clerk")]
    patch({"title": "New"}, {"title": "Chair"}, {"title": "Clerk"})
    assert keys(draft)[1:] == [chair, committee]


def test_an_answer_can_be_sent_back_as_it_is(script, draft):
    path, before = f"/api/v1/elections/{draft.pk}/", (contests(draft), candidates(draft))
    answer = script.patch(path, {"title": "EGM"}).json()
    assert script.patch(path, answer).json() == answer
    assert (contests(draft), candidates(draft)) == before


def test_a_foreign_or_repeated_id_is_refused(patch, draft, election):
    (foreign,), own, before = keys(election), keys(draft)[0], contests(draft)
    answers = [patch({"title": "X", "id": foreign}), patch(*[{"title": "X", "id": own}] * 2)]
    assert [(answer.status_code, answer.json()) for answer in answers] == [
        (400, {"contests": [f"This election has no contest with the id {foreign}."]}),
        (400, {"contests": [f"The id {own} is given to more than one contest."]}),
    ]
    assert (contests(draft), contests(election)) == (before, [(foreign, 1, "Chair")])


def test_a_copy_has_rows_of_its_own(draft, owner):
    before = candidates(draft)
    copy = drafts.copy(draft, owner, with_roll=False)
    assert (set(keys(copy)) & set(keys(draft)), candidates(draft)) == (set(), before)
    assert [row[1:] for row in candidates(copy)] == [row[1:] for row in before]


def test_reordered_candidates_keep_their_rows(rename, draft):
    ash, brich, bob = chairs(draft)
    assert "description of" not in rename("Bob", "Elm", "Ash", "Brich")
    first, elm, *rest = chairs(draft)
    assert (first, elm[1:], rest) == (bob, ("Elm", ""), [ash, brich])


def test_a_corrected_spelling_keeps_its_description(rename, draft):
    ash, brich, bob = chairs(draft)
    assert "In “Chair”, “Birch” keeps the description of “Brich”." in rename("Birch", "Bob", "Ash")
    assert chairs(draft) == [(brich[0], "Birch", "Pale"), bob, ash]


def test_someone_else_on_the_same_line_inherits_no_description(rename, draft):
    ash, brich, bob = chairs(draft)
    assert "In “Chair”, this removed the description of “Bob”." in rename("Ash", "Brich", "Zed")
    assert chairs(draft) == [ash, brich, (bob[0], "Zed", "")]


def test_removed_candidates_take_their_descriptions_with_them(rename, draft):
    ash, *_ = chairs(draft)
    assert "removed the descriptions of “Brich” and “Bob”." in rename("Zed", "Ash")
    zed, second = chairs(draft)
    assert (zed[1:], second) == (("Zed", ""), ash)


def test_descriptions_that_are_given_replace_them_all(patch, draft):
    patch(
        {"title": "Chair", "candidates": ["Ash", "Birch", "Bob"], "descriptions": {"Ash": "Tall"}}
    )
    assert draft.contests.get().descriptions == {"Ash": "Tall"}


@pytest.mark.parametrize(
    ("old", "new", "matched"),
    [
        (["Jon Smith", "Al"], ["Al", "Joan Smyth", "John Smith"], {0: 1, 2: 0}),
        (["Plan A", "Plan B"], ["Plan C", "Plan D"], {}),
        (["ash", "elm"], ["ELM", "ASH"], {0: 1, 1: 0}),
        (
            [f"Candidat {n}" for n in range(20)],
            [f"Candidate {n}" for n in range(20)],
            {n: n for n in range(20)},
        ),
    ],
)
def test_names_are_paired_only_where_that_is_clear(old, new, matched):
    assert matching.candidates(old, new) == matched
