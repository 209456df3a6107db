"""Where a table may be misread it is asked about, and the user's mapping has the last word."""

import pytest

import rules
from rules import Ambiguous, InputError, ReadOptions
from rules.formats.combining import Combined, Part
from tests.rules.files import ballots, read, rows_of, workbook

QUESTIONS = {
    "names in an unused column": (
        "1st choice,2nd choice,Backup\nA,B,C\nC,A,B",
        "columns",
        {"3=rank:3": {"A > B > C": 1, "C > A > B": 1}, "3=unused": {"A > B": 1, "C > A": 1}},
    ),
    "a rank that may fill a gap or come last": (
        "1st choice,3rd choice,Runner-up\nA,C,B\nC,B,A",
        "columns",
        {
            "3=rank:2": {"A > B > C": 1, "C > A > B": 1},
            "3=rank:4": {"A > C > B": 1, "C > B > A": 1},
            "3=unused": {"A > C": 1, "C > B": 1},
        },
    ),
    "counts in an unused column": (
        "r1,r2,Anzahl\nA,B,1\nB,A,7",
        "columns",
        {"3=count": {"A > B": 1, "B > A": 7}, "3=unused": {"A > B": 1, "B > A": 1}},
    ),
    "counts with a sign or a word": (
        "r1,r2,\nA,B,x3\nB,A,5 votes",
        "columns",
        {"3=count": {"A > B": 3, "B > A": 5}, "3=unused": {"A > B": 1, "B > A": 1}},
    ),
    "counts that happen to run in order": (
        "Rank 1,Rank 2,Anzahl\nA,B,1\nB,A,2",
        "columns",
        {"3=count": {"A > B": 1, "B > A": 2}, "3=unused": {"A > B": 1, "B > A": 1}},
    ),
    "counts in the thousands": (
        'Anzahl,r1,r2\n"1,200",A,B\n"5,400",B,A',
        "columns",
        {"1=count": {"A > B": 1200, "B > A": 5400}, "1=unused": {"A > B": 1, "B > A": 1}},
    ),
    "a textbook's table": (
        ",5,5,2\n1st,A,B,C\n2nd,B,C,A",
        "columns",
        {
            "2-4=judge:heading": {"A > B": 5, "B > C": 5, "C > A": 2},
            "2-4=judge": {"A > B": 1, "B > C": 1, "C > A": 1},
            "2-4=rank": {"A > B > C": 1, "B > C > A": 1},
        },
    ),
    "two contests, one above the other": (
        "Post,r1,r2\nChair,A,B\nClerk,X,Y\nChair,B,A\nClerk,X,Y",
        "columns",
        {
            "1=only:Chair": {"A > B": 1, "B > A": 1},
            "1=only:Clerk": {"X > Y": 2},
            "1=unused": {"A > B": 1, "B > A": 1, "X > Y": 2},
        },
    ),
    "two contests with a row for each candidate": (
        "voter,race,candidate,rank\n1,P,A,1\n1,P,B,2\n1,Q,X,2\n1,Q,Y,1\n"
        "2,P,A,1\n2,P,B,2\n2,Q,X,2\n2,Q,Y,1",
        "columns",
        {"2=only:P": {"A > B": 2}, "2=only:Q": {"Y > X": 2}, "2=unused": {"A = Y > B = X": 2}},
    ),
    "spoilt papers": (
        "Rank 1,Rank 2,Spoilt\nA,B,\nB,A,x\nA,B",
        "columns",
        {"3=only": {"A > B": 2}, "3=only:x": {"B > A": 1}, "3=unused": {"A > B": 2, "B > A": 1}},
    ),
    "a verdict that names the loser": (
        "Player 1,Player 2,Loser\nAl,Bo,Al\nBo,Al,Al",
        "first",
        {"best": {"Al > Bo": 2}, "worst": {"Bo > Al": 2}},
    ),
    "lists from the worst to the best": (
        "Order them from worst to best\nA;B;C;\nB;A;C;",
        "first",
        {"best": {"A > B > C": 1, "B > A > C": 1}, "worst": {"C > B > A": 1, "C > A > B": 1}},
    ),
    "lists with a less-than sign": (
        "ID,Ranking\n1,A < B < C\n2,B < A = C",
        "first",
        {"best": {"A > B > C": 1, "B > A = C": 1}, "worst": {"C > B > A": 1, "A = C > B": 1}},
    ),
    "ranks that start with the worst": (
        "Q (1 = worst) [1st],Q (1 = worst) [2nd],Q (1 = worst) [3rd]\nA,B,C\nA,C,B",
        "first",
        {"best": {"A > B > C": 1, "A > C > B": 1}, "worst": {"C > B > A": 1, "B > C > A": 1}},
    ),
    "numbers from the worst to the best": (
        "From least to most useful [A],From least to most useful [B]\n1,2",
        "best",
        {"lowest": {"A > B": 1}, "highest": {"B > A": 1}},
    ),
    "a verdict in an unused column": (
        "1st choice,2nd choice,Winner\nA,B,2\nB,A,1",
        "columns",
        {"1-2=side": {"B > A": 2}, "3=unused": {"A > B": 1, "B > A": 1}},
    ),
    "no first rank": (
        "Gold,Rank 2,Rank 3\nA,B,C\nA,C,B",
        "columns",
        {"1=rank:1": {"A > B > C": 1, "A > C > B": 1}, "2=rank:2": {"B > C": 1, "C > B": 1}},
    ),
    "numbered columns of another question": (
        "Q1,Q2,Q3\nA,B,Fine\nB,A,Too long",
        "columns",
        {
            "3=unused": {"A > B": 1, "B > A": 1},
            "3=rank": {"A > B > Fine": 1, "B > A > Too long": 1},
        },
    ),
    "names beside numbers that look like ranks": (
        "this,that,Sieger,Mood\nAl,Bo,1,2\nBo,Cy,2,1\nCy,Al,1,2",
        "columns",
        {
            "1-2=rank": {"Al > Bo": 1, "Bo > Cy": 1, "Cy > Al": 1},
            "1-2=unused": {"Sieger > Mood": 2, "Mood > Sieger": 1},
        },
    ),
    "numbers that are no candidate's": (
        "A,B,Table\n" + "1,2,2\n2,1,1\n1,2,1\n2,1,2\n",
        "columns",
        {
            "3=unused": {"A > B": 2, "B > A": 2},
            "3=candidate": {
                "A > B = Table": 1,
                "B = Table > A": 1,
                "A = Table > B": 1,
                "B > A = Table": 1,
            },
            "3=count": {"A > B": 3, "B > A": 3},
        },
    ),
    "two questions under plain headings": (
        "A,B,X,Y\n1,2,2,1\n2,1,2,1\n1,2,1,2",
        "question",
        {"1": {"A > B": 2, "B > A": 1}, "2": {"Y > X": 2, "X > Y": 1}},
    ),
    "a row of totals": (
        "A,B\n1,2\n2,1\n1,\n,1\n4,4",
        "rows",
        {
            "6=unused": {"A > B": 1, "B > A": 1, "A": 1, "B": 1},
            "6=used": {"A > B": 1, "B > A": 1, "A": 1, "B": 1, "A = B": 1},
        },
    ),
    "a header that is too long": (
        "Lee, Ann,Bo\n2,1\n1,2",
        "long_header",
        {
            "joined": {"Bo > Lee, Ann": 1, "Lee, Ann > Bo": 1},
            "empty": {"Ann > Lee": 1, "Lee > Ann": 1},
        },
    ),
    "a row that is too long": (
        "r1,r2\nA,B\nB,A,late",
        "columns",
        {"3=unused": {"A > B": 1, "B > A": 1}},
    ),
    "scores up to the number of candidates": (
        "A,B,C\n3,2,3\n3,3,2\n3,2,2",
        "best",
        {
            "lowest": {"B > A = C": 1, "C > A = B": 1, "B = C > A": 1},
            "highest": {"A = C > B": 1, "A = B > C": 1, "A > B = C": 1},
        },
    ),
    "a question that asks for scores": (
        "Rate them [A],Rate them [B]\n1,2",
        "best",
        {"lowest": {"A > B": 1}, "highest": {"B > A": 1}},
    ),
    "judges in the columns": (
        "Entry,Al,Di\nA,1,2\nB,2,1",
        "format",
        {"by-judge": {"A > B": 1, "B > A": 1}, "by-candidate": {"Al > Di": 1, "Di > Al": 1}},
    ),
    "a mark that may be a name": (
        "Rank 1,Rank 2\nBlank,Wu\nWu,Blank",
        "marks",
        {
            "Blank=name": {"Blank > Wu": 1, "Wu > Blank": 1},
            "Blank=empty": {"Wu": 2},
            "Blank=overvote": {"Wu": 2},
        },
    ),
    "a name that may be a mark": (
        "r1,r2,r3\nA,NV,NV\nB,A,NV\nB,NV,NV",
        "marks",
        {
            "NV=name": {"A > NV": 1, "B > A > NV": 1, "B > NV": 1},
            "NV=empty": {"A": 1, "B > A": 1, "B": 1},
            "NV=overvote": {"A": 1, "B > A": 1, "B": 1},
        },
    ),
    "a bar in a name": (
        "Rank 1,Rank 2\nAC|DC,Blur",
        "joined",
        {"tie": {"AC = DC > Blur": 1}, "name": {"AC|DC > Blur": 1}},
    ),
    "ticked boxes": (
        "ID,Days\n1,Mon;Tue;\n2,Tue;\n3,Mon;Wed;",
        "columns",
        {"2=ranking": {"Mon > Tue": 1, "Tue": 1, "Mon > Wed": 1}},
    ),
    "two encodings": (
        "Rank 1,Rank 2\nJosé,Ann\n".encode() + "Ann,José".encode("cp1252"),
        "garbled",
        {
            "merge": {"José > Ann": 1, "Ann > José": 1},
            "apart": {"JosÃ© > Ann": 1, "Ann > José": 1},
        },
    ),
    "a title or a ballot": (
        "Order\nA > B",
        "header_rows",
        {"1": {"A > B": 1}, "0": {"Order": 1, "A > B": 1}},
    ),
}


@pytest.mark.parametrize("kind", QUESTIONS)
def test_each_answer_to_a_question_gives_its_own_reading(kind):
    text, option, meanings = QUESTIONS[kind]
    with pytest.raises(Ambiguous) as doubt:
        read(text)
    assert (doubt.value.option, list(doubt.value.choices)) == (option, list(meanings))
    for answer, expected in meanings.items():
        assert ballots(read(text, **ReadOptions().answered(option, answer).given())) == expected


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("A,B\nB,A\nRank 1,Rank 2\nA,B\nB,A", "Line 3: This row looks like a header"),
        ("Note\n2,1\nA,B\n1,2\n2,1", "above the header|no header"),
        ("A,B,,1,K10\nB,C,,2,K11\nC,A,B,.5,K12", "There is no header"),
        ("Q1,Q2,Q3\nA,B,A\nB,A,C\nC,C,B", "the table may be turned"),
        ("Q [A],Q [B],Q (C)\n1,3,2\n2,3,1", "“Q \\(C\\)”\\) is not used, but its numbers"),
        ("model_1,model_2,human\nA,B,0\nB,C,1\nC,A,0", "won may be in column 3"),
        ("3 points,2 points,1 point\nA,B,C\nB,A,C", "The header does not say"),
        ("Dancer,J1,J2,J3\nA,1,1,2\nB,2,3,1\nC,3,2,3", "one judge's ranks or scores"),
        ("Name,Jo,Al\nA,90,80\nB,85,88\nC,70,60", "one judge's ranks or scores"),
        ("Taster,Wine,Rank\nJo,A,1\nJo,B,2\nAl,A,2\nAl,B,1", "one judge on one entry"),
        ("Rank 1,Rank 2,Papers\nA,B,2\nB,A,40\nA,,0", "may say how many ballots"),
        ("r1,r2,Proportion\nA,B,0.6\nB,A,0.4", "may say how many ballots"),
        ("1st choice,2nd choice,Runner-up\nA,B,C\nC,A,B", "may hold candidates' names"),
        ("1st choice,3rd choice,Next choice\nA,C,B\nC,B,A", "may hold candidates' names"),
        ("first,second,Sieger\nAl,Bo,A\nAl,Cy,B\nDi,Bo,B", "may say which of"),
        ("A,B,Mood\n1st,2nd,3\n2nd,1st,3\n1st,3rd,2", "do not fit among the ranks"),
        ("3,2,1\nA,B,C\nB,C,A\nC,A,B", "the table may be turned"),
        ("Rank 1,Rank 2,Group size\nA,B,2\nB,A,3", "may say how many ballots"),
        ("When,A,B,Allergies\nMon,1,2,\nTue,2,1,", "“Allergies”\\) is empty"),
        ("First choice,Reserve 1,Reserve 2\nA,B,C\nA,C,B", "may hold candidates' names"),
        ("Days,A,B\nMon;Tue;,Top,Next\nTue;Mon;,Next,Top", "may be the ranking"),
        ("Candidate,1st choice,2nd choice\nA,52,31\nB,31,52", "may be totals"),
        ('Paper,Preferences\n1,"2,3,1"\n2,"3,1,2"', "may be each candidate's rank"),
        ("Home,Away,Result\nX,Y,A\nY,Z,B", "does not say for sure"),
        ("Rank 1,Rank 2\nNo preference,A\nNo preference,B", "may be a candidate, or a mark"),
        ('Rank 1,Rank 2\n"Paris, Texas",Paris\nTexas,Paris', "may be one name or several"),
        ("Rank 1,Rank 2\nAnn Lee,Bo Wu\nAnn Lee Cy Ng,Bo Wu", "may be one name or several"),
        ("r1,r2,r3\nTea | Cake,Tea,Cake\nCake,Tea | Cake,Tea", "may be one name or several"),
        ("r1,r2,r3\nAl,Bo,Cy\nNix,Nix,Nix\nCy,Nix,Nix\nBo,Al,Nix", "“Nix” may be a candidate"),
        ("A,B,C,D,E\n1,3,3,3,1\n2,4,1,1,5\n1,1,4,2,1\n1,1,1,4,4\n1,1,1,5,1", "like scores"),
        ("Al,Bo,Cy,1\nBo,Al,,3\nCy,Al,Bo,.5", "There is no header"),
        ("1st choice,2nd choice,Last choice\nA,B,D\nC,A,B", "may hold candidates' names"),
        ("p1,p2,result\nA,B,1\nB,C,0", "“1”, which does not say for sure"),
        ("judge,round,entry,score\nJ,x,A,5\nJ,x,B,3\nJ,y,A,2\nJ,y,B,4", "more than one number"),
        ("Rank 1,Rank 2\nŤapka,Bo".encode("cp1250"), "not Unicode or Windows-1252"),
    ],
)
def test_what_would_lose_or_turn_ballots_is_asked_about(text, words):
    with pytest.raises(Ambiguous, match=words):
        read(text)


@pytest.mark.parametrize(
    ("text", "options", "expected"),
    [
        (
            "Bronze,Gold,Who\nB,A,Jo\nA,C,Al",
            {"columns": {"gold": "rank", 1: "rank"}},
            {"A > B": 1, "C > A": 1},
        ),
        ("z,y,x\nC,B,A", {"columns": {"3-1": "rank"}}, {"A > B > C": 1}),
        ("x,y,z\nA,B,C", {"columns": {"1": "rank:1", "2,3": "rank:2"}}, {"A > B = C": 1}),
        (
            "2,1\n1,2\n2,1",
            {"header_rows": 0, "columns": {1: "candidate:A", 2: "candidate:B"}},
            {"B > A": 2, "A > B": 1},
        ),
        ("u,v\nx,\n,x", {"columns": {1: "tick:1:A", 2: "tick:1:B"}}, {"A": 1, "B": 1}),
        ("id,it\n1,A/B\n2,B/A", {"columns": {"it": "ranking:/"}}, {"A > B": 1, "B > A": 1}),
        ("id,it\n1,3: B > A\n2,A > B", {}, {"B > A": 3, "A > B": 1}),
        (
            "u,v,w\nA,B,R",
            {"columns": {"1-2": "side", 3: "verdict"}, "marks": {"R": "second"}},
            {"B > A": 1},
        ),
        ("Place,Al,Di\n1,A,B\n2,B,C", {"columns": {"2-3": "judge"}}, {"A > B": 1, "B > C": 1}),
        (
            "Q [A],Q [B]\nPoor,Good\nGood,?",
            {"marks": {"good": 1, "Poor": 2, "?": "empty"}},
            {"B > A": 1, "A": 1},
        ),
        (
            "Entry,Al,Di\nA,1,2\nB,2,1",
            {"columns": {1: "entry", 2: "judge:3", 3: "judge"}},
            {"A > B": 3, "B > A": 1},
        ),
        ("A,B\n-2,1\n0,-1", {"best": "highest"}, {"B > A": 1, "A > B": 1}),
        ("r1,r2\nTest,Test\nA,B\nB,A", {"rows": {2: "unused"}}, {"A > B": 1, "B > A": 1}),
        ("Count,r1,r2\n5,A,B\n2,B,A", {"columns": {"Count": "unused"}}, {"A > B": 1, "B > A": 1}),
        (
            workbook(rows_of("A,B\n2,1"), rows_of("u,v\nC,D")),
            {"sheet": 2, "columns": {"1-2": "rank"}},
            {"C > D": 1},
        ),
    ],
    ids=range(15),
)
def test_any_table_is_counted_by_the_mapping_that_is_given(text, options, expected):
    assert ballots(read(text, **options)) == expected


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (
            {"columns": {"Gold": "rank"}},
            "no column “Gold”. The table has columns 1 \\(“r1”\\) and 2",
        ),
        ({"columns": {"1-999999999": "rank"}}, "There is no column"),
        ({"columns": {3: "count"}}, "There is no column 3"),
        ({"columns": {1: "first"}}, "“first” is not a role. Choose from unused, rank,"),
        ({"columns": {1: "count:2"}}, "has more after “count”"),
        ({"columns": {1: "verdict"}}, "These roles do not make up a ballot: rank, verdict."),
        ({"columns": {"1-2": "tick"}}, "Give a rank to the ticks in column 1"),
        ({"columns": {1: "rank:0"}}, "Ranks start at 1"),
        ({"columns": ["rank"]}, "Give columns as a dictionary"),
        ({"marks": {"A": "first"}}, "Among names, “first” is no meaning"),
        ({"header_rows": -1}, "a whole number, 0 or more"),
        ({"rows": {"last": "unused"}}, "Expected rows as in"),
        ({"overvote": "exhaust"}, "Give overvote as one of skip, end."),
        ({"encoding": "klingon"}, "“klingon” is not the name of an encoding"),
    ],
)
def test_a_mistake_in_the_mapping_is_named(options, message):
    with pytest.raises(InputError, match=message):
        read("r1,r2\nA,B\nB,A", **options)


@pytest.mark.parametrize(
    "question",
    ["From best to worst", "Rank at least two", "Rank them (2 = worst)", "Lost property"],
)
def test_a_heading_that_only_mentions_the_worst_needs_no_question(question):
    assert ballots(read(f"{question} [1st],{question} [2nd]\nA,B\nA,B")) == {"A > B": 2}


def test_numbers_above_judges_may_be_their_voters():
    text = "Entry,14,10,8\nA,1,3,2\nB,2,1,3\nC,3,2,1"
    with pytest.raises(Ambiguous, match="may be numbers of voters"):
        read(text, format="by-judge")
    reading = read(text, columns={"2-4": "judge:heading"})
    assert ballots(reading) == {"A > B > C": 14, "B > C > A": 10, "C > A > B": 8}


def test_times_of_starting_and_ending_are_no_names():
    text = "Start,End,A,B\n9:00,9:03,1,2\n9:03,9:06,2,1\n9:06,9:09,1,2"
    assert ballots(read(text)) == {"A > B": 2, "B > A": 1}


def test_the_genre_of_an_entry_is_no_contest_of_its_own():
    rows = [
        f"{judge},{entry},{genre},{score}"
        for judge in ("Jo", "Al")
        for entry, genre, score in zip("ABXY", "ppqq", (9, 7, 8, 6), strict=True)
    ]
    assert ballots(read("\n".join(["Judge,Entry,Genre,Score", *rows]))) == {"A > X > B > Y": 2}


def test_the_report_says_whether_the_worst_was_taken_to_be_first():
    turned = read("Rank 1,Rank 2\nA,B", first="worst")
    assert "is taken as the worst" in turned.repairs[0]
    for text in ("A,B\n1,2", "A > B"):
        reading = read(text, first="worst")
        assert ballots(reading) == {"A > B": 1}
        assert "The option “first” is not used." in reading.notes


def test_a_question_names_the_option_as_each_interface_writes_it():
    with pytest.raises(Ambiguous) as doubt:
        read("Rank 1,Rank 2\nNo vote,Wu\nWu,No vote")
    assert "Give --marks 'No vote=name' (it is a candidate's name) or" in doubt.value.advice(True)
    assert 'Give marks={"No vote": "name"} (it is' in doubt.value.advice()


def test_an_assumed_encoding_is_stated_with_its_names_and_can_be_changed():
    data = "Rank 1,Rank 2\nDvořák,Bo".encode("cp1250")
    assumed = rules.read_bytes(data)
    assert assumed.notes == (
        "The file is not Unicode, and is read in the encoding cp1252. If that is wrong, so are "
        "these names: Dvoøák.",
    )
    assert ballots(read(data, encoding="windows-1250")) == {"Dvořák > Bo": 1}
    assert read("Rank 1,Rank 2\nDvořák,Bo").notes == ()
    parts = [Part("old", assumed), Part("new", read("Bo > Dvořák"))]
    with pytest.raises(InputError, match="differ only by a wrong encoding"):
        Combined(parts, {}).check()
    assert Combined(parts, {"Dvoøák": "Dvořák"}).reading.profile.candidates == ("Dvořák", "Bo")


def test_one_line_in_another_encoding_is_noticed_though_it_garbles_all_the_others():
    data = "Rank 1,Rank 2\nDvořák,Zoë\nZoë,Bo\n".encode() + "Dvořák,Bo".encode("cp1250")
    with pytest.raises(Ambiguous, match="only by a wrong encoding"):
        read(data)
    assert read(data, garbled="merge").profile.candidates == ("Dvořák", "Zoë", "Bo")


def test_candidates_with_ids_of_their_own_are_never_taken_for_one():
    reading = read("# ALTERNATIVE NAME 1: José\n# ALTERNATIVE NAME 2: JosÃ©\n1: 2,1")
    assert ballots(reading) == {"JosÃ© > José": 1}
