"""Workbooks of each kind as rows of text, and those that must be refused."""

import io
import random
import subprocess
import sys
import zipfile
from concurrent.futures import ThreadPoolExecutor

import openpyxl
import openpyxl.chart
import pytest
import xlwt

from rules import InputError, limits
from rules.formats import workbooks

UNREADABLE = "not a readable .xlsx, .xls or .ods workbook"


def saved(book):
    book.save(file := io.BytesIO())
    return file.getvalue()


def zipped(parts, level=1):
    with zipfile.ZipFile(
        file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=level
    ) as new:
        for name, content in parts.items():
            new.writestr(name, content)
    return file.getvalue()


def replaced(book, old, new, level=1):
    """A zipped workbook with something in its XML replaced."""
    parts = zipfile.ZipFile(io.BytesIO(book))
    assert any(old in parts.read(name) for name in parts.namelist())
    return zipped({name: parts.read(name).replace(old, new) for name in parts.namelist()}, level)


# Each of the three writers takes sheets by name, as {(row, column): value} counted from 1.
def xlsx(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, values in sheets.items():
        sheet = book.create_sheet(name)
        for (row, column), value in values.items():
            sheet.cell(row, column, value)
    return saved(book)


def xls(**sheets):
    book = xlwt.Workbook()
    for name, values in sheets.items():
        sheet = book.add_sheet(name)
        for (row, column), value in values.items():
            if value == "#REF!":
                sheet.row(row - 1).set_cell_error(column - 1, value)
            else:
                sheet.write(row - 1, column - 1, value)
    return saved(book)


def ods(**sheets):
    """With empty cells to the right edge and the foot of each sheet, as LibreOffice writes."""

    def table(values):
        last_row = 0
        for row in sorted({row for row, _ in values}):
            cells, last_column = "", 0
            for column in sorted(column for at, column in values if at == row):
                cells += ods_cells("", column - last_column - 1) + ods_cells(values[row, column])
                last_column = column
            yield ods_rows(ods_cells("", 16_384), row - last_row - 1)
            yield ods_rows(cells + ods_cells("", 16_384 - last_column))
            last_row = row
        yield ods_rows(ods_cells("", 16_384), 1_048_576 - last_row)

    return ods_of(**{name: "".join(table(values)) for name, values in sheets.items()})


def ods_cells(value, times=1):
    if value == "#REF!":
        kind = 'office:value-type="string" office:string-value="" calcext:value-type="error"'
    elif isinstance(value, str):
        kind = 'office:value-type="string"' if value else ""
    else:
        kind = f'office:value-type="float" office:value="{value}"'
    start = f'<table:table-cell {kind} table:number-columns-repeated="{times}">'
    text = "" if value == "" else f"<text:p>{value}</text:p>"
    return f"{start}{text}</table:table-cell>" if times else ""


def ods_rows(cells, times=1):
    start = f'<table:table-row table:number-rows-repeated="{times}">'
    return f"{start}{cells}</table:table-row>" if times else ""


def ods_of(**sheets):
    tables = "".join(f'<table:table table:name="{n}">{s}</table:table>' for n, s in sheets.items())
    return zipped(
        {
            "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
            "META-INF/manifest.xml": "<manifest:manifest></manifest:manifest>",
            "content.xml": f"<office:spreadsheet>{tables}</office:spreadsheet>",
        }
    )


def read(data):
    return [(name, list(rows)) for name, rows in workbooks.sheets(data)]


@pytest.mark.parametrize("write", [xlsx, xls, ods])
def test_rows_keep_their_numbers_and_cells_their_columns(write):
    votes = {(3, 2): " Zoë ", (3, 4): 'a\n"b"', (4, 2): " ", (6, 2): 3, (6, 3): 2.5, (6, 4): 0}
    data = write(Votes=votes, Empty={}, Autres={(1, 1): "#REF!", (1, 2): 1234567890123456})
    assert workbooks.is_workbook(data)
    assert read(data) == [
        ("Votes", [(3, ["", "Zoë", "", 'a\n"b"']), (6, ["", "3", "2.5", "0"])]),
        ("Empty", []),
        ("Autres", [(1, ["#REF!", "1234567890123456"])]),
    ]


@pytest.mark.parametrize("data", [b"", b"PK,Bo\n1,2", "Ann,Bo".encode("utf-16")])
def test_text_is_no_workbook(data):
    assert not workbooks.is_workbook(data)


def test_a_chart_is_no_worksheet():
    book = openpyxl.Workbook()
    book.active["A1"] = "Ann"
    book.create_chartsheet("Chart", 0).add_chart(openpyxl.chart.BarChart())
    assert read(saved(book)) == [("Sheet", [(1, ["Ann"])])]


def test_repeated_rows_and_cells_are_each_read():
    data = ods_of(S=ods_rows(ods_cells(1, 2), 2))
    assert read(data) == [("S", [(1, ["1", "1"]), (2, ["1", "1"])])]


@pytest.mark.parametrize("stated", [b"A1", b"A1:XFD1048576"])
def test_a_sheets_stated_dimensions_do_not_matter(stated):
    data = replaced(xlsx(S={(1, 1): "Ann", (2, 2): "Bo"}), b"A1:B2", stated)
    assert read(data) == [("S", [(1, ["Ann", ""]), (2, ["", "Bo"])])]


ANN = {(1, 1): "Ann"}


def locked_xls():
    """The record after the first becomes FILEPASS, which says that the rest is encrypted."""
    return xls(S=ANN).replace(b"\xe1\x00\x02\x00\xb0\x04", b"\x2f\x00\x02\x00\x01\x00")


def locked_ods():
    entry = b"<manifest:file-entry><manifest:encryption-data/></manifest:file-entry>"
    return replaced(ods(S=ANN), b"<manifest:manifest>", b"<manifest:manifest>" + entry)


def wrong_checksum():
    return replaced(xlsx(S=ANN), b"Ann", b"Amy", level=0).replace(b"Amy", b"Ann")


def ole_file(stream):
    """An OLE file whose one stream has this name, in place of an .xls file's "Workbook"."""

    def entry(name):
        letters = f"{name}\0".encode("utf-16-le")
        return letters.ljust(64, b"\0") + bytes([len(letters)])

    return xls(S=ANN).replace(entry("Workbook"), entry(stream))


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: ole_file("EncryptedPackage"), "protected by a password"),
        (locked_xls, "protected by a password"),
        (locked_ods, "protected by a password"),
        (lambda: ole_file("WordDocument"), UNREADABLE),
        (lambda: zipped({"votes.csv": "Ann,Bo"}), UNREADABLE),
        (
            lambda: replaced(ods(S=ANN), b"opendocument.spreadsheet", b"opendocument.text"),
            UNREADABLE,
        ),
        (lambda: xlsx(S=ANN)[:-100], UNREADABLE),
        (lambda: xls(S=ANN)[:600], UNREADABLE),
        (lambda: replaced(xlsx(S=ANN), b"</sheetData>", b""), UNREADABLE),
        (wrong_checksum, UNREADABLE),
        (lambda: zipped({"content.xml": b" " * 100_000_001}), "Unzipped, it is larger than"),
        (lambda: xlsx(S=ANN | {(1_048_576, 16_384): "stray"}), "too large"),
        (lambda: ods_of(S=ods_rows(ods_cells(1, 16_384), 1_048_576)), "too large"),
        (lambda: xlsx(S={(1, 16_384): "Ann", (10_000, 16_384): "Bo"}), "too large"),
    ],
)
def test_a_refusal_gives_the_cause(make, cause):
    data = make()
    assert workbooks.is_workbook(data)
    with pytest.raises(InputError, match=cause):
        workbooks.sheets(data)


def test_more_text_than_a_file_may_hold_is_refused(monkeypatch):
    monkeypatch.setattr(limits, "MAX_FILE_BYTES", 10_000)
    with pytest.raises(InputError, match="too large"):
        workbooks.sheets(ods_of(S=ods_rows(ods_cells("Ann" * 100), 100)))


def test_small_files_that_ask_for_gigabytes_are_stopped(tmp_path):
    greedy = [
        xlsx(S=ANN | {(1_000_000, 45): "stray"}),
        xls(S=ANN | {(65_536, 256): "stray"}, T=ANN | {(65_536, 256): "stray"}),
        ods_of(S=ods_rows(ods_cells("Ann" * 1_000), 1_000_000)),
    ]
    for n, data in enumerate(greedy):
        (tmp_path / str(n)).write_bytes(data)
    # A process of its own, since the peak is that of all the children that a process ever had.
    script = """
import pathlib, resource, sys
from rules.formats.workbooks import InputError, sheets
for path in pathlib.Path(sys.argv[1]).iterdir():
    try:
        sheets(path.read_bytes())
    except InputError as error:
        print(error)
peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
print(peak if sys.platform == "darwin" else peak * 1024)
"""
    output = subprocess.check_output([sys.executable, "-c", script, tmp_path], text=True)
    assert output.count("too large") == len(greedy)
    assert int(output.split()[-1]) < 900_000_000


@pytest.mark.parametrize("write", [xlsx, xls, ods])
def test_damage_gives_rows_or_the_readers_own_error_in_any_thread(write):
    rng, whole = random.Random(1), write(S=ANN | {(2, 2): 3})

    def damaged():
        data = bytearray(whole)
        for _ in range(20):
            data[rng.randrange(8, len(data))] = rng.choice([0, 127, 255])
        return bytes(data)

    def is_refused(data):
        try:
            read(data)
        except InputError:
            return True
        return False

    with ThreadPoolExecutor(2) as threads:
        assert any(list(threads.map(is_refused, [damaged() for _ in range(8)])))
