"""A recount says whom it passes over, and no seat stays empty once someone is free for it."""

import random

import pytest

from elections.counts import seats
from elections.lifecycle.plans import ContestPlan
from rules.election.contest import FrozenContest
from rules.election.ledger import Ledger, Vacancy
from tests.elections.steps import NAMES, audit_of, close, logged, words

pytestmark = [pytest.mark.any_database, pytest.mark.usefixtures("no_analysis")]


@pytest.fixture
def agm(make_roll):
    contests = [
        ContestPlan("Chair", NAMES[:2], rule="kemeny"),
        ContestPlan("Committee", [*NAMES, "Damson"], rule="stv", seats=2, excludes=(1,)),
    ]
    return close(make_roll(3, contests), "3: Ash Birch | Birch Cedar Damson Ash")


def holders(election):
    audit = audit_of(election)
    assert audit.differences == ()
    return [set(names) for _, names in audit.elected]


def test_the_confirmation_names_whom_a_recount_would_pass_over(agm, organiser):
    page = words(organiser.get(f"/elections/{agm.pk}/decline/"))
    assert "“Chair”. It passes over Birch, for holding a seat in “Committee”." in page
    assert "“Committee”. It passes over Ash, for holding a seat in “Chair”." in page


def test_an_empty_chair_is_filled_once_the_runner_up_is_free(agm, owner, client):
    seats.decline(agm, 1, "Ash", owner)
    assert holders(agm) == [set(), {"Birch", "Cedar"}]
    seats.decline(agm, 2, "Birch", owner)
    assert holders(agm) == [{"Birch"}, {"Cedar", "Damson"}]
    assert logged(agm)[-2:] == [
        "Began a recount for the empty seat in “Chair”, since Birch is now free.",
        "The recount of “Chair” elected Birch.",
    ]
    chair = client.get(f"/api/v1/elections/{agm.pk}/results/").json()["contests"][0]
    assert [(r["declined"], r["declined_in"], r["passed_over"]) for r in chair["recounts"]] == [
        ("Ash", 1, ["Birch"]),
        ("Birch", 2, []),
    ]
    seats.decline(agm, 1, "Birch", owner)
    assert holders(agm) == [set(), {"Cedar", "Damson"}]


def test_asking_for_a_refill_that_is_not_due_changes_nothing(agm, owner, script):
    seats.decline(agm, 1, "Ash", owner)
    before = logged(agm)
    assert script.post(f"/api/v1/elections/{agm.pk}/refill/").status_code == 200
    assert logged(agm) == before


@pytest.mark.parametrize("seed", range(100))
def test_after_any_declines_each_seat_is_filled_unless_nobody_is_free(seed):
    rng = random.Random(seed)
    contests = [
        FrozenContest(
            number,
            f"Contest {number}",
            tuple(rng.sample("ABCDE", rng.randint(3, 5))),
            (),
            seats=rng.randint(1, 2),
            rule=rng.choice(["stv", "borda"]),
            excludes=tuple(n for n in range(1, number) if rng.random() < 0.7),
        )
        for number in (1, 2, 3)
    ]
    book = Ledger(contests)

    def count(number, terms):
        out = (*terms.struck, *terms.seated)
        free = [name for name in book.contests[number].candidates if name not in out]
        book.fill(number, terms, free[: terms.seats - len(terms.seated)])

    for number in book.contests:
        count(number, book.first_terms(number))
    while held := [(n, name) for n, names in book.holders.items() for name in names]:
        number, name = rng.choice(held)
        vacancy = Vacancy(number, book.seat(number, name))
        while vacancy:
            count(vacancy.contest, book.reopen(vacancy))
            vacancy = book.refill_due()
        for contest in contests:
            sitting = book.holders[contest.number]
            barred = {seat.name for seat in book.barred(contest.number)}
            gone = {seat.name for seat in book.declined if seat.contest == contest.number}
            free = set(contest.candidates) - barred - gone - set(sitting)
            assert len(set(sitting) - barred - gone) == len(sitting) <= contest.seats
            assert len(sitting) == contest.seats or not free
