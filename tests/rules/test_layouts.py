"""The tables of known programs, judging sheets and logs, which are read with no question."""

import pytest

from tests.rules.files import ballots, read

RANKED = {"Bo > Ann > Cy": 1, "Ann > Cy": 1, "Cy > Bo > Ann": 1}
GRID = ["2,1,3", "1,,2", "3,2,1"]
TICKED = ["0,1,0,1,0,0,0,0,1", "1,0,0,0,0,1,0,0,0", "0,0,1,0,1,0,1,0,0"]
NAMED = ["Bo,Ann,Cy", "Ann,Cy,", "Cy,Bo,Ann"]
BOXES = [(name, rank) for rank in "123" for name in ("Ann", "Bo", "Cy")]


def table(header, rows, before="", after=""):
    return "\n".join(
        [header, *(f"{before}{row}{after}".format(n=n) for n, row in enumerate(rows, 1))]
    )


EXPORTS = {
    "Qualtrics": table(
        "Progress,ResponseId,Q1_1,Q1_2,Q1_3\n"
        "Progress,Response ID,Chair - 2031 - Ann,Chair - 2031 - Bo,Chair - 2031 - Cy\n"
        + ",".join(['"{""ImportId"":""QID1""}"'] * 5),
        GRID,
        "100,R_{n},",
    ),
    "Qualtrics workbook": table("Q2_1,Q2_2,Q2_3\nChair - Ann,Chair - Bo,Chair - Cy", GRID),
    "SurveyMonkey": table(
        "Respondent ID,Chair,,,Why?\n,Ann,Bo,Cy,Open-Ended Response", GRID, "11840000{n},", ",So"
    ),
    "BetterVoting": table(
        "ballot_id,Chair!!Ann,Chair!!Bo,Chair!!Cy,overvote_rank,has_duplicate_rank",
        GRID,
        "b{n},",
        ",,FALSE",
    ),
    "Australia": table("Batch No,Paper No,Ann,Bo,Cy\n-------,-------,-,-,-", GRID, "1,{n},"),
    "Dominion": table(
        "Town,5.10\n,"
        + ",".join(['"Chair (Number of positions=1, Number of ranks=3)"'] * 9)
        + "".join(["\n", *(f",{name}({rank})" for name, rank in BOXES), "\nCvrNumber"])
        + ",NP,IND,GRN" * 3,
        TICKED,
        "{n},",
    ),
    "Clear Ballot": table(
        "BoxPosition"
        + "".join(f",Choice_1_1:Chair:{r}:Number of Winners 1:{n}:NON" for n, r in BOXES),
        TICKED,
        "{n},",
    ),
    "ES&S": table("Chair Choice 1 (45),Chair Choice 2 (7),Chair Choice 3 (112)", NAMED),
    "asides": table("1st choice,2nd choice (optional),Third choice - if any", NAMED),
    "top choice": table("Favourite,Second choice,Third choice", NAMED),
    "bare numbers": table("ID,1,2,3", NAMED, "{n},"),
    "last choice": table("First choice,Second choice,Last choice", NAMED),
    "next choice": table("First choice,Next choice,Third choice", NAMED),
    "from 0": table("choice_0,choice_1,choice_2", NAMED),
    "marks": table("Rank 1,Rank 2,Rank 3", ["Bo,Ann,Cy", "Ann,under,Cy", "Cy,Bo,Ann"]),
    "Typeform": table("#,Order", ['"Bo,Ann,Cy"', '"Ann,Cy"', '"Cy,Bo,Ann"'], "q{n},"),
    "Kobo": table("_id,Order", ["Bo Ann Cy", "Ann Cy", "Cy Bo Ann"], "{n},"),
    "lists": table("id,Order", [f'"{row.rstrip(",").split(",")}"' for row in NAMED], "{n},"),
    "beside tick boxes": table("Days,Ann,Bo,Cy", ["Mon;Tue;,2,1,3", "Tue;,1,,2", "Mon;,3,2,1"]),
    "a contest's own number": table("Seat 2 Choice 1,Seat 2 Choice 2,Seat 2 Choice 3", NAMED),
    "other marks": table("r1,r2,r3", ["Bo,Ann,Cy", "Ann,Cy,(none)", "Cy,Bo,Ann"]),
    "an overvote's rank": table("Ann,Bo,Cy,overvote_rank", ["2,1,3,", "1,,3,2", "3,2,1,"]),
    "text kept for Excel": table(
        "No,Ann,Bo,Cy", ['="1",="2",="1",="3"', '="2",1,,2', '="3",3,2,1']
    ),
    "beside sentences": table(
        "Rank 1,Rank 2,Rank 3,Why is that your first choice",
        map(
            ",".join, zip(NAMED, ["it is the best", "the best it is", "is it the one"], strict=True)
        ),
    ),
    "arrows": table("id,Order", ["Bo → Ann → Cy", "Ann → Cy", "Cy → Bo → Ann"], "{n},"),
    "footer": table("Rank 1,Rank 2,Rank 3", [*NAMED, "", "Exported on 4 May"]),
    "a row for each rank": "voter,candidate,rank\n7,Bo,1\n7,Ann,2\n8,Ann,1\n7,Cy,3\n8,Cy,2\n"
    "9,Cy,1\n9,Bo,2\n9,Ann,3",
}


@pytest.mark.parametrize("source", EXPORTS)
def test_a_known_export_is_read_with_no_question(source):
    reading = read(EXPORTS[source])
    assert (ballots(reading), reading.unranked) == (RANKED, None)
    assert ballots(read(EXPORTS[source], **reading.mapping)) == RANKED


@pytest.mark.parametrize(
    ("header", "verdicts"),
    [
        ("model_1,model_2,winner", ["model_2", "model_1", "tie"]),
        ("model_a,model_b,verdict", ["B", "A wins", "both_bad"]),
        ("first,second,winner", ["second", "first", "draw"]),
        ("this,that,pick", ["that", "this", "equal"]),
        ("white,black,result", ["0-1", "1-0", "1/2-1/2"]),
        ("Home,Away,Result", ["A", "H", "D"]),
        ("Team 1,Team 2,Result", ["0-2", "3-1", "1-1"]),
        ("team,opponent,winner", ["Bo", "Bo", "draw"]),
        ("model_a,model_b,winner_model_a,winner_model_b,winner_tie", ["0,1,0", "1,0,0", "0,0,1"]),
        ("home,away,home_score,away_score", ["0,2", "3,1", "1,1"]),
    ],
)
def test_a_log_says_in_many_ways_who_won(header, verdicts):
    rows = map(",".join, zip(["Ann,Bo", "Bo,Cy", "Ann,Cy"], verdicts, strict=True))
    reading = read(table(header, rows))
    assert ballots(reading) == {"Bo > Ann |": 1, "Bo > Cy |": 1, "Ann = Cy |": 1}


def test_names_of_several_words_stay_whole_in_one_cell_and_at_one_rank():
    spaced = "ID,Order\n1,Ann Lee Bo Wu Cy Ng\n2,Bo Wu Ann Lee Cy Ng\n3,Cy Ng Bo Wu Ann Lee"
    assert read(spaced).profile.candidates == ("Ann Lee", "Bo Wu", "Cy Ng")
    overvoted = "Rank 1,Rank 2\nAnn Lee,Bo Wu\nAnn Lee Bo Wu,Cy Ng"
    assert ballots(read(overvoted)) == {"Ann Lee > Bo Wu": 1, "Ann Lee = Bo Wu > Cy Ng": 1}


def test_a_candidate_may_be_called_as_other_data_is():
    assert ballots(read("Rank 1,Rank 2\nTotal,Oak\nOak,Elm")) == {"Total > Oak": 1, "Oak > Elm": 1}
    assert ballots(read("Ward,Oak,Elm\n1,2,3\n3,1,2")) == {
        "Ward > Oak > Elm": 1,
        "Oak > Elm > Ward": 1,
    }
    assert ballots(read("Ward,Oak,Elm\n1,2,1\n2,1,2")) == {"Elm > Oak": 1, "Oak > Elm": 1}


def by_rater(reading):
    names = reading.profile.candidates
    return [
        {" ".join(names[c] for place in ranking for c in place): n for ranking, n in own.items()}
        for own in reading.raters
    ]


@pytest.mark.parametrize(
    ("text", "options"),
    [
        (
            "Entry,Jo Lee,Kim Wu,Total\nA,7,,7\nB,9,4,13\nC,2,8,10",
            {"format": "by-judge", "best": "highest"},
        ),
        ("Entry,Jo Lee,Kim Wu\nA,2,\nB,1,2\nC,3,1", {"format": "by-judge"}),
        (
            "Judge,Entry,Rank\nJo Lee,A,2\n,B,1\n,C,3\nKim Wu,B,2\n,C,1",
            {"columns": {1: "voter", 2: "entry", 3: "number"}},
        ),
        ("Judge,Entry,Score\nJo Lee,A,7\nJO LEE.,B,9\nKim Wu,B,4\nJo Lee,C,2\nKim Wu,C,8", {}),
        (
            "Judge,Entry,Taste,Look\nJo Lee,A,3,4\nJo Lee,B,5,4\nKim Wu,B,3,1\n"
            "Jo Lee,C,1,1\nKim Wu,C,2,6",
            {"columns": {"3-4": "number"}, "best": "highest"},
        ),
    ],
)
def test_a_judging_sheet_keeps_each_judges_ballot_and_no_name(text, options):
    reading = read(text, **options)
    assert (ballots(reading), reading.unranked) == ({"B > A > C": 1, "C > B": 1}, "ignored")
    assert by_rater(reading) == [{"B A C": 1}, {"C B": 1}]
    assert "Jo Lee" not in str(vars(reading))


def test_a_log_keeps_which_comparisons_are_one_raters():
    reading = read("rater,winner,loser\nJo Lee,A,B\nKim Wu,A,B\nJo Lee,A,B\nJo Lee,C,A")
    assert by_rater(reading) == [{"A B": 2, "C A": 1}, {"A B": 1}]
    merged = reading.renamed({"A": "A", "B": "B", "C": "B"}, ["A", "B"])
    assert by_rater(merged) == [{"A B": 2, "B A": 1}, {"A B": 1}]


US_BALLOTS = {
    "by-rank": "Rank 1,Rank 2,Rank 3,Rank 4\nA,B|C,D,\nB,,,C\n,C,,D",
    "by-candidate": "A,B,C,D\n1,2,2,3\n,1,4,\n,,2,4",
    "blt": "4 1\n1 1 2=3 4 0\n1 2 - - 3 0\n1 - 3 - 4 0\n0\nA\nB\nC\nD\nTitle",
}


@pytest.mark.parametrize("format", US_BALLOTS)
@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({}, ["A > B = C > D", "B > C", "C > D"]),
        ({"overvote": "skip"}, ["A > D", "B > C", "C > D"]),
        ({"overvote": "end", "skipped": "end"}, ["A", "B", "C > D"]),
    ],
)
def test_us_rules_end_a_ballot_at_an_overvote_or_two_skipped_ranks(format, options, expected):
    assert list(ballots(read(US_BALLOTS[format], best="lowest", **options))) == expected


def test_a_marked_overvote_ends_a_ballot_too_and_is_reported():
    reading = read("Rank 1,Rank 2,Rank 3\nA,overvote,B\novervote,A,B", overvote="end")
    assert ballots(reading) == {"A": 1, "": 1}
    assert reading.repairs == ("2 ballots ended at an overvote: the later ranks do not count.",)
