"""No field of a record can be altered unnoticed."""

import copy
import hashlib
import json
import random
import re
from datetime import datetime, timedelta
from functools import reduce
from operator import getitem
from pathlib import Path

import pytest
from django.utils import timezone

from elections.counts import seats
from elections.files import uploads
from elections.files.example import example_for
from elections.lifecycle import amendments
from elections.lifecycle.plans import ContestPlan
from elections.organisers import team
from elections.roll import voters
from rules import InputError, read_bytes
from rules.documents import plain
from rules.election.record import read
from rules.election.seating import Assignment
from tests.elections.steps import NAMES, audited, close, record_of, vote
from tests.elections.test_judged_results import LOG, answer, judge
from tests.elections.test_record import run

pytestmark = [pytest.mark.any_database, pytest.mark.usefixtures("no_analysis")]

RELEASED = Path(__file__).parent.parent / "stored" / "0.1.0" / "record-closed.json"
FIVE = (*NAMES, "Damson", "Elm")
GONE = object()

SENTENCES = {"text", "message", "notes", "action"}
UNPROVABLE = {"version", "time_limit"}
"""Which program counted, and how long it was allowed. Neither bears on a finished count."""
ADDED_LATER = {"arguments", "steps", "lots", "runoff", "votes", "declined_in", "beside"}
ADDED_LATER |= {"kind", "threshold", "threshold_of", "none_of_the_above", "cap", "caps", "added"}
ADDED_LATER |= {"no_opinion", "voters_can_add", "affiliations", "disqualified", "reason"}
ADDED_LATER |= {"selection", "motion", "votes_needed", "goal"}
"""Earlier releases left these out, so a record may lack them."""


@pytest.fixture(autouse=True)
def _each_count_once(monkeypatch):
    """Most alterations leave the ballots alone, so their recounts are all the same."""
    counted, real = {}, Assignment.count

    def count(self, profile, *rest):
        key = str([plain(self.contest), self.terms, profile.counts, profile.raters])
        if key not in counted:
            counted[key] = real(self, profile, *rest)
        return counted[key]

    monkeypatch.setattr(Assignment, "count", count)


@pytest.fixture
def eventful(make_roll, owner, teammate):
    contests = [
        ContestPlan("Chair", NAMES, rule="maximal-lottery", phi=0.5),
        ContestPlan("Committee", (*FIVE, "Fir"), rule="stv", seats=2, phi=0.5, excludes=(1,)),
    ]
    deadline = timezone.now() + timedelta(days=1)
    election = make_roll(8, contests, quorum=4, closes_at=deadline, results_for="held")
    team.add(election, teammate.email, owner)
    amendments.extend(election, deadline + timedelta(days=1), teammate, "Europe/Paris")
    amendments.withdraw(election, 2, "Fir", owner)
    voters.remove(election, election.voters.last().pk, owner)
    vote(election, "3: Ash Birch Cedar | Elm Ash Birch Cedar", "2: Birch Cedar Ash | Damson Elm")
    seats.release(close(election, "2: Cedar Ash Birch | Ash=Birch=Cedar"), owner)
    seats.decline(election, 2, "Elm", owner)
    return record_of(election)


def fields(value, path=()):
    """The path to everything in some JSON."""
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield (*path, key)
            yield from fields(value[key], (*path, key))


def alterations(value, rng):
    """Other values that could stand in the same place."""
    if isinstance(value, bool):
        return [not value]
    if isinstance(value, int):
        return [value + rng.choice([-1, 1])]
    if isinstance(value, float):
        return [value + rng.choice([-1, 1]) * max(0.01, abs(value) / 10)]
    if isinstance(value, dict):
        return [value | {"winner": "Birch"}]
    if isinstance(value, list):
        return [[*value, value[-1] if value else "Birch"]]
    if value is None:
        return [rng.choice([1, "Birch", ["Birch"]])]
    if value in FIVE:
        return [rng.choice([name for name in FIVE if name != value])]
    if re.fullmatch(r"[0-9a-f]{64}", value):
        return [value[:-1] + ("1" if value[-1] == "0" else "0")]
    if re.match(r"\d{4}-\d\d-\d\dT", value):
        return [plain(datetime.fromisoformat(value) + timedelta(hours=rng.choice([-2, 2])))]
    return [value + "x"]


def altered(whole, path, value):
    """A copy, which shares all that is off the path."""
    whole, (key, *rest) = copy.copy(whole), path
    if rest or value is not GONE:
        whole[key] = altered(whole[key], rest, value) if rest else value
    else:
        del whole[key]
    return whole


def noticed(record, honest):
    try:
        audit = audited(record)
    except InputError:
        return "refused"
    if audit.differences:
        return "differs"
    if audit.fingerprints.now != honest.fingerprints.now:
        return "fingerprint"
    return "note" if audit.notes else None


def is_excused(path, value, how):
    if how == "fingerprint":
        # The record alone cannot show when an organiser acted, or how many codes they saw.
        return path[0] == "log"
    if how == "note":
        return path[-1] in SENTENCES
    if path[-1] == "text" and path[-3] == "contests":
        return value is GONE  # A contest's own, which is empty here, and no sentence.
    return path[-1] in (ADDED_LATER if value is GONE else UNPROVABLE)


def unnoticed(record, seed, but=()):
    """Alter each field in turn, and remove each, `but` for those under some keys."""
    honest, rng = audited(record), random.Random(seed)
    assert (honest.differences, honest.notes) == ((), ())
    for path in filter(set(but).isdisjoint, fields(record)):
        for value in (*alterations(reduce(getitem, path, record), rng), GONE):
            how = noticed(altered(record, path, value), honest)
            if how not in ("refused", "differs") and not is_excused(path, value, how):
                yield path, "removed" if value is GONE else value, how


def test_each_altered_field_of_an_election_is_noticed(eventful):
    assert list(unnoticed(eventful, seed=1)) == []


def test_each_altered_field_of_an_upload_is_noticed(owner):
    assert list(unnoticed(record_of(example_for(owner)), seed=2)) == []


@pytest.fixture
def judged(make_roll, owner):
    def judged(kind):
        if kind == "upload":
            reading = read_bytes(LOG.encode())
            plan = ContestPlan("Log", (), unranked="ignored", phi=0.5)
            return record_of(uploads.create(owner, reading, "log.csv", plan))
        election = make_roll(4, [ContestPlan("Prize", FIVE, kind=kind)])
        return record_of(close(judge(election) if kind == "jury" else answer(election)))

    return judged


@pytest.mark.parametrize(("kind", "but"), [("jury", ["wins", "margins"]), ("pairs", ["result"])])
def test_each_altered_field_of_a_judged_election_is_noticed(judged, kind, but):
    assert list(unnoticed(judged(kind), seed=4, but=["log", *but])) == []


def regrouped(raters):
    """The same ballots, with the first two raters as one."""
    return [raters[0] + raters[1], *raters[2:]]


@pytest.mark.parametrize(
    ("kind", "field", "change", "said"),
    [
        ("jury", "raters", regrouped, "a judge has more than one ballot"),
        ("jury", "raters", lambda raters: raters[::-1], "the raters are not sorted"),
        ("jury", "unranked", lambda _: "last", "the setting “unranked” is not what it always is"),
        ("jury", "kind", lambda _: "pairs", "not each on two options"),
        ("pairs", "raters", lambda raters: raters[1:], "do not add up"),
        ("pairs", "raters", lambda raters: [[line] for r in raters for line in r], "only 3 took"),
        ("pairs", "raters", lambda raters: [raters[0] * 2, *raters[1:]], "each on another pair"),
        ("upload", "raters", lambda raters: [raters[0] * 9, *raters[1:]], "not among the ballots"),
        ("upload", "raters", regrouped, "digest"),
        ("upload", "raters", lambda _: [], "digest"),
        ("upload", "rule", lambda _: "fb1", "it lists raters"),
    ],
)
def test_raters_and_judged_contests_are_held_to_their_shape(judged, kind, field, change, said):
    record = judged(kind)
    faked = altered(record, ("contests", 0, field), change(record["contests"][0][field]))
    assert said in " ".join(audited(faked).differences)


def test_in_a_released_record_only_what_changes_no_count_can_be_altered():
    """It has no digest of its ballots, so the places of those who were struck are not fixed."""
    missed = unnoticed(json.loads(RELEASED.read_text()), seed=3)
    kinds = {
        (".".join(key for key in path if isinstance(key, str)), how) for path, _, how in missed
    }
    assert kinds == {
        ("election.title", "fingerprint"),
        ("election.description", "fingerprint"),
        ("election.time_zone", None),
        ("contests.ballots.ranking", None),
        ("trackers", None),
    }


@pytest.fixture
def record(make):
    return record_of(
        close(make(), "4: Ash Birch Cedar", "3: Birch Cedar Ash", "2: Cedar Ash Birch")
    )


def entry(record, action):
    return next(each for each in record["log"] if each["action"] == action)


def complaints(record):
    return " ".join(audited(record).differences)


def test_a_rule_swapped_throughout_changes_the_fingerprint(record):
    honest = audited(record)
    contest, opening = record["contests"][0], entry(record, "opened")["facts"]
    contest["rule"] = contest["result"]["rule"] = "fb2"
    assert "“rule” is not what was logged" in complaints(record)
    opening["contests"][0]["rule"] = "fb2"
    assert audited(record).fingerprints.at_opening != honest.fingerprints.at_opening


def test_ballots_cannot_be_swapped_while_the_results_are_held(make_roll):
    held, twin = (record_of(close(make_roll(results_for="held"), f"2: {n}")) for n in NAMES[:2])
    twin["contests"][0]["result"]["source"] = held["contests"][0]["result"]["source"]
    assert "“digest” is not what was logged" in complaints(held | {"contests": twin["contests"]})


@pytest.mark.parametrize(
    ("action", "facts"),
    [
        ("opened", {"time_zone": "Europe", "closes_at": "2030-01-01T00:00:00Z"}),
        ("opened", {"time_zone": "../x", "closes_at": "2030-01-01T00:00:00Z"}),
        ("sealed", {"digest": "\ud800"}),
    ],
)
def test_an_odd_value_gets_a_message(record, action, facts):
    entry(record, action)["facts"] |= facts
    status, output = run(record)
    assert (status, "malformed" in output or "Differs" in output) == (1, True)


def test_a_seed_must_fit_the_logs_own_words(record):
    seed, commitment = "0" * 64, hashlib.sha256(b"0" * 64 + b"\n").hexdigest()
    record["lot"] = {"seed": seed, "commitment": commitment}
    entry(record, "opened")["facts"]["commitment"] = commitment
    assert "“opened”, reads “Opened voting" in complaints(record)


@pytest.mark.parametrize("rule", ["kemeny", "fb1", "fb2", "g"])
def test_a_reversed_ranking_is_refused(record, rule):
    record["contests"][0]["result"]["results"][rule]["ranking"].reverse()
    assert f"under {rule}" in complaints(record)


def test_warnings_can_be_neither_invented_nor_dropped_nor_turned_round(record):
    warnings = record["contests"][0]["result"]["warnings"]
    (cycle,) = warnings
    warnings.append(cycle | {"code": "unsettled", "arguments": {}})
    assert "the warnings: the record says cycle and unsettled" in complaints(record)
    warnings.clear()
    assert "the warnings: the record says nobody" in complaints(record)
    warnings.append(cycle | {"message": cycle["message"].replace("Ash beats B", "Cedar beats B")})
    assert "the warning “cycle” reads" in complaints(record)


def test_a_winner_cannot_be_passed_off_as_unsettled(record):
    contest = record["contests"][0]
    result = contest["result"]
    result["results"]["fb1"] |= {"settled": False, "winners": result["results"]["fb1"]["ranking"]}
    result["settings"]["time_limit"], result["seating"], contest["elected"] = 1e-9, None, None
    record["log"].remove(entry(record, "published"))
    assert "the record has fb1 as not settled" in complaints(record)


@pytest.mark.parametrize(
    ("change", "complaint"),
    [
        (lambda log: log.insert(1, log.pop()), "“published”, cannot come in a draft"),
        (lambda log: log.append(log[1]), "“opened”, cannot come after the close"),
        (lambda log: log.append(log[-1]), "can come only once"),
        (lambda log: log.pop(0), "cannot come before the election was created"),
        (lambda log: log.pop(), "does not show that the results were published"),
        (lambda log: log[-1].update(by="Organiser 1"), "cannot be by Organiser 1"),
        (lambda log: log[1].update(by="Organiser 2"), "cannot be by Organiser 2"),
        (lambda log: log[-1].update(at="2001-01-01T00:00:00Z"), "dated before the one above"),
        (lambda log: log.pop(-2), "cannot come before the ballots are sealed"),
        (lambda log: log[2].update(facts={}), "lacks facts that the entries above it have"),
        (lambda log: log.insert(2, log[0] | {"action": "resumed"}), "follows no pause"),
        (lambda log: log.append(log[-1] | {"action": "erased", "facts": {}}), "needs a roll"),
    ],
)
def test_the_log_must_be_a_possible_history(record, change, complaint):
    change(record["log"])
    assert complaint in complaints(record)


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('"elected": [', '"elected": ["Birch"], "elected": [', "“elected” stands twice"),
        ('"error": 0.0', '"error": NaN', "NaN is not a number"),
        ('"settled": true', '"settled": 1', "Expected `bool`"),
        ('"kind"', '"winner": "Birch", "kind"', "“winner” at `\\$`, which this version cannot"),
    ],
)
def test_json_that_could_be_read_two_ways_is_refused(old, new, cause):
    with pytest.raises(InputError, match=cause):
        read(RELEASED.read_text().replace(old, new, 1).encode())
