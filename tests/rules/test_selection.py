"""None of the above and caps, held to their definitions on random ballots."""

import random
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest

from rules import RULES, Profile
from rules.analyses import stability
from rules.ballots.reweighting import Reweighting
from rules.budget import Budget
from rules.counts.outcome import Outcome
from rules.election.contest import FrozenContest, Terms
from rules.election.lot import Lot
from rules.election.seating import Assignment
from rules.election.selection import PassedOver, select
from rules.election.settings import NONE_OF_THE_ABOVE as NONE

ORDERING = [rule.id for rule in RULES.values() if rule.orders_everyone]
BY_PAIRS = [rule.id for rule in RULES.values() if not rule.with_lot]
LOT = Lot("0123456789abcdef" * 4)


def contest_of(names, rule, seats=1, **more):
    settings = {"rule": rule, "seats": seats, "beside": (), "none_of_the_above": NONE in names}
    return FrozenContest(1, "Board", tuple(names), (), **settings, **more)


def counted(contest, profile, lot=LOT, terms=None):
    purpose = "official" if lot else "live"
    assignment = Assignment(contest, terms or Terms(contest.seats), purpose, lot=lot)
    return assignment.concluded(assignment.count(profile, 60))


def decided(rule, seats, *lines, lot=LOT, **more):
    """Lines are as in "3: A B=C -", where - is None of the above."""
    rankings = [
        [[NONE if name == "-" else name for name in place.split("=")] for place in text.split()]
        for text in (line.split(":")[1] for line in lines)
    ]
    names = sorted({name for ranking in rankings for place in ranking for name in place})
    profile = Profile.from_rankings(names, rankings, [int(line.split(":")[0]) for line in lines])
    return counted(contest_of(names, rule, seats, **more), profile, lot)


def drawn_at_random(seed, rule, with_none=True, with_caps=True, ballots=None):
    chance = random.Random(seed)
    people = list("ABCDEF"[: chance.randint(2, 6)])
    names = [*people, NONE] if with_none else people
    seats = chance.randint(1, len(names) - 1) if RULES[rule].many_seats else 1
    rankings = [
        chance.sample(names, chance.randint(2, len(names)))
        for _ in range(ballots or chance.randint(2, 9))
    ]
    caps = {}
    if with_caps and RULES[rule].orders_everyone:
        groups = {name: chance.choice(["Acme", "ACME", "Bolt", ""]) for name in people}
        caps = {"affiliations": groups, "cap": chance.randint(1, 2)}
    return contest_of(names, rule, seats, **caps), Profile.from_rankings(names, rankings)


def able(count):
    if NONE not in count.candidates:
        return set(count.candidates)
    return {c for c in count.candidates if count.preferring(c, NONE) > count.preferring(NONE, c)}


def by_group(contest, names):
    return Counter(contest.affiliations.get(name, "").lower() or name for name in names)


@pytest.mark.parametrize("rule", BY_PAIRS)
def test_as_many_seats_are_filled_as_the_restrictions_allow_and_no_more(rule):
    for seed in range(12):
        contest, profile = drawn_at_random(seed, rule, with_none=seed % 4 or rule not in ORDERING)
        count = counted(contest, profile)
        if not count.has_preferences:
            continue
        elected, cap = count.seating.elected, contest.cap or 1
        most = sum(min(n, cap) for n in by_group(contest, able(count)).values())
        assert set(elected) <= able(count)
        assert max(by_group(contest, elected).values(), default=0) <= cap
        assert len(set(elected)) == len(elected) == min(contest.seats, most)
        # With no lot, the same are sure of a seat and the same tie.
        if count.selection:
            live = counted(contest, profile, lot=None).selection
            assert (live.outright, live.tied) == (count.selection.outright, count.selection.tied)


def test_under_borda_it_is_a_walk_down_the_points_with_ties_by_ticket():
    for seed in range(150):
        contest, profile = drawn_at_random(seed, "borda", with_none=seed % 2)
        count = counted(contest, profile)
        if not count.has_preferences:
            continue
        points, expected = count.official.score, []
        for name in sorted(able(count), key=lambda c: (-points[c], LOT.ticket(c))):
            fits = max(by_group(contest, [*expected, name]).values()) <= contest.cap
            expected += [name] * (fits and len(expected) < contest.seats)
        assert set(count.seating.elected) == set(expected), seed


@pytest.mark.parametrize("rule", ORDERING)
def test_a_cap_that_is_not_reached_changes_nothing(rule):
    for seed in range(6):
        contest, profile = drawn_at_random(seed, rule, with_none=False)
        free = counted(replace(contest, cap=None), profile).seating
        assert counted(replace(contest, cap=6), profile).seating == free


@pytest.mark.parametrize("rule", ORDERING)
def test_the_seat_goes_past_a_full_affiliation_to_the_next_in_order(rule):
    groups = {"A": "Acme", "B": "acme ", "C": "Acme", "E": "Acme"}
    count = decided(rule, 3, "5: C A B E D F", "2: A C B D E F", affiliations=groups, cap=2)
    assert count.seating.elected == ("C", "A", "D")
    assert count.selection.passed_over == tuple(PassedOver(c, "cap", "Acme") for c in "BE")
    own = decided(rule, 3, "5: C A B E D F", affiliations=groups, cap=2, caps={"ACME": 0})
    assert own.seating.elected == ("D", "F")


def test_two_who_are_level_for_their_affiliations_one_seat_go_to_the_lot():
    lines, groups = ("2: A B C D", "2: B A C D"), {"A": "Acme", "B": "Acme"}
    count = decided("fb1", 2, *lines, affiliations=groups, cap=1)
    lucky, other = LOT.draw("AB", 2)
    assert (set(count.seating.elected), count.seating.drawn) == ({lucky, "C"}, (lucky,))
    assert count.selection.passed_over == (PassedOver(other, "cap", "Acme"),)
    live = decided("fb1", 2, *lines, lot=None, affiliations=groups, cap=1).selection
    assert (live.outright, live.tied, live.passed_over) == (("C",), ("A", "B"), ())


@pytest.mark.parametrize("rule", BY_PAIRS)
@pytest.mark.parametrize(("ayes", "elected"), [(5, ("A",)), (4, ()), (3, ())])
def test_a_lone_candidate_must_beat_none_of_the_above_and_a_tie_is_not_enough(rule, ayes, elected):
    count = decided(rule, 1, f"{ayes}: A -", "4: - A")
    assert (count.seating.elected, count.selection.none_wins) == (elected, not elected)


@pytest.mark.parametrize(
    ("lines", "seats", "elected", "passed"),
    [
        (["10: A", "8: -", "7: B", "1: C"], 3, ("A",), ["B"]),
        (["10: A", "8: B", "7: -", "1: C"], 3, ("A", "B"), []),
        (["10: -", "8: A", "7: B", "1: C"], 3, (), ["A", "B"]),
        # B wins with a quota, though most voters prefer None of the above to B.
        (["13: A C - B", "8: B"], 2, ("A", "B"), []),
        # None of the above reaches the quota on A's surplus, before B does on C's votes.
        (["14: A -", "5: B", "3: C B", "1: D"], 3, ("A",), ["B"]),
    ],
)
def test_under_stv_the_seats_from_its_election_on_stay_vacant(lines, seats, elected, passed):
    count = decided("stv", seats, *lines)
    assert count.seating.elected == elected
    assert count.selection.passed_over == tuple(PassedOver(c, "after-none") for c in passed)


@pytest.mark.parametrize(
    ("lines", "elected"),
    [(["6: A B", "2: B A", "3: -"], ("A",)), (["9: A B", "2: -"], ("A", "B"))],
)
def test_the_quota_stays_that_of_all_the_seats_when_few_are_left(lines, elected):
    assert decided("stv", 3, *lines).seating.elected == elected


def test_a_recount_seats_the_only_one_whom_the_cap_lets_in():
    contest = contest_of("ABCD", "fb1", 2, cap=1, affiliations=dict.fromkeys("AB", "Acme"))
    profile = Profile.from_rankings("ABCD", [["A", "C"]], [3])
    count = counted(contest, profile, terms=Terms(1, ("A", "C"), holders=("A",)))
    assert count.seating.elected == ("D",)


def test_a_long_way_down_the_order_takes_few_counts(monkeypatch):
    names, row, asked = [f"C{n:02}" for n in range(64)], RULES["borda"], []

    def decide(tally, settings, budget):
        asked.append(settings.seats)
        return row.decide(tally, settings, budget)

    monkeypatch.setitem(RULES, "borda", replace(row, decide=decide))
    contest = contest_of(names, "borda", 3, cap=2, affiliations=dict.fromkeys(names[:50], "Acme"))
    count = counted(contest, Profile.from_rankings(names, [names]))
    assert count.seating.elected == ("C00", "C01", "C50")
    assert [each.name for each in count.selection.passed_over] == names[2:50]
    assert len(asked) < 20


def test_in_a_runoff_it_can_win_on_transfers_or_by_lot():
    assert decided("irv", 1, "4: A", "3: -", "2: B -").seating.elected == ()
    assert decided("irv", 1, "4: A", "3: B", "2: - B").seating.elected == ("B",)
    found = {decided("irv", 1, "3: A", "3: -", lot=Lot(f"{n:064}")).winners for n in range(9)}
    assert found == {(), ("A",)}


@pytest.mark.parametrize("rule", ["stv", "irv"])
def test_a_transfer_count_seats_the_start_of_those_whom_it_elects(rule):
    for seed in range(60):
        count = counted(*drawn_at_random(seed, rule))
        own, elected = set(count.decisive.winners), set(count.seating.elected)
        passed = {each.name for each in count.selection.passed_over}
        assert elected | passed == own - {NONE}
        assert count.selection.none_wins == (NONE in own)
        assert NONE in own or not passed


def test_a_count_that_runs_out_of_time_further_down_elects_nobody_yet(monkeypatch):
    row = RULES["borda"]

    def decide(tally, settings, budget):
        return replace(row.decide(tally, settings, budget), settled=settings.seats == 2)

    monkeypatch.setitem(RULES, "borda", replace(row, decide=decide))
    count = decided("borda", 2, "1: A B C D", affiliations=dict.fromkeys("AB", "Acme"), cap=1)
    assert (count.seating, count.final, count.winners) == (None, False, ())


@pytest.mark.parametrize("rule", ["borda", "schulze", "kemeny", "markov", "stv", "irv"])
def test_the_confidence_seats_in_each_electorate_those_whom_the_count_would(rule):
    agreed = []
    for seed in range(4):
        contest, profile = drawn_at_random(seed, rule, ballots=15)
        outcome = Assignment(contest, Terms(contest.seats), "live").count(profile, 60)
        row, settings, budget = RULES[rule], outcome.settings, Budget(600)
        ballots = Reweighting(profile, "last", settings.seats, row.reads_only_pairs, budget)
        batch = next(ballots.electorates(budget))
        batch = replace(batch, drawn=batch.drawn[:12], orders=batch.orders[:12])
        counting = stability._Counting(row, settings, ballots.size, budget)
        for number, shares in enumerate(counting.shares(batch, outcome.restrictions)):
            tally = batch.tally(number)
            result = row.decide(tally, settings, budget)
            one = Outcome(tally, settings, {rule: result}, outcome.restrictions)
            found = select(one, result, None, budget)
            due = {*found.outright, *[NONE] * found.none_wins}
            seated = set(np.array(tally.candidates)[shares > 0].tolist())
            agreed.append(due <= seated <= due | set(found.tied))
    assert all(agreed)
