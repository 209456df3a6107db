import pytest

from rules import InputError
from rules.formats.blt_csv import is_blt_csv
from tests.rules.files import BALLOTS, TABLES, TEXTS, ballots, read


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r", " \n\n"])
@pytest.mark.parametrize("format", TEXTS | TABLES)
def test_each_format_is_recognised_however_it_is_saved(format, newline, encoding):
    reading = read((TEXTS | TABLES)[format].replace("\n", newline).encode(encoding))
    assert (reading.format, ballots(reading), reading.repairs) == (format, BALLOTS, ())
    assert reading.profile.candidates == ("Zoë", "Bo", "Cy")


def test_a_named_format_overrides_the_content():
    assert ballots(read("Ann\nBo\nAnn", format="abif")) == {"Ann": 2, "Bo": 1}
    with pytest.raises(InputError, match="Line 1: A BLT file starts with"):
        read(TEXTS["abif"], format="blt")


def test_blt_has_ties_skips_ids_comments_seats_and_withdrawals():
    reading = read(
        "# From the hall\n4 2 # four stand\n-4\n(a1) 2 2=3 - 1 0,\n1 4 0 # gone\n3 1 1 2 0\n0,\n"
        'A\nB\nC\nD\n"Our board"\n'
    )
    assert ballots(reading) == {"B = C > A": 2, "": 1, "A > B": 3}
    assert (reading.title, reading.seats, reading.profile.candidates) == ("Our board", 2, (*"ABC",))
    assert reading.repairs == (
        "2 ballots skipped a rank: the later ranks close up.",
        "3 ballots ranked someone twice: the best rank counts.",
        "Withdrawn, and so taken off every ballot: D.",
    )


@pytest.mark.parametrize(
    ("lines", "names"),
    [
        ("Al O'Shea (Ind)\nBo #2,\nWard", ("Al O'Shea (Ind)", "Bo #2")),
        ('"Al ""Ind"""\n""Bo" Li"\nWard', ('Al "Ind"', 'Bo" Li')),
        ('"Al" "Ind"\n"Bo" "Red, Green" # sitting\n"Ward"', ("Al (Ind)", "Bo (Red, Green)")),
        ("# ALTERNATIVE NAME 1: Al: Jr\n# ALTERNATIVE NAME 2: Bo\nWard", ("Al: Jr", "Bo")),
        ('"Al" "Bo"\n"Ward"', ("Al", "Bo")),
        ('"Al\nLi" \n"Bo /* #2"\n/* then */ "Ward"\n"Source"\nmore', ("Al Li", "Bo /* #2")),
        ('"Al"\n# a remark\n"Al"\n"Ward"', ("Al (1)", "Al (2)")),
    ],
)
def test_blt_names_come_in_many_styles(lines, names):
    reading = read(f"2 1\n1 1 0\n0\n{lines}")
    assert (reading.profile.candidates, reading.title) == (names, "Ward")


NAMES = '"A"\n"B"\n"C"\n"Ward"'


@pytest.mark.parametrize(
    "text",
    [
        f"3 2\n[nick a A c#]\n2 a A=c# 0\n1 3 a 0\n0\n{NAMES}",
        f"3 2 [nick\nx # first\ny z\n] 2 x y=z 0\n1 z x 0\n0\n{NAMES}",
        f"3 2\n[nick 3 2 1]\n2 1 2 = 3 0\n1 3 1 0\n0\n{NAMES}",
        f'/* a\n/* "b */ # */ 3 2 /* c */\n2 1 /* 0 */ 2=3 0 # /*\n1 3 1 0\n0\n{NAMES}',
        f"3 2\n2 1 2=3 0 1 3 1 0 0\n{NAMES}",
        '3 2 2 1 2=3 0 1 3 1 0 0 "A" "B" "C" "Ward" "Source"',
        '3 2\n2 1 2=3 0\n1 3 1 0\n0 "A" "B" "C"\n"Ward"\n"Source"\n"Comment"',
        f"3 2\n(a) 1 2=3 0\n(b 0) 1 2=3 0\n(box #3) 3 1 0\n0\n{NAMES}",
        f"3 2\n(a) 1 1 2=3 0\n(b) 1 1 2=3 0\n(c) 1 3 1 0\n0\n{NAMES}",
        f"3 2\n(a) 2 1 2=3 0\n(b) 1 3 1 0\n0\n{NAMES}",
    ],
)
def test_blt_in_the_syntax_of_droop_and_openstv(text):
    reading = read(text)
    assert (ballots(reading), reading.repairs) == ({"A > B = C": 2, "C > A": 1}, ())
    assert any("droop" in note for note in reading.notes) == ("(box #3) 3" in text)
    assert (reading.format, reading.title, reading.seats) == ("blt", "Ward", 2)


def test_a_number_past_the_candidates_after_an_id_is_a_count():
    assert ballots(read(f"3 2\n(a) 12 1 0\n(b) 2 3 0\n0\n{NAMES}")) == {"A": 12, "C": 2}


def test_blt_options_take_off_the_withdrawn_and_undeclared_write_ins():
    reading = read(
        "5 1\n[nick a b c d w]\n-3 [withdrawn d] [undeclared\nw]\n[tie w d\nc b a]\n"
        "5 w a d b 0\n2 w 0\n0\nA\nB\nC\nD\nOthers"
    )
    assert (reading.profile.candidates, ballots(reading)) == (("A", "B"), {"A > B": 5, "": 2})
    assert reading.repairs == (
        "Withdrawn, and so taken off every ballot: C and D.",
        "Marked as undeclared write-ins, who cannot be elected, and so taken off every ballot: "
        "Others.",
    )
    assert reading.notes == ("The option “[tie w d c b a]” is not used.",)


SCOTTISH = (
    '3,2,\n2,1,2,3,\n1,2,1,\n1,3,\n"Candidate 1","Zoë","Red, Green (RG)",\n'
    '"Candidate 2","Bo","Blue",\n"Candidate 3","Cy","Blue",\n"Ward 1, North",'
)


@pytest.mark.parametrize(
    "text",
    [
        SCOTTISH,
        SCOTTISH.replace('"Ward 1, North"', '""Ward 1, North""'),
        SCOTTISH.replace("1,3,\n", "0,1,\n" * 300 + "1,3,\n"),
        SCOTTISH.replace('"', "").replace("\n", ",,\r\n"),
        SCOTTISH.replace('"', "").replace(",", ";").replace("; ", ", "),
        SCOTTISH.replace('"', "").replace(",", "\t").replace("\t ", ", "),
        f"sep=,\n{SCOTTISH}",
        f"```csv\n{SCOTTISH}\n```",
    ],
    ids=["plain", "doubled quotes", "long", "padded", "semicolons", "tabs", "Excel", "chat"],
)
@pytest.mark.parametrize("format", [None, "blt"])
def test_blt_written_as_csv(text, format):
    reading = read(text, format=format)
    assert (ballots(reading), reading.remarks) == (BALLOTS, ())
    assert (reading.format, reading.title, reading.seats) == ("blt", "Ward 1, North", 2)


def test_other_rows_of_numbers_are_not_taken_for_blt():
    assert not is_blt_csv("2,1\n1,2\n2,1\n")
    assert not is_blt_csv("2024,1\nCandidate 1,Candidate 2\n1,2\n2,1\n")
    assert read("2,,\n1,Candidate 1,\n2,Candidate 2,\n1,1,1\n1,2,1\n").format == "preflib-old"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("3: Ann > Bo = Cy\nbo>ANN\n2618:", {"Ann > Bo = Cy": 3, "Bo > Ann": 1, "": 2618}),
        ("2: A/2, B/5, C/2.0, D/0", {"B > A = C > D": 2}),
        ("2: A/5 > B/3 = C/3", {"A > B = C": 2}),
        ('[Lee, Jr.] > "a > b" = “c = d” # why', {"Lee, Jr. > a > b = c = d": 1}),
        ("C# > Option #1 > AC/DC", {"C# > Option #1 > AC/DC": 1}),
        ("1:A>b\n=A:[Ann]\n[Bo]: B", {"Ann > Bo": 1}),
        ("Our vote\n\n1,200: A > B", {"A > B": 1200}),
        ("Ann\nBo > Ann", {"Ann": 1, "Bo > Ann": 1}),
        ("```\n1 > 2\n2 > 1\n```", {"1 > 2": 1, "2 > 1": 1}),
    ],
)
def test_typed_rankings(text, expected):
    assert ballots(read(text)) == expected


def test_spellings_are_one_candidate_under_the_commonest_and_lookalikes_are_pointed_out():
    reading = read("1: ANN > Bo\n2: Ann > Bo.")
    assert reading.profile.candidates == ("Ann", "Bo", "Bo.")
    assert reading.repairs == ("“Ann” was also spelt “ANN”, 1 time.",)
    assert reading.notes == ("“Bo” and “Bo.” look alike, but are counted apart.",)


def test_cvotes_has_its_own_settings_and_weights_only_if_allowed():
    votes = "t1, t2 || 1 > 2 = 3 ^5 * 2 # two\n/EMPTY_RANKING/ * 3\n9 > 2\n"
    reading = read(
        f"#/Candidates: 1;2;3;4\n#/Number of Seats: 2\n#/Implicit Ranking: false\n{votes}"
    )
    assert ballots(reading) == {"1 > 2 = 3": 2, "": 3, "2": 1}
    assert (reading.seats, reading.unranked, len(reading.repairs)) == (2, "ignored", 2)
    assert ballots(read(f"#/Weight Allowed: true\n{votes}")) == {"1 > 2 = 3": 10, "": 3, "9 > 2": 1}


def test_cvotes_names_in_another_case_are_other_candidates():
    votes = "a > A > B * 2\nb > B"
    listed = read(f"#/Candidates: A ; a ; B\n{votes}")
    assert ballots(listed) == {"a > A > B": 2, "B": 1}
    assert listed.repairs == (
        "1 ballot ranked someone who is not a listed candidate, and is left out.",
    )
    unlisted = read(votes)
    assert (ballots(unlisted), unlisted.repairs) == ({"a > A > B": 2, "b > B": 1}, ())
    assert unlisted.notes == (
        "“a” and “A” look alike, but are counted apart.",
        "“B” and “b” look alike, but are counted apart.",
    )


def test_a_debian_sheet_says_that_debians_own_rules_are_not_applied():
    assert read(TEXTS["debian"]).notes == (
        "Debian's majority ratios and quorum are not applied, so its own outcome may differ.",
    )


def test_more_seats_than_a_file_can_contest_are_set_aside_in_the_open():
    reading = read("#/Number of Seats: 100\nA > B")
    assert reading.seats is None
    assert "100 seats cannot be contested by 2 candidates" in reading.repairs[0]


def test_equal_digits_tie_on_a_debian_sheet():
    assert ballots(read(TEXTS["debian"] + "V: 2a2 ee\nV: --- ff")) == BALLOTS | {
        "Cy = Zoë > Bo": 1,
        "": 1,
    }


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("2 1\n1 3 0\n0\nA\nB", "Line 2: “3” is not the number of a candidate"),
        ("2 1\n1 1 2\n0\nA\nB", "Line 2: A ballot is a count"),
        ("2 1\n0.5 1 0\n0\nA\nB", "Line 2: Expected a whole number of ballots"),
        ("2 1\n1 1 0\n", "Line 2: .* may have been cut short"),
        ("3 1\n1 1 0\n0\nA\nB", "Line 3: .* 3 names should follow"),
        ("2 1\n1 1 0 0\n1 2 0\n0\nA\nB", "Line 2: A ballot is a count"),
        ('2 1\n1 1 0\n"A"\n"B"', "Line 3: A ballot is a count"),
        ("2 1\n[nick a a]\n0\nA\nB", "Line 2: “nick” needs 2 different nicknames"),
        ("2 1\n[nick a b]\n1 B 0\n0\nA\nB", "Line 3: “B” is not the number or nickname"),
        ("2 1\n[nick a b\n1 a 0\n0\nA\nB", "Line 2: An option is opened .* never closed"),
        ("2 1\n[elected 1]\n0\nA\nB", "Line 2: .* is not a known option"),
        ("2 1\n/* one\n1 1 0\n0\nA\nB", "Line 2: A comment is opened .* never closed"),
        (SCOTTISH.replace("1,3,", "1,4,"), "Line 4: “4” is not the number of a candidate"),
        (SCOTTISH.replace("1,3,", "1,x,"), "Line 4: “x” is not a number"),
        (SCOTTISH.replace("1,3,", ",3,"), "Line 4: The row's number of ballots is missing"),
        (SCOTTISH.replace("3,2,", "4,2,"), "Line 8: Expected a row “Candidate 4”"),
        (SCOTTISH.replace("Ward 1, North", "Candidate 4"), "Line 8: There are more candidates"),
        ("#/Candidates: A  B ; A B", "Line 1: “A B” is listed as a candidate twice"),
        ("1: A > B\n2: A, B", "Line 2: Commas give no order"),
        ("1: A > B\nA < B", "Line 2: Write the best first"),
        ("1: A > B\nJo: A > B", "Line 2: Expected a number of ballots before the colon"),
        ("1: A > B\n1: [A > B", "Line 2: .* never closes"),
        ("=A:[Ann]\n=A:[Al]", "Line 2: “A” is declared twice"),
        ("Our vote\nA > B", "Line 1: “Our vote” may be a title or a ballot"),
        ("#/Candidates: A ; B\nA > B > A * 3", "Line 2: “A” is ranked twice"),
        ("#/Candidates: A ; B\nA > > B", "Line 2: A rank is empty"),
        ("#/Candidates: A ; B\nA * 2 ^3", "Line 2: Expected a number of ballots after"),
        ("#/Implicit Ranking: maybe\nA", "Line 1: Expected true or false"),
        ("A > B\n#/Weight Allowed: true", "Line 2: Parameters must come before"),
        ("Option 1->: A\nOption 2->: B\nV: 123 x", "Line 3: “123” should hold a rank"),
        ("Option 1->: A\nOption 2->: B\nV: 12 x\n21 y", "Line 4: A vote must start with"),
        ("Dear all,\nthe vote is on Monday.", "Line 1: No ballots were found"),
    ],
)
def test_a_broken_file_is_refused_with_the_line_and_the_cause(text, message):
    with pytest.raises(InputError, match=message):
        read(text)
