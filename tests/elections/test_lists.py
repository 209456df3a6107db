import io
import zipfile

import openpyxl
import pytest

from elections.errors import Refused
from elections.roll import entries, lists
from rules import InputError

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
        ("Ash Tree,ash@example.org,ash@work.example.org", [], 1),
        ("Ask sec@example.org\nName,Email\nAsh Tree,ash@example.org", [ASH], 1),
    ],
)
def test_a_row_of_a_file_is_one_voter_with_their_own_address(text, sound, problems):
    found = sifted(listed(text.encode()))
    assert (found[0], len(found[1])) == (sound, problems)
