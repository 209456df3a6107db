"""Damaged files, and files past the limits."""

import io
import random
import tracemalloc
import zipfile

import pytest

import rules
from rules import InputError
from rules.exports.ballots import WRITERS, Ballots
from tests.rules.files import PAIRS, TABLES, TEXTS, read, rows_of, workbook

SAMPLES = TEXTS | TABLES | {"pairwise": PAIRS}
PIECES = [
    *(mark.encode() for mark in '{}[](),;:|>=<*^/#-"\\\t\n\r\0 0²٣\u2028'),
    *(b"", b"\xff", b"9" * 40, b"1e99", b"No opinion", b"\n0\n", b"#/", b'"\\ud800"'),
]


def damaged(data, rng):
    data = bytearray(data)
    for _ in range(rng.randint(1, 4)):
        at, source = rng.randrange(len(data) + 1), rng.randrange(len(data) + 1)
        piece = rng.choice([*PIECES, data[source : source + 12]])
        data[at : at + rng.choice([0, 0, 1, 2, 20])] = piece
    return bytes(data)


def is_refused(data, **options):
    """Otherwise it gives a profile that can be counted and written."""
    try:
        profile = read(data, **options).profile
    except InputError as error:
        return error
    assert rules.Tally.of(profile).ballots == profile.ballots
    assert read("".join(WRITERS["csv"].write(Ballots(profile)))).profile == profile
    return None


@pytest.mark.parametrize("format", SAMPLES)
def test_damage_gives_a_profile_or_the_readers_own_error_with_its_line(format):
    rng = random.Random(format)
    errors = [
        is_refused(damaged(SAMPLES[format].encode(), rng), format=rng.choice([None, format]))
        for _ in range(300)
    ]
    assert 0 < errors.count(None) < len(errors)
    assert [error for error in errors if error and not error.line] == []


def rezipped(book, change):
    """A workbook with its sheet's XML changed."""
    old, file = zipfile.ZipFile(io.BytesIO(book)), io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as new:
        for name in old.namelist():
            new.writestr(name, change(old.read(name)) if "sheet1" in name else old.read(name))
    return file.getvalue()


def test_a_damaged_workbook_gives_a_profile_or_the_readers_own_error():
    rng, book = random.Random(1), workbook(rows_of(TABLES["by-rank"]))
    books = [damaged(book, rng) for _ in range(40)]
    books += [rezipped(book, lambda xml: damaged(xml, rng)) for _ in range(80)]
    assert 0 < list(map(is_refused, books)).count(None) < len(books)


def many(form, separator):
    return separator.join(form.format(n) for n in range(1, 5_000))


def bomb():
    return rezipped(workbook([["A"]]), lambda xml: xml + b" " * 100_000_001)


def far_down():
    return rezipped(workbook([["A"]]), lambda xml: xml.replace(b'r="1"', b'r="999999999999"'))


@pytest.mark.parametrize(
    ("make", "limit"),
    [
        (lambda: "1000000000 1\n1 1 0\n0\n", "limit is 1,000"),
        (lambda: "1000000000\n1,A\n", "limit is 1,000"),
        (lambda: "# NUMBER ALTERNATIVES: 1000000000\n", "limit is 1,000"),
        (lambda: "1: " + many("c{}", " > "), "limit is 1,000"),
        (lambda: "#/Candidates: " + many("c{}", ";"), "limit is 1,000"),
        (lambda: many("Option {}->: c", "\n"), "limit is 1,000"),
        (lambda: "rank1,rank2\n" + many("c{},A", "\n"), "limit is 1,000"),
        (lambda: many("c{}", ",") + "\n" + many("{}", ","), "limit is 1,000"),
        (lambda: "c," * 20_000, "limit of 16,384"),
        (lambda: "A>" * 600_000, "limit of 1,000,000 characters"),
        (lambda: "2 1\n100000001 1 0\n0\nA\nB", "limit of 100,000,000"),
        (lambda: "100000001: A > B", "limit of 100,000,000"),
        (lambda: "#/Weight Allowed: true\nA ^100000 * 100000", "limit of 100,000,000"),
        (lambda: "Count,A,B\n100000001,1,2", "limit of 100,000,000"),
        (bomb, "Unzipped, it is larger than the limit of 100 MB"),
        (far_down, "not a readable .xlsx"),
    ],
)
def test_input_past_a_limit_is_refused_in_little_memory(make, limit):
    data = make()
    tracemalloc.start()
    try:
        with pytest.raises(InputError, match=limit):
            read(data)
        assert tracemalloc.get_traced_memory()[1] < 20_000_000
    finally:
        tracemalloc.stop()
