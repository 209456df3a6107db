import pytest

import rules
from rules import InputError, limits
from rules.formats import orders
from tests.rules.profiles import random_profile, typed

CLEAN = """\
# TITLE: Garden club: chair
# DATA TYPE: toi
# NUMBER ALTERNATIVES: 3
# NUMBER VOTERS: 9
# ALTERNATIVE NAME 1: Zoë Müller
# ALTERNATIVE NAME 2: B: the return
# ALTERNATIVE NAME 3: Seán, Jr
5: 1,{2,3}
3: 3,1
1: {1,2,3}
"""
OLD = "3\n1,Zoë Müller \n2,B: the return\n3,Seán, Jr\n9,9,3\n5,1,{2,3}\n3,3,1\n1,{1,2,3}\n"
PROFILE = rules.Profile(
    ("Zoë Müller", "B: the return", "Seán, Jr"),
    {((0,), (1, 2)): 5, ((2,), (0,)): 3, ((0, 1, 2),): 1},
)


def read(text):
    return rules.read_bytes(text.encode())


def test_both_layouts_give_the_same_profile():
    assert read(CLEAN) == rules.Reading(PROFILE, "preflib", "Garden club: chair", ())
    assert read(OLD) == rules.Reading(PROFILE, "preflib-old", "", ())


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r", "  \n\n"])
@pytest.mark.parametrize("text", [CLEAN, OLD])
def test_a_file_as_people_save_it_reads_like_the_clean_one(text, encoding, newline):
    assert rules.read_bytes(text.replace("\n", newline).encode(encoding)).profile == PROFILE


def test_spaces_case_comments_and_zero_counts_change_nothing():
    text = CLEAN.replace("5: 1,{2,3}", " 2 : 1 , { 3, 2 },\n# more\n0: 2\n3:01,{2,3}")
    assert read(text.replace("# ALTERNATIVE NAME", "#alternative  name")).profile == PROFILE


def test_ids_need_not_start_at_one_and_a_ballot_may_be_blank():
    text = "# ALTERNATIVE NAME 7: A\n# ALTERNATIVE NAME 0: B\n2: 0,7\n1:\n"
    assert read(text).profile == typed("AB", "2: B A", "1:")


@pytest.mark.parametrize(
    ("written", "name"),
    [
        ('"Li, Al"', "Li, Al"),
        ('"Al "Red" Li"', 'Al "Red" Li'),
        ('""Al""', '"Al"'),
        ('Al "Red"', 'Al "Red"'),
        ('"Yes" or "No"', '"Yes" or "No"'),
        ('"', '"'),
    ],
)
@pytest.mark.parametrize("layout", ["# ALTERNATIVE NAME 1: {}\n1: 1", "1\n1,{} \n1,1,1\n1,1"])
def test_quotes_around_a_name_are_no_part_of_it(layout, written, name):
    assert read(layout.format(written)).profile.candidates == (name,)


def test_each_repair_is_reported():
    reading = read(
        "# NUMBER VOTERS: 1\n# ALTERNATIVE NAME 1: A\n# ALTERNATIVE NAME 2: A\n2: 2,1,2\n"
    )
    assert reading.profile == rules.Profile(("A (1)", "A (2)"), {((1,), (0,)): 2})
    assert reading.repairs == (
        "2 candidates are named “A”: each has their number added.",
        "2 ballots ranked someone twice: the best rank counts.",
        "The file declares 1 ballot but holds 2. All are counted.",
    )


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("3: 3,1", "3: 4,1", "Line 9: “4” is not the number of a candidate"),
        ("3: 3,1", "3: 3 1", "Line 9: “3 1” is not the number of a candidate"),
        ("3: 3,1", "3,1", "Line 9: A ballot line needs a count"),
        ("3: 3,1", "-3: 3,1", "Line 9: Expected a number of ballots, but found “-3”"),
        ("3: 3,1", "3: {3,1", "Line 9: The braces"),
        ("3: 3,1", "3: {3,{1}}", "Line 9: The braces"),
        ("3: 3,1", "999999999999: 3", "Line 9: There are more ballots than the limit"),
        ("3: 3,1\n", "", "Line 4: The file declares 9 ballots but holds 6. It may have been cut"),
        ("NAME 3", "NAME 2", "Line 7: Candidate 2 is named twice"),
        (
            "ALTERNATIVES: 3",
            "ALTERNATIVES: 4",
            "Line 3: The file declares 4 candidates but names 3",
        ),
        ("ALTERNATIVES: 3", "ALTERNATIVES: 1000000000", "Line 3: .* the limit is 1,000"),
        ("TYPE: toi", "TYPE: wmd", "Line 2: This file holds “wmd” data"),
        (CLEAN, "name,rank\nA,1\n", "Line 1: No ballots were found"),
        (CLEAN, " \n", "Line 1: The file is empty"),
        (CLEAN, "2\n1,A\n2,B\n", "Line 3: .* three totals is missing"),
    ],
)
def test_a_broken_file_is_refused_with_the_line_and_the_cause(old, new, message):
    with pytest.raises(InputError, match=message):
        read(CLEAN.replace(old, new))


def test_a_file_past_the_size_limit_is_refused_unread(tmp_path):
    with (tmp_path / "big.soi").open("wb") as file:
        file.truncate(limits.MAX_FILE_BYTES + 1)
    with pytest.raises(InputError, match="limit of 100 MB"):
        rules.read(tmp_path / "big.soi")


@pytest.mark.parametrize("seed", range(20))
def test_written_counts_read_back_the_same(seed):
    profile = random_profile(seed, candidates=(1, 12), ballots=(0, 30))
    text = orders.write_counts(profile.counts)
    assert orders.read_counts(text, len(profile.candidates)) == profile.counts
