"""The roll as a spreadsheet."""

import pytest
from django.urls import resolve

from elections.roll import entries, voters
from elections.roll.entries import Entry
from elections.roll.lists import ListOptions, VoterList
from elections.serving import heavy
from tests.elections.steps import close, everything, vote, words

pytestmark = pytest.mark.usefixtures("no_analysis")


def paths(election):
    page = f"/elections/{election.pk}/voters/export/"
    return page, f"/api/v1{page}"


def test_it_lists_who_has_voted_in_the_rolls_order_and_no_codes(organiser, script, make_roll):
    election = make_roll(3)
    first, _, last = election.codes
    election.codes = [first, last]
    vote(election, "2: Ash")
    before, (page, api) = everything(), paths(election)
    for file in (organiser.get(page), script.get(api)):
        assert file["Content-Disposition"] == f'attachment; filename="roll-{election.pk}.csv"'
        assert file.getvalue().decode("utf-8-sig").splitlines() == [
            '"name","email","voted"',
            '"Voter 1","voter1@example.org","yes"',
            '"Voter 2","voter2@example.org","no"',
            '"Voter 3","voter3@example.org","yes"',
        ]
    assert everything() == before


@pytest.mark.parametrize(
    "listed",
    [
        [("=1+1", "+tag@example.org"), ("'t Hart", "-x@example.org"), ("@ash", "a@example.org")],
        [('Marlow, Inès "Nes"', "ines@example.org"), ("Oak Tree", ""), ("", "elm@example.org")],
        [("Ash Marlow", ""), ("Birch", ""), ("Cedar", "")],
        [("", "ash@example.org"), ("", "birch@example.org")],
        [("Ash", "ash@example.org")],
    ],
)
@pytest.mark.parametrize("ballots", [0, 1])
def test_formulas_stay_text_and_our_reader_takes_it_back(
    organiser, make_roll, owner, listed, ballots
):
    election = make_roll(0, opened=False)
    added = voters.add(election, [Entry(*voter) for voter in listed], owner)
    election.voters.filter(pk__in=[voter.pk for voter in added][:ballots]).update(has_voted=True)
    data = organiser.get(paths(election)[0]).getvalue()
    assert not any(f'"{start}'.encode() in data for start in "=+-@")
    read = entries.sift(VoterList(data, ListOptions()).read(), [])
    assert [(entry.name, entry.email) for entry in read.sound] == listed


def test_there_is_none_without_a_roll_or_after_erasing(
    organiser, script, make_roll, election, owner
):
    erased = close(make_roll(), "1: Ash")
    voters.erase(erased, owner)
    for each, why in ((election, "has no roll"), (erased, "have been deleted")):
        page, api = paths(each)
        assert why in words(organiser.get(page, follow=True))
        assert script.get(api).status_code == 409


@pytest.mark.parametrize(("size", "is_heavy"), [(3, False), (2_001, True)])
def test_a_large_roll_is_written_aside(rf, make_roll, size, is_heavy):
    for path in paths(make_roll(size, opened=False, shown=False)):
        request = rf.get(path)
        request.resolver_match = resolve(path)
        assert heavy.is_heavy(request, request.resolver_match.kwargs) == is_heavy
