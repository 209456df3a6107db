import math
import random
from collections import Counter
from fractions import Fraction
from itertools import combinations, permutations

import numpy as np
import pytest

import rules
from rules import InputError, Profile, Tally
from rules.budget import Budget
from rules.settings import Settings
from rules.stv import irv, stv
from rules.transfers.backwards import may_win
from rules.transfers.papers import Papers
from rules.transfers.positions import Position, Setup
from tests.rules import by_hand
from tests.rules.budgets import Rationed
from tests.rules.profiles import names, random_profile, random_ranking, rotations, typed


def count(profile, rule="stv", **options):
    return rules.count(profile, [rule], **options).results[rule]


def possible(result, seats):
    sure = frozenset(result.winners) - set(result.tied)
    every_choice = map(sure.union, combinations(result.tied, seats - len(sure)))
    return set(map(frozenset, result.outcomes) if result.outcomes else every_choice)


def test_a_runoff_ends_at_a_majority_of_the_votes_in_play():
    result = count(typed("ABCD", "8: A", "7: B", "3: C B", "2: D", "5:"), "irv")
    assert result.ranking == ("B", "A", "C", "D")
    assert tuple(
        {key: r[key] for key in ("votes", "exhausted", "action")} for r in result.rounds
    ) == (
        {"votes": {"A": 8, "B": 7, "C": 3, "D": 2}, "exhausted": 0, "action": "D is excluded."},
        {"votes": {"A": 8, "B": 7, "C": 3}, "exhausted": 2, "action": "C is excluded."},
        {"votes": {"A": 8, "B": 10}, "exhausted": 2, "action": "B is elected."},
    )


def test_a_surplus_moves_at_five_decimals_and_keeps_its_value_afterwards():
    profile = typed("ABCD", "8: A B C", "3: A D", "2: A", "1: B", "6: C", "6: D")
    result = count(profile, seats=2)
    # The quota is 9, and each of A's papers moves at 4/13 = 0.30769.
    assert (result.quota, result.winners) == (9, ("A", "C"))
    assert [(r["votes"], r["exhausted"]) for r in result.rounds] == [
        ({"A": 13, "B": 1, "C": 6, "D": 6}, 0),
        ({"A": 9, "B": 3.46152, "C": 6, "D": 6.92307}, 0.61541),
        ({"A": 9, "C": 8.46152, "D": 6.92307}, 1.61541),
        ({"A": 9, "C": 8.46152}, 8.53848),
    ]
    assert result.rounds[0]["action"] == "A reaches the quota. A’s surplus of 4 is transferred."


def test_a_minority_gets_its_share_of_the_seats():
    profile = typed("ABCXYZ", "70: A B C", "30: X Y Z")
    assert set(count(profile, seats=3).winners) == {"A", "B", "X"}


def test_a_tie_goes_by_the_latest_round_that_differed():
    # A trails B, then leads, then they are level.
    result = count(typed("ABCD", "10: A", "11: B", "2: C A", "2: D", "1: D B"), "irv")
    assert result.winners == ("A",)
    assert (
        result.rounds[2]["action"] == "B is excluded, having had fewer votes in an earlier round."
    )


def test_tied_ranks_share_a_vote_exactly():
    result = count(typed("ABCD", "3: A=B=C", "1: D"), "irv")
    assert result.rounds[0]["votes"] == {"A": 1, "B": 1, "C": 1, "D": 1}
    assert set(result.tied) == {"A", "B", "C"}


@pytest.mark.parametrize("unranked", ["last", "ignored"])
def test_the_unranked_and_all_the_rest_tied_receive_nothing(unranked):
    short = count(typed("ABC", "4: A", "3: B", "2: C"), "irv", unranked=unranked)
    assert short.rounds[-1]["exhausted"] == 2
    assert short == count(typed("ABC", "4: A B=C", "3: B", "2: C A=B", "1: A=B=C"), "irv")


def test_a_seated_candidate_is_never_excluded_and_uses_up_their_voters():
    profile = typed("ABCD", "6: A B", "5: C", "2: B", "1: D")
    assert set(count(profile, seats=2, seated=["D"]).winners) == {"A", "D"}
    assert set(count(profile, seats=2, seated=["A"]).winners) == {"A", "C"}


def test_outcomes_are_listed_where_a_free_choice_among_the_tied_would_be_wrong():
    result = count(typed("ABCD", "1: A B", "1: B A", "1: C D", "1: D C"), seats=2)
    assert set(result.tied) == set("ABCD")
    assert result.outcomes == (("A", "C"), ("A", "D"), ("B", "C"), ("B", "D"))


def test_a_drawn_order_gives_one_of_the_outcomes_with_its_own_rounds():
    tally = Tally.of(typed("ABCD", "1: A B", "1: B A", "1: C D", "1: D C"))
    drawn = [stv(tally, Settings(seats=2), Budget(), lot) for lot in permutations("ABCD")]
    assert Counter("".join(sorted(r.winners)) for r in drawn) == dict.fromkeys(
        ["AC", "AD", "BC", "BD"], 6
    )
    assert all(not r.tied and set(r.winners) <= set(r.rounds[-1]["votes"]) for r in drawn)
    with pytest.raises(InputError, match="every candidate once"):
        irv(tally, Settings(), Budget(), "ABC")


def with_a_tail(seed):
    """A few strong candidates and several with one vote, so that groups are excluded together."""
    rng = random.Random(seed)
    counts = Counter()
    for c in range(8):
        rest = [place for place in random_ranking(rng, 8) if c not in place]
        counts[((c,), *rest[: rng.randint(0, 3)])] = rng.randint(3, 5) if c < 4 else 1
    return Profile(names(8), counts)


@pytest.mark.parametrize("seats", [1, 2, 3])
def test_every_branch_is_found_and_no_other(seats):
    for seed in range(300):
        profile = with_a_tail(seed) if seed % 2 else random_profile(seed, (4, 6), (0, 12))
        seated = profile.candidates[: max(0, seed // 2 % (seats + 4) - 3)]
        expected = by_hand.stv_outcomes(profile, seats, seated)
        tally = Tally.of(profile)
        result = stv(tally, Settings(seats=seats, seated=seated), Budget())
        assert possible(result, seats) == expected, seed
        assert set(result.winners) == frozenset.union(*expected)
        if seats == 1 and not seated:
            assert possible(irv(tally, Settings(), Budget()), 1) == expected, seed


def test_a_long_tail_of_single_votes_needs_no_search():
    tail = {((c,), (c % 3,))[: 1 + c % 2]: 1 for c in range(3, 250)}
    result = count(Profile(names(250), tail | {((0,),): 5, ((1,),): 9, ((2,),): 7}), seats=2)
    assert (result.winners, result.settled, len(result.rounds)) == (("c1", "c2"), True, 3)


def test_a_tie_among_hundreds_who_pass_nothing_on_is_one_lot():
    result = count(Profile(names(250), {((c,),): 1 for c in range(250)}), seats=20)
    assert (result.settled, len(result.tied), result.outcomes) == (True, 250, ())


@pytest.mark.parametrize("seats", [1, 2, 3, 4])
def test_ballots_full_of_ties_give_what_fractions_give(seats):
    for seed in range(60):
        rng = random.Random(seed)
        counts = Counter({((c,),): rng.choice([1, 1, 3]) for c in range(rng.randint(0, 6))})
        for _ in range(rng.randint(1, 3)):
            order, cut = rng.sample(range(6), rng.randint(2, 6)), rng.randint(1, 5)
            places = tuple(tuple(sorted(part)) for part in (order[:cut], order[cut:]) if part)
            counts[places] += rng.choice([1, 1, 9])
        profile = Profile(names(6), counts)
        seated = profile.candidates[: seed % 5 == 0]
        result = stv(Tally.of(profile), Settings(seats=seats, seated=seated), Budget())
        assert possible(result, seats) == by_hand.stv_outcomes(profile, seats, seated), seed


def test_no_part_of_a_paper_is_lost_as_its_sharers_are_elected_and_excluded():
    profile = Profile(names(12), {(tuple(range(11)),): 1, ((0,),): 9, ((1,),): 8, ((11,), (1,)): 1})
    papers = Papers(profile, seats=3)
    position = Position.first(Setup(papers, 3, frozenset(), False), 12)
    for excluded in (2, 3, 4, 5):
        position = position.without([excluded])
        assert sum(position.votes.values()) == profile.ballots * papers.one
    assert Fraction(position.votes[6], papers.one) == Fraction(9, 11) / 5


def test_a_tie_of_998_is_one_pile_in_a_unit_far_coarser_than_its_factorial():
    papers = Papers(Profile(names(1000), {((0,),): 1, ((1,),): 1, (tuple(range(2, 1000)),): 1}))
    assert papers.one == math.lcm(*range(1, 999)) * 10**5
    position = Position.first(Setup(papers, 1, frozenset(), True), 1000)
    for excluded in range(2, 12):
        position = position.without([excluded])
    assert [len(pile) for pile in position.piles.values()] == [1, 1, 1]
    assert position.votes[999] * 988 == papers.one


def within_checks(profile, seats):
    """A count that fails if it has to search, by the budget's checks and not by the clock."""
    return stv(Tally.of(profile), Settings(seats=seats), Rationed(5_000))


def test_those_whom_one_ballot_alone_ties_share_the_seats_that_are_left():
    profile = Profile(names(200), {((0,),): 50, ((1,),): 40, (tuple(range(2, 200)),): 1})
    for seats in (3, 9):
        result = within_checks(profile, seats)
        assert (result.outright, len(result.tied), result.outcomes) == (("c0", "c1"), 198, ())


def test_a_last_survivor_of_a_tie_loses_by_having_had_fewer_votes():
    profile = Profile(names(200), {((0,),): 1, ((1,),): 1, (tuple(range(2, 200)),): 1})
    result = within_checks(profile, 1)
    assert (result.settled, result.tied) == (True, ("c0", "c1"))


def test_a_tied_ballot_leaves_a_deadlock_as_one_lot():
    counts = {((c,),): 1 for c in range(200)} | {(tuple(range(150)),): 1}
    result = within_checks(Profile(names(200), counts), 20)
    assert (result.settled, set(result.tied)) == (True, set(names(150)))


def test_a_tied_ballot_does_not_hide_that_those_with_scraps_of_a_surplus_are_hopeless():
    scraps = {((0,), (c,), (c - 40,)): c - 49 for c in range(50, 90)}
    counts = scraps | {((1,),): 810, ((2,),): 420, ((3,),): 400, ((4,),): 1}
    counts |= {((1,), (2,), *((c,) for c in range(5, 50))): 1, (tuple(range(5, 100)),): 1}
    result = within_checks(Profile(names(100), counts), 3)
    assert (result.settled, set(result.winners)) == (True, {"c0", "c1", "c2"})


def test_too_many_branches_leave_the_count_unsettled_with_nobody_ruled_out():
    result = count(rotations(60), seats=7, time_limit=0.2)
    assert (result.settled, len(result.winners), result.tied) == (False, 60, ())


def test_working_backwards_rules_out_losers_and_never_a_winner():
    ruled_out = 0
    for seed in range(150):
        profile = with_a_tail(seed) if seed % 2 else random_profile(seed, (4, 6), (3, 12))
        winners = frozenset.union(*by_hand.stv_outcomes(profile, 1))
        first = Position.first(
            Setup(Papers(profile), 1, frozenset(), True), len(profile.candidates)
        )
        for c in first.continuing:
            if not may_win(first, c, 1000, Budget()):
                assert profile.candidates[c] not in winners
                ruled_out += 1
    assert ruled_out > 500


def test_a_clear_runoff_is_settled_after_more_lots_than_could_be_followed():
    rng = np.random.default_rng(0)
    orders = np.argsort(np.log(np.arange(1, 151)) - rng.gumbel(size=(300, 150)))[:, :8]
    profile = Profile(names(150), Counter(tuple((c,) for c in row) for row in orders.tolist()))
    result = count(profile, "irv", time_limit=30)
    assert (result.winners, result.settled) == (("c0",), True)
    assert result.notes.endswith("no lot matters")
