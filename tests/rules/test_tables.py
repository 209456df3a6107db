import csv
import io

import pytest

from rules import InputError
from rules.formats.options import Ambiguous
from tests.rules.files import BALLOTS, PAIRS, TABLES, ballots, read, rows_of, workbook

COMPARED = {"Zoë > Bo |": 2, "Cy > Zoë |": 1, "Bo = Cy |": 1}
WHO = ["Who?", "Jo Lee", "Kim Wu", "Al Ng", "Di Po"]
SAVED = {
    "plain": lambda rows: rows,
    "title": lambda rows: [["Board election"], [], ["Exported", "1 May"], *rows],
    "groups": lambda rows: [
        ["Details", "Answers"],
        *([who, *r] for who, r in zip(WHO, rows, strict=True)),
    ],
    "empty rows": lambda rows: [each for row in rows for each in (row, [""] * len(row))],
    "spaces": lambda rows: [[f" {cell} " for cell in row] for row in rows],
    "reversed": lambda rows: [row[::-1] for row in rows],
    "names": lambda rows: [[*row, who] for who, row in zip(WHO, rows, strict=True)],
    "index": lambda rows: [[str(n - 1) * bool(n), *row] for n, row in enumerate(rows)],
    "serial": lambda rows: [[str(n or "Voter ID"), *row] for n, row in enumerate(rows)],
    "ages": lambda rows: [[*row, str(50 - n) if n else "How old?"] for n, row in enumerate(rows)],
    "totals": lambda rows: [*rows, ["Total", "4"]],
    "appended": lambda rows: [*rows[:3], rows[0], *rows[3:]],
}


def saved(rows, separator):
    if separator == "xlsx":
        return workbook([["Summary"], ["Responses", "4"]], rows)
    file = io.StringIO()
    csv.writer(file, delimiter=separator).writerows(rows)
    return file.getvalue()


@pytest.mark.parametrize("separator", [",", ";", "\t", "|", "xlsx"])
@pytest.mark.parametrize("how", SAVED)
@pytest.mark.parametrize("format", [*TABLES, "pairwise"])
def test_a_table_as_people_save_it_reads_like_the_clean_one(format, how, separator):
    reading = read(saved(SAVED[how](rows_of(TABLES.get(format, PAIRS))), separator))
    assert (reading.format, ballots(reading)) == (format, BALLOTS if format in TABLES else COMPARED)
    assert "Jo Lee" not in repr(reading)


@pytest.mark.parametrize(
    "header",
    [
        "rank1,Rank2,RANK_3",
        "1ST CHOICE MAYOR,2ND CHOICE MAYOR,3RD CHOICE MAYOR",
        "Q [First Choice],Q [Second Choice],Q [Third Choice]",
        "Top 3 [1],Top 3 [2],Top 3 [3]",
        "Rank One,Rank Two,Rank Three",
        "Mayor Choice 1 of 3 (024306),Mayor Choice 2 of 3 (224306),Mayor Choice 3 of 3 (324306)",
        "Preference #1,Preference #2,Preference #3",
        "1st,2nd,3rd",
        "Vote 1,Vote 2,Vote 3",
        "1. Wahl,2. Wahl,3. Wahl",
    ],
)
def test_ranks_are_headed_in_many_ways(header):
    assert ballots(read(TABLES["by-rank"].replace("Rank 1,Rank 2,Rank 3", header))) == BALLOTS


def test_a_cast_vote_record_has_skips_ties_write_ins_and_blanks():
    reading = read(
        ",rank1,rank2,rank3\r0,undervote,A|B,UWI\r1,Overvote,A,A\r2,undervote,undervote,undervote\r"
    )
    assert ballots(reading) == {"A = B > UWI": 1, "A": 1, "": 1}
    assert reading.repairs == (
        "2 ballots skipped a rank: the later ranks close up.",
        "1 ballot had an overvote, which is passed over like a skipped rank.",
        "1 ballot ranked someone twice: the best rank counts.",
    )


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Q [A],Q [B],Q [C]\n2nd,1st choice,2.0\n1 (best),Third,", {"B > A = C": 1, "A > B": 1}),
        ("Q [any] [A],Q [any] [B]\n2,1", {"B > A": 1}),
        ("A,B,C,D\n1,No opinion,,2\nno opinion,1,2,3", {"A > D | C": 1, "B > C > D |": 1}),
        ("A,B\nNo opinion,No opinion\n2,1", {"": 1, "B > A": 1}),
        ("Yes,No,Wait\n2,1,3\n1,2,3", {"No > Yes > Wait": 1, "Yes > No > Wait": 1}),
        ("Count,Rank 1,Rank 2\n12,A,B\n3,B,", {"A > B": 12, "B": 3}),
        ('"rank1","rank2"\n"1","A",NA\n"2","B","A"', {"A": 1, "B > A": 1}),
        ("Rank 1,Rank 2\n3,\n7,3.0", {"7 > 3": 1, "3": 1}),
        ("Your order\nB;A;C;\nA;B;C;", {"B > A > C": 1, "A > B > C": 1}),
        ("ID,Rank them\n1,B;A;C;\n2,B;A;", {"B > A > C": 1, "B > A": 1}),
        ("ID,Order\n1,idk\n2,B;A;\n3,A;B;", {"": 1, "B > A": 1, "A > B": 1}),
        ("Vote,Comments\nB;A;,so; good;\nA;B;,", {"B > A": 1, "A > B": 1}),
        ("Who,Order\nJo,A > B = C\nAl,B > A", {"A > B = C": 1, "B > A": 1}),
        ("A, B, C\nC, A, B", {"A > B > C": 1, "C > A > B": 1}),
        ("| A | B |\n|---|---|\n| 2 | 1 |", {"B > A": 1}),
        ("Loser,when,WINNER\nA,1 May,B\nC,2 May,b", {"B > A |": 1, "B > C |": 1}),
        ("model_a,model_b,winner\nA,B,model_b\nA,C,A", {"B > A |": 1, "A > C |": 1}),
    ],
)
def test_cells_as_real_tables_have_them(text, expected):
    assert ballots(read(text)) == expected


def test_a_candidate_whom_nobody_ranked_stays_and_an_empty_remark_column_does_not():
    assert read("A,B,C,Comments\n1,2,,\n").profile.candidates == ("A", "B", "C")


def test_the_direction_is_stated_and_can_be_turned():
    text = "A,B,C,D\n1,2,,No opinion\n"
    assert read(text).notes == ("The lowest number is taken as the best: 1 is first.",)
    turned = read(text, best="highest")
    assert ballots(turned) == {"B > A | C": 1}
    assert turned.repairs == ("The highest number is taken as the best.",)


TWO = "Chair [A],Chair [B],Lunch [1st choice],Lunch [2nd choice]\n2,1,Pho,Tacos\n"


@pytest.mark.parametrize(
    ("text", "option", "meanings"),
    [
        (TWO, "question", {"1": "B > A", "2": "Pho > Tacos"}),
        ("rank1,rank2,rank1,rank2\nA,B,C,D", "question", {"1": "A > B", "2": "C > D"}),
        (
            workbook(rows_of("A,B\n2,1"), rows_of("C,D\n1,2")),
            "question",
            {"1": "B > A", "2": "C > D"},
        ),
        ("1,2,3\n2,3,1", "format", {"by-rank": "2 > 3 > 1", "by-candidate": "3 > 1 > 2"}),
        ("A,B,C\n2,0,1", "zero", {"unranked": "C > A", "number": "B > C > A"}),
    ],
    ids=range(5),
)
def test_an_ambiguous_table_names_the_option_that_settles_it(text, option, meanings):
    with pytest.raises(Ambiguous, match=r"Line \d") as doubt:
        read(text)
    assert (doubt.value.option, list(doubt.value.choices)) == (option, list(meanings))
    for value, ranking in meanings.items():
        assert ballots(read(text, **{option: value})) == {ranking: 1}


def test_a_question_can_be_named_by_its_title():
    assert read(TWO, question="lunch").title == "Lunch"
    with pytest.raises(Ambiguous, match="“Tea” does not pick out"):
        read(TWO, question="Tea")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("A,B\n1,2\n2,1\n1,top", "Line 4: “top”, under “B”, is not a rank"),
        ("A,B\n1,2\n2,1\n1,-1", "Line 4: “-1”, under “B”, is not a rank"),
        ("rank1,rank2\nA,B\nLee, Jr.,A", "Line 3: This row has more cells than the header"),
        ("rank1,rank2\nA,B\n#REF!,A", "Line 3: “#REF!” is a spreadsheet's error"),
        ('rank1,rank2\nA,B\n"A,B\nB,A', "Line 3: A quote is opened"),
        ("rank1,rank2,Count\nA,B,1.5", "Line 2: Expected a whole number"),
        ("left,right,winner\nA,B,C", "Line 2: The winner is “C”"),
        ("winner,loser\nA,", "Line 2: A comparison needs two"),
        ("2,1,3\n1,2,3\n3,2,1", "Line 1: No ballots were found. .* no header"),
        ("Name,Email\nJo,jo@example.org\nAl,al@example.org", "Line 1: No ballots were found"),
        ("Jo,A,B\nAl,B,A\nDi,A,B", "Line 1: There is no header"),
    ],
)
def test_a_broken_table_is_refused_with_the_line_and_the_cause(text, message):
    with pytest.raises(InputError, match=message):
        read(text)


@pytest.mark.parametrize(
    "header",
    ["player1,player2,winner", "Team A,Team B,Winner", "option_1,option_2,choice", "home,away,won"],
)
def test_a_log_is_pairwise_whatever_its_two_sides_are_called(header):
    reading = read(f"{header}\nAnn,Bo,Bo\nBo,Cy,Bo\nAnn,Cy,Cy")
    assert (reading.format, reading.unranked) == ("pairwise", "ignored")
    assert ballots(reading) == {"Bo > Ann |": 1, "Bo > Cy |": 1, "Cy > Ann |": 1}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Candidate,Voter 1,Voter 2,Voter 3\nAnn,1,2,1\nBo,2,1,3\nCy,3,3,2", "row"),
        (
            "Option,Al,Di,Jo,Mo\nPizza,1,2,1,1\nSushi,2,1,3,2\nTacos,3,3,2,3",
            "Each column may be one judge",
        ),
        ("Voter,Ann,Bo,Cy\nx,10,7,3\ny,9,8,1\nz,8,10,2", "more like scores"),
        ("5 Ann > Bo\n3 Bo > Ann", "Line 1: “5 Ann” starts with a number"),
        ("1. Ann > Bo\n2. Bo > Ann", "starts with a number"),
    ],
)
def test_a_shape_that_would_elect_the_wrong_candidate_is_refused(text, cause):
    with pytest.raises(InputError, match=cause):
        read(text)


def test_ticked_boxes_none_and_arrows_make_no_candidates():
    form = read('Rank 1,Rank 2\n"Ann, Bo",Cy\nAnn,None\nBo,"Lee, Di"')
    assert ballots(form) == {"Ann = Bo > Cy": 1, "Ann": 1, "Bo > Lee, Di": 1}
    assert ballots(read("Ann -> Bo->Cy\nA- > Bo")) == {"Ann > Bo > Cy": 1, "A- > Bo": 1}


@pytest.mark.parametrize(("best", "ranking"), [("lowest", "B > A"), ("highest", "A > B")])
def test_numbers_that_may_be_scores_are_read_as_the_user_says(best, ranking):
    assert ballots(read("A,B\n20,10", best=best)) == {ranking: 1}
