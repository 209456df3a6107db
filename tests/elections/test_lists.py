import io
import zipfile

import openpyxl
import pytest

from elections.errors import Refused
from elections.roll import entries, lists
from rules import Ambiguous, InputError

pytestmark = pytest.mark.any_database

ASH, BIRCH = ("Ash Tree", "ash@example.org"), ("Bïrch Grove", "birch@example.org")
BARE = [("", "ash@example.org"), ("", "birch@example.org")]


def listed(data, **options):
    data = data if isinstance(data, bytes) else data.encode()
    return lists.VoterList(data, lists.ListOptions(**options)).read()


def sifted(given, on_roll=()):
    found = entries.sift(given, on_roll)
    return [(e.name, e.email) for e in found.sound], [(e.row, why) for e, why in found.problems]


def workbook(*sheets):
    book, file = openpyxl.Workbook(write_only=True), io.BytesIO()
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    book.save(file)
    return file.getvalue()


@pytest.mark.parametrize(
    ("text", "voters"),
    [
        ("Ash Tree <ash@example.org>\r\n\r\n Bïrch Grove <birch@example.org>,\n", [ASH, BIRCH]),
        ("\"Ash Tree\" <ash@example.org>, 'Bïrch Grove' <birch@example.org>", [ASH, BIRCH]),
        ("Ash Tree [mailto:ash@example.org]; Bïrch Grove (birch@example.org)", [ASH, BIRCH]),
        ("Ash Tree, ash@example.org\nbirch@example.org,Bïrch Grove", [ASH, BIRCH]),
        ("Ash Tree - ash@example.org\nBïrch\u00a0Grove\tbirch@example.org", [ASH, BIRCH]),
        ("Name\tEmail\nAsh Tree\tash@example.org\nBïrch Grove\tbirch@example.org", [ASH, BIRCH]),
        ("ash@example.org, birch@example.org.", BARE),
        ("ash@example.org birch@example.org", BARE),
        ("'ash@example.org' <ash@example.org>; <birch@example.org>", BARE),
        (
            'Tree, Ash <ash@example.org>; "G, B" <b@x.org>',
            [("Tree, Ash", ASH[1]), ("G, B", "b@x.org")],
        ),
        ("Ash Tree\nGrove, Birch", [("Ash Tree", ""), ("Grove, Birch", "")]),
        ("Norman Mailer\nash@example.org", [("Norman Mailer", ""), BARE[0]]),
        ("O'Ash <o'ash+agm@example.org>", [("O'Ash", "o'ash+agm@example.org")]),
    ],
)
def test_pasted_lists_are_read_as_people_have_them(text, voters):
    assert sifted(listed(text)) == (voters, [])


def test_bad_and_repeated_entries_are_pointed_out_by_row():
    text = (
        "ash@example.org\n\nbirch.example.org, cedar@example.org\nElm <elm@example>\n"
        "ASH@example.org\nOak\noak\nyew@example.org\nfir @example.org\nBox <box>"
    )
    bad = "This is not an email address."
    assert sifted(listed(text), [entries.Entry("", "yew@example.org")]) == (
        [("", "ash@example.org"), ("", "cedar@example.org"), ("Oak", "")],
        [
            (3, bad),
            (4, bad),
            (5, "This address is also in row 1."),
            (7, "This name is also in row 6."),
            (8, "This address is already on the roll."),
            (9, bad),
            (10, bad),
        ],
    )


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    "text",
    [
        "name,email\nAsh Tree,ash@example.org\nBïrch Grove,birch@example.org\n",
        "Mailing list, 2030;;\r\n;;\r\nNo.;E-Mail Address ;Full Name\r\n"
        "1;ash@example.org;Ash Tree\r\n;;\r\n2; birch@example.org ;Bïrch Grove",
        "Surname\tFirst name\tEmail consent\tEmail\rTree\tAsh\tyes\tash@example.org\r"
        "Grove\tBïrch\tno\tbirch@example.org",
        "7,Ash,Tree,ash@example.org,paid\n8,Bïrch,Grove,birch@example.org,due",
        "Ash Tree <ash@example.org>\nBïrch Grove <birch@example.org>",
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(text, encoding):
    assert sifted(listed(text.encode(encoding))) == ([ASH, BIRCH], [])


def test_one_name_in_another_script_is_not_garbled():
    text = (
        "No,Name,Email\n1,柴葫凋蠢,ash@example.org\n2,Birch,birch@example.org\n3,Elm,e@example.org"
    )
    assert sifted(listed(text.encode()))[0][0] == ("柴葫凋蠢", "ash@example.org")


def test_a_workbook_is_read_from_the_sheet_that_has_the_addresses():
    members = [["Members"], [], ["Name", "Email"], ASH, BIRCH, ["Cedar", None], ["Elm", 5]]
    assert sifted(listed(workbook([["Notes"]], members))) == (
        [ASH, BIRCH, ("Cedar", "")],
        [(7, "This is not an email address.")],
    )


def test_a_broken_or_oversized_file_is_refused_with_the_cause():
    bomb = io.BytesIO()
    with zipfile.ZipFile(bomb, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/sharedStrings.xml", bytes(100_000_001))
    for data, cause in (
        (bomb.getvalue(), "Unzipped, it is larger than the limit of 100 MB"),
        (workbook([ASH])[:-50], "not a readable .xlsx, .xls or .ods workbook"),
        (b'name,email\n"Ash,ash@example.org\nBirch,birch@example.org\n', "quote"),
    ):
        with pytest.raises(InputError, match=cause):
            sifted(listed(data))


def test_a_list_past_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr(entries, "MAX_VOTERS", 2)
    with pytest.raises(Refused, match="at most 2 voters"):
        sifted(listed("a\nb\nc"))


@pytest.mark.parametrize(
    ("line", "sound"),
    [
        ("Ash Tree, Birch Grove", []),
        ("Ash Tree <ash@example.org>; Cedar Hill", [ASH]),
        ("Ash Tree <ash@example.org>, Cedar Hill, Bïrch Grove <birch@example.org>", [ASH, BIRCH]),
        ("```", []),
    ],
)
def test_what_may_or_may_not_be_a_voter_is_neither_added_nor_dropped_in_silence(line, sound):
    found, problems = sifted(listed(line))
    assert (found, len(problems)) == (sound, 1)


@pytest.mark.parametrize(
    ("text", "sound", "problems"),
    [
        (
            "Name,Emergency email,Email\nAsh Tree,m@x.org,ash@example.org\nElm,d@x.org,",
            [ASH, ("Elm", "")],
            0,
        ),
        ("Member,Name,Email\n17,Ash Tree,ash@example.org", [ASH], 0),
        ("Ash Tree,12 High St,Leeds", [("Ash Tree", "")], 0),
        ("Tree,Ash,Full\nGrove,Birch,Full", [("Tree Ash", ""), ("Grove Birch", "")], 0),
        ("Ask sec@example.org\nName,Email\nAsh Tree,ash@example.org", [ASH], 1),
    ],
)
def test_a_row_of_a_file_is_one_voter_with_their_own_address(text, sound, problems):
    found = sifted(listed(text.encode()))
    assert (found[0], len(found[1])) == (sound, problems)


ASH_ALONE, BIRCH_ALONE = ("Ash Tree", ""), ("Bïrch Grove", "")


@pytest.mark.parametrize(
    ("text", "voters"),
    [
        ("Member,Branch\nAsh Tree,North\nBïrch Grove,South", [ASH_ALONE, BIRCH_ALONE]),
        ("Member,Email\nAsh Tree,ash@example.org", [ASH]),
        ("Title,Initials,Surname\nMr,J,Tree\nMrs,J,Tree", [("Mr J Tree", ""), ("Mrs J Tree", "")]),
        ("Title,First name,Surname,Email\nChair,Ash,Tree,ash@example.org", [ASH]),
        ("Name,Surname,Email\nMary Ann,Tree,ash@example.org", [("Mary Ann Tree", ASH[1])]),
        ("Name,Surname,Email\nAsh Tree,Tree,ash@example.org", [ASH]),
        ("Username,Display name,Email\natree,Ash Tree,ash@example.org", [ASH]),
        (
            "First Name [Required],Last Name [Required],Email [Required]\nAsh,Tree,ash@example.org",
            [ASH],
        ),
        ("Name,Emergency contact email,Member email\nAsh Tree,kin@x.org,ash@example.org", [ASH]),
        ("Name,Coach email,Rower email\nAsh Tree,tree@x.org,ash@example.org", [ASH]),
        (
            "Name,E-mail 1 - Label,E-mail 1 - Value,E-mail 2 - Value\n"
            "Ash Tree,Home,ash@example.org ::: a@x.org,b@x.org\nBïrch Grove,,,birch@example.org",
            [ASH, BIRCH],
        ),
        ("Ash\tTree\tash@example.org\nBïrch\tGrove\tbirch@example.org", [ASH, BIRCH]),
        ("Members\nAsh\tTree\tash@example.org\nBïrch\tGrove\tbirch@example.org", [ASH, BIRCH]),
        ("van Tree, Ash Elm <a@x.org>", [("van Tree, Ash Elm", "a@x.org")]),
        ("Tree Grove, Ash <a@x.org>", [("Tree Grove, Ash", "a@x.org")]),
        ("1. Ash Tree <ash@example.org>\n2. Bïrch Grove <birch@example.org>", [ASH, BIRCH]),
        ("Ash Tree\nash@example.org\n\nBïrch Grove\nbirch@example.org", [ASH, BIRCH]),
        ("a@x.org\nAsh Tree\nb@x.org\nElm", [("Ash Tree", "a@x.org"), ("Elm", "b@x.org")]),
        ("Name,Email,Weight\nAsh Tree,ash@example.org,1", [ASH]),
        ("Name,Email,Other contact email\nAsh Tree,,kin@x.org", [ASH_ALONE]),
        ("Name,Email,Personal email\nAsh Tree,,ash@example.org", [ASH]),
        ("Event name,Attendee name,Email\nAGM,Ash Tree,ash@example.org", [ASH]),
        ("Name (First),Name (Last),Club member email\nAsh,Tree,ash@example.org", [ASH]),
        ("Full name of voter\nAsh Tree", [ASH_ALONE]),
        ("Name: Ash Tree\nEmail: ash@example.org", [ASH]),
        ("Name,Family member email,Personal email\nAsh Tree,kin@x.org,ash@example.org", [ASH]),
        (
            "Name,Email1,Email2\nAsh Tree,ash@example.org,\nBïrch Grove,,birch@example.org",
            [ASH, BIRCH],
        ),
        (
            "First and middle names,Last name (or maiden name),Email\nAsh,Tree,ash@example.org",
            [ASH],
        ),
        ("Display name,Full name,Email\natree,Ash Tree,ash@example.org", [ASH]),
        ("Name as on ID,Email\nAsh Tree,ash@example.org", [ASH]),
        ("Flat 1\nFlat 2\nBo List", [("Flat 1", ""), ("Flat 2", ""), ("Bo List", "")]),
    ],
)
def test_each_voter_is_read_once_with_their_whole_name_and_their_own_address(text, voters):
    assert sifted(listed(text)) == (voters, [])


@pytest.mark.parametrize(
    ("text", "option", "meanings"),
    [
        (
            "Name,Work email,Home email\nAsh Tree,ash@work.org,ash@example.org",
            "columns",
            {
                "2=email": [("Ash Tree", "ash@work.org")],
                "3=email": [ASH],
                "2-3=unused": [ASH_ALONE],
            },
        ),
        (
            "Name,Introduced by\nAsh Tree,elm@x.org",
            "columns",
            {"2=email": [("Ash Tree", "elm@x.org")], "2=unused": [ASH_ALONE]},
        ),
        ("Name,Email,Vote value\nAsh Tree,ash@example.org,1/3", "columns", {"3=unused": [ASH]}),
        (
            "Coach name,Rower name\nElm,Ash Tree",
            "columns",
            {"1=name": [("Elm", "")], "2=name": [ASH_ALONE]},
        ),
        (
            workbook([["lapsed@x.org"]], [["Name", "Email"], ASH]),
            "sheet",
            {"1": [("", "lapsed@x.org")], "2": [ASH]},
        ),
        ("Name,Email,Weight\nAsh Tree,ash@example.org,3", "columns", {"3=unused": [ASH]}),
        (
            "Lid,Afdeling\nAsh Tree,N\nBïrch Grove,N",
            "header_rows",
            {"1": [ASH_ALONE, BIRCH_ALONE], "0": [("Lid", ""), ASH_ALONE, BIRCH_ALONE]},
        ),
        (
            "Al\nx@x.org\nBo\nCy\ny@x.org",
            "lines",
            {
                "pairs": [("Al", "x@x.org"), ("Bo", ""), ("Cy", "y@x.org")],
                "apart": [("Al", ""), ("", "x@x.org"), ("Bo", ""), ("Cy", ""), ("", "y@x.org")],
            },
        ),
    ],
    ids=range(8),
)
def test_a_list_that_could_give_someone_a_wrong_vote_is_asked_about(text, option, meanings):
    with pytest.raises(Ambiguous) as doubt:
        listed(text)
    assert (doubt.value.option, list(doubt.value.choices)) == (option, list(meanings))
    for answer, voters in meanings.items():
        given = lists.ListOptions().answered(option, answer).given()
        assert sifted(listed(text, **given)) == (voters, [])


@pytest.mark.parametrize("note", ["Total: 3 members", "Life members", "Run on 1 May", "Staff:"])
def test_a_line_that_is_no_voter_is_set_aside_unless_it_is_said_to_count(note):
    text = f"Name,Email\nAsh Tree,ash@example.org\n{note},\n"
    assert sifted(listed(text)) == ([ASH], [(3, "This looks like a total, a title or a note.")])
    assert sifted(listed(f"{text}Elm,e@x.org", rows={4: "unused"}))[0] == [ASH]
    assert sifted(listed(text, rows={3: "used"})) == ([ASH, (note, "")], [])


@pytest.mark.parametrize(
    ("text", "on_roll", "sound", "other"),
    [
        (
            "Tree, Ash\nAsh Tree <ash@example.org>",
            [],
            [ASH],
            "Ash Tree <ash@example.org>” is in row 2",
        ),
        ("Birch Grove", [BIRCH], [], "Bïrch Grove <birch@example.org>” is on the roll"),
        ("Ash Tree <ash@example.org>", [ASH_ALONE], [], "Ash Tree” is on the roll"),
        ("Ash Tree", [("", "ash.tree@x.org")], [], "ash.tree@x.org” is on the roll"),
    ],
)
def test_nobody_gets_a_printed_code_and_a_mailed_one(text, on_roll, sound, other):
    found, ((row, why),) = sifted(listed(text), [entries.Entry(*voter) for voter in on_roll])
    assert (found, row, other in why) == (sound, 1, True)


def test_a_title_above_a_table_with_no_header_is_no_voter():
    found = sifted(
        listed("Oak report\nAsh\tTree\tash@example.org\nBïrch\tGrove\tbirch@example.org")
    )
    assert found == ([ASH, BIRCH], [(1, "This looks like a total, a title or a note.")])


def test_names_that_depend_on_the_encoding_are_shown_and_it_can_be_changed():
    data = "Name,Email\nAntonín Dvořák,a@x.org\nAsh Tree,ash@example.org".encode("cp1250")
    assumed = lists.VoterList(data, lists.ListOptions())
    assert assumed.read()[0].name == "Antonín Dvoøák"
    assert [(r.name, r.names) for r in assumed.remarks] == [("cp1252", ("Antonín Dvoøák",))]
    assert listed(data, encoding="windows-1250")[0].name == "Antonín Dvořák"


@pytest.mark.parametrize(
    ("heading", "cells"),
    [("Status", ["Active", "Lapsed", "Life"]), ("Eligible to vote?", ["Yes", "No", ""])],
)
def test_members_who_are_marked_as_having_no_vote_are_asked_about(heading, cells):
    people = [ASH, ("Elm", "elm@example.org"), BIRCH]
    rows = (",".join([*person, cell]) for person, cell in zip(people, cells, strict=True))
    text = "\n".join([f"Name,Email,{heading}", *rows])
    with pytest.raises(Ambiguous, match="may have no vote") as doubt:
        listed(text)
    answers = (lists.ListOptions().answered("columns", each) for each in doubt.value.choices)
    assert [sifted(listed(text, **each.given()))[0] for each in answers] == [[ASH, BIRCH], people]
