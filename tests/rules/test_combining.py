import pytest

import rules
from rules import InputError
from rules.counts import consistency
from rules.formats.combining import Combined, Part
from rules.formats.options import Ambiguous
from tests.rules.files import PAIRS, ballots, read

NORTH = "5: A > B > C\n4: B > C > A\n4: C > A > B"
SOUTH = "3: A > C > B\n2: C > A > B"


def combined(*texts, **changes):
    return Combined([Part(f"f{n}", read(text)) for n, text in enumerate(texts, 1)], changes)


def test_files_of_any_format_are_matched_by_name():
    whole = combined("2: Ann > Bo", "rank1,rank2\nCy,ANN\nbo,", "Bo,Ann\n2,1").reading
    assert whole.profile.candidates == ("Ann", "Bo", "Cy")
    assert ballots(whole) == {"Ann > Bo": 3, "Cy > Ann": 1, "Bo": 1}
    assert "f1: Not in this file, so none of its ballots ranks them: Cy." in whole.repairs
    assert "f2: “ANN” is counted as “Ann”." in whole.repairs


def test_a_file_given_twice_is_pointed_out():
    assert combined(NORTH, NORTH).reading.notes == (
        "f2: Its ballots are those of f1. Both are counted.",
    )


def test_a_merged_name_keeps_its_best_rank_and_a_dropped_one_closes_up():
    whole = combined("Jo > UWI > Bo > Joanna\nBo = Jo > Joanna\nUWI", Jo="joanna", uwi="").reading
    assert ballots(whole) == {"Joanna > Bo": 1, "Bo = Joanna": 1, "": 1}
    assert whole.repairs == ("Dropped from every ballot: UWI.", "“Jo” is counted as “Joanna”.")


def test_no_opinion_survives_merging_and_dropping():
    table = "A,B,C,D\n1,No opinion,,No opinion\n"
    assert ballots(combined(table, D="").reading) == {"A | C": 1}
    assert ballots(combined(table, D="", B="A").reading) == {"A": 1}


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"Z": ""}, "“Z” is not a candidate"),
        ({"A": "B", "B": ""}, "“A” cannot count as “B”"),
        (dict.fromkeys("ABC", ""), "Every candidate is dropped"),
    ],
)
def test_changes_that_make_no_sense_are_refused(changes, message):
    with pytest.raises(InputError, match=message):
        combined(NORTH, **changes).check()


def test_files_that_disagree_on_a_setting_leave_it_to_the_user():
    files = combined("#/Number of Seats: 2\n#/Implicit Ranking: false\nA > B\nC", "{seats: 1}\nA")
    for setting, given in ((files.seats, 1), (files.unranked, "last")):
        with pytest.raises(Ambiguous):
            setting()
        assert setting(given) == given
    assert combined(PAIRS, "Bo > Cy").unranked() == "last"


def warnings(*texts):
    files = combined(*texts)
    whole = rules.count(files.reading.profile, ["kemeny", "borda"])
    return [(w.code, w.rule, w.message) for w in consistency.check(files.profiles, whole)]


def test_a_winner_of_every_part_who_loses_the_whole_is_warned_of():
    message = "Under Closest ranking (Kemeny), each file alone elects A, but together they elect C."
    assert warnings(NORTH, SOUTH) == [("inconsistent", "kemeny", message)]
    assert warnings(NORTH, "A > B > C") == warnings(NORTH, "9: B > A > C") == []
