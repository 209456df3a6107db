"""Markdown as voters get it, and the reading of pictures and of tables. None needs the database."""

import io
import re
import struct
import zlib

import openpyxl
import pytest
from PIL import Image, ImageCms, PngImagePlugin

from elections.display.markdown import as_html, excerpt
from elections.errors import Refused
from elections.files import candidate_tables, images
from elections.lifecycle import about
from elections.lifecycle.about import About
from elections.limits import MAX_PICTURE_BYTES
from tests.elections.pictures import saved, upload
from tests.elections.steps import text_of

pytestmark = pytest.mark.any_database

OUTWARD = 'target="_blank" rel="noopener noreferrer nofollow"'
FRONT = "-----\nname: Ash\ninfo:\n  - employer: Acme\n-----\n\n## Aims\n\nTo *grow*."


@pytest.fixture(autouse=True)
def _real_commits():
    """In place of the one that sets up the database."""


@pytest.mark.parametrize(
    "text",
    [
        "<script>alert(1)</script>",
        '<img src=x onerror="alert(1)"> <table>',
        "[a](javascript:alert(1)) [b](data:text/html,x) [c](//example.org) [d](/sign-out/)",
        "[a](JaVa\tScript:x) <javascript:x> ![b](data:image/png;base64,AA) ![c](/pictures/x/)",
        "=SUM(A1) {{ user }} ASP.NET 5 < 6 & 7",
        "[Update]: cancelled",
    ],
)
def test_what_is_not_safe_markdown_stays_text(text):
    assert re.findall(r"<(\w+)", as_html(text)) == ["p"]
    assert text_of(as_html(text)) == " ".join(text.split())


@pytest.mark.parametrize(
    ("text", "address", "label"),
    [
        ("[me](https://example.org/?a=1&b=2)", "https://example.org/?a=1&amp;b=2", "me"),
        ("See https://example.org/a_b_c.", "https://example.org/a_b_c", None),
        ("(<http://example.org>)", "http://example.org", None),
        ('https://example.org/"onclick="x', "https://example.org/", None),
        ("ash@example.org", "mailto:ash@example.org", "ash@example.org"),
        ("![<me>](https://example.org/a.png)", "https://example.org/a.png", "&lt;me&gt;"),
        ("[![me](https://example.org/a.png)](https://example.org)", "https://example.org", "me"),
    ],
)
def test_a_link_opens_in_a_new_tab_and_nothing_is_loaded(text, address, label):
    link = f'<a href="{address}" {OUTWARD}>{label or address}</a>'
    assert re.findall("<a .*</a>|<img", as_html(text)) == [link]


def test_headings_start_below_the_pages_own_and_skip_no_level():
    html = as_html("## a\n###### b\n### c\n# d\n## e")
    assert re.findall(r"<h(\d)>\w</h\1>", html) == list("34434")


def test_a_table_scrolls_by_itself_and_has_no_inline_style():
    html = as_html("a | b\n-|-:\n1 | 2")
    assert html.startswith('<div class="scrolls" tabindex="0"><table>')
    assert ('<td class="to-right">2' in html, "style" in html) == (True, False)


def test_plain_text_keeps_its_lines_unless_an_editor_wrapped_them():
    assert as_html("Tall\r\nold\n\n    Indented") == "<p>Tall<br>\nold</p>\n<p>Indented</p>\n"
    assert as_html(f"{'word ' * 14}and\nso on") == f"<p>{'word ' * 14}and so on</p>\n"


def test_front_matter_is_shown_as_lines_and_left_out_of_an_excerpt():
    assert as_html(FRONT).startswith("<p>name: Ash<br>\nemployer: Acme</p>\n<h3>Aims</h3>")
    assert (excerpt(FRONT), len(excerpt("word " * 4_000))) == ("To grow.", 200)


@pytest.mark.parametrize(
    "text",
    [
        ">" * 20_000,
        f"{'|a' * 500}\n{'|-' * 500}\n" + "a\n" * 2_000,
        f"[a]: https://example.org/{'a' * 10_000}\n\n" + "[a] " * 1_000,
        f"[a]: https://example.org/{'a' * 10_000}\n\n" + "![a] " * 1_000,
    ],
    ids=["quotes", "cells", "references", "images"],
)
def test_a_short_text_cannot_make_a_large_page(text):
    assert len(as_html(text)) < 30_000


@pytest.mark.parametrize(
    "typed",
    [
        "javascript:alert(1)",
        "ftp://example.org",
        "mailto:a@example.org",
        "me",
        "http://[",
        "a b.org",
    ],
)
def test_a_link_is_to_the_web(typed):
    with pytest.raises(Refused, match="is not a web address"):
        about.link(typed)


def reencoded(data):
    picture = images.reencoded(upload(data))
    image = Image.open(io.BytesIO(picture.data))
    assert (image.size, image.get_format_mimetype()) == (
        (picture.width, picture.height),
        picture.content_type,
    )
    return image, picture.data


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP"])
def test_a_picture_is_upright_and_small_with_nothing_but_its_pixels(kind):
    photo, exif, texts = (
        Image.new("RGB", (1_280, 320), "blue"),
        Image.Exif(),
        PngImagePlugin.PngInfo(),
    )
    photo.paste("red", (0, 0, 640, 320))
    exif.update({0x0112: 6, 0x010F: "SECRET"})
    texts.add_text("Author", "SECRET")
    profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    hidden = {"exif": exif, "pnginfo": texts, "comment": "SECRET", "xmp": b"SECRET"}
    image, data = reencoded(saved(photo, kind, icc_profile=profile, **hidden) + b"SECRET")
    assert (image.size, b"SECRET" in data) == ((160, 640), False)
    assert image.getpixel((80, 10)) == pytest.approx((255, 0, 0), abs=8)
    assert all(key.startswith("jfif") for key in image.info)


@pytest.mark.parametrize(
    ("mode", "colour", "kind", "options", "shown"),
    [
        ("CMYK", (0, 255, 255, 0), "JPEG", {}, (255, 0, 0)),
        ("L", 99, "JPEG", {"exif": b"Exif\0\0II*\0damaged", "icc_profile": b"x"}, (99, 99, 99)),
        ("I;16", 32_896, "PNG", {}, (128, 128, 128)),
        ("1", 1, "PNG", {}, (255, 255, 255)),
        ("LA", (9, 128), "PNG", {}, (9, 9, 9, 128)),
        ("RGBA", (1, 2, 3, 255), "PNG", {}, (1, 2, 3)),
        ("RGBA", (9, 9, 9, 128), "WEBP", {"lossless": True}, (9, 9, 9, 128)),
        ("P", 0, "GIF", {"transparency": 0}, (0, 0, 0, 0)),
    ],
)
@pytest.mark.filterwarnings("ignore:Corrupt EXIF")
def test_every_kind_of_colour_keeps_its_look(mode, colour, kind, options, shown):
    image, _ = reencoded(saved(Image.new(mode, (9, 9), colour), kind, **options))
    assert image.getpixel((4, 4)) == pytest.approx(shown, abs=2)


def test_a_webp_gives_its_first_frame_and_frees_its_decoder():
    red, blue = (Image.new("RGB", (9, 9), colour) for colour in ("red", "blue"))
    data = saved(red, "WEBP", save_all=True, append_images=[blue], lossless=True)
    assert reencoded(data)[0].getpixel((4, 4)) == (255, 0, 0)
    source = images._opened(data)
    assert "_decoder" in vars(source)  # The name is Pillow's own, and may change.
    source.load()
    assert "_decoder" not in vars(source)


def claiming(side):
    """A PNG whose header alone is of this size, so that decoding it would fail."""
    small, header = saved(Image.new("L", (1, 1))), b"IHDR" + struct.pack(">IIB4x", side, side, 8)
    return small[:12] + header + struct.pack(">I", zlib.crc32(header)) + small[33:]


@pytest.mark.parametrize(
    ("data", "why"),
    [
        (b'<svg xmlns="http://www.w3.org/2000/svg"/>', "not a JPEG, PNG, WebP or GIF"),
        (saved(Image.new("L", (9, 9)), "TIFF"), "not a JPEG, PNG, WebP or GIF"),
        (saved(Image.effect_noise((99, 99), 50), "JPEG")[:-500], "damaged or incomplete"),
        (saved(Image.effect_noise((99, 99), 50))[:-500], "damaged or incomplete"),
        *((claiming(side), "limit of 16 megapixels") for side in (4_001, 10_000, 60_000)),
        (bytes(MAX_PICTURE_BYTES + 1), "limit of 15 MB"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_picture_is_refused_with_the_cause(data, why):
    with pytest.raises(Refused, match=why):
        images.reencoded(upload(data))


STATEMENT = '=1+1, "or" <b>so</b>;\n\n| a | b |'
CELL = '"' + STATEMENT.replace('"', '""') + '"'
READ = {"Zoë Ash": About(STATEMENT, "Acme Ltd", "https://example.org"), "Birch": About()}


@pytest.mark.parametrize(
    "text",
    [
        f"Name,Statement,Affiliation,Link\nZoë Ash,{CELL},Acme  Ltd,example.org\nBirch",
        f"Candidates\n\nURL;Company name;Bio (500 words);Nominee\nexample.org;Acme Ltd;{CELL};"
        "Zoë Ash\n;;;\nn/a;;;Birch\nTotal: 2",
        f"Prénom\tNom\tAge\tDescription\tEmployeur\tSite web\nZoë\tAsh\t9\t{CELL}\tAcme Ltd\t"
        "https://example.org\n\tBirch".replace("\n", "\r\n"),
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8-sig", "cp1252"])
def test_a_table_is_read_by_its_headings(text, encoding):
    assert candidate_tables.read(text.encode(encoding)).rows == READ


def test_a_workbook_is_read_from_the_sheet_with_the_candidates():
    book, file = openpyxl.Workbook(), io.BytesIO()
    book.active.append(["Read me first"])
    sheet = book.create_sheet()
    sheet.append(["Email", "Your name", "Statement", "Employer", "Website"])
    sheet.append(["zoe@example.org", "Zoë Ash", STATEMENT, "Acme Ltd", "example.org"])
    sheet.append([None, "Birch"])
    sheet["C2"].data_type = "s"
    book.save(file)
    table = candidate_tables.read(file.getvalue())
    assert (table.rows, table.notes) == (READ, ["The column “Email” is not used."])


@pytest.mark.parametrize(
    ("text", "names"),
    [
        (b"Name\nAsh, Jo\nTotal", ["Ash, Jo", "Total"]),
        (b"Name;;\nAsh, Jo;;", ["Ash, Jo"]),
        (b"Name,Title\nAsh,Dr\nChoice,Team", ["Ash", "Choice"]),
        (b"| Option | Details |\n|---|---|\n| Pub | Near |", ["Pub"]),
    ],
)
def test_names_are_not_taken_for_headings_or_cut_at_a_comma(text, names):
    assert list(candidate_tables.read(text).rows) == names


@pytest.mark.parametrize(
    ("text", "problems"),
    [
        ("Ash,Tall\nBirch,Pale", ["No column is headed “Name”"]),
        ("Name,Bio", ["There is nothing under the headings."]),
        ("Name,Nominee\nAsh,Birch", ["Both “Name” and “Nominee” could hold the name."]),
        ('Name,Bio\nAsh,Tall\nBirch,"Pale\nElm,Old', ["A quote is opened"]),
        ("Name\n" + "\n".join(map(str, range(1001))), ["more rows than the 200"]),
        ("Name,Bio\n" + ",x\n" * 12, [*["It has no name."] * 10, "2 more rows cannot be read."]),
        (
            f'Name,Bio,Link\nAsh,"a\nb"\nASH\nElm,{"x" * 20_001}\nFir,,javascript:x\nOak,a,b,c',
            [
                "Row 3: “ASH” is in row 2 too.",
                "Row 4: The statement has 20,001 characters, and the limit is 20,000.",
                "Row 5: “javascript:x” is not a web address",
                "Row 6: It has more cells than there are headings.",
            ],
        ),
    ],
    ids=range(7),
)
def test_a_bad_table_is_refused_by_row(text, problems):
    with pytest.raises(candidate_tables.BadTable) as refusal:
        candidate_tables.read(text.encode())
    for part, problem in zip(problems, refusal.value.problems, strict=True):
        assert part in problem


def test_articles_keep_their_numbers():
    def numbers(text):
        return re.findall(r'<(?:ol start|li value)="(\d+)"', as_html(text))

    assert numbers("4. Dues\n7. Quorum\n   1. Count\n   1. Again\n12. Terms") == ["4", "7", "12"]
    assert numbers("1. One\n1. Two") == []


def test_a_pasted_cell_that_starts_with_a_quotation_mark_swallows_no_row():
    said = {"Birch": '"Serve first is my motto', "Elm": '"New" here', "Ash": 'Call me "A"'}
    text = "".join(f"{name}\t{words}\r\n" for name, words in {"Name": "Statement", **said}.items())
    rows = candidate_tables.read(text.encode()).rows
    assert {name: each.description for name, each in rows.items()} == said
    with pytest.raises(candidate_tables.BadTable, match="may have joined rows"):
        candidate_tables.read(f'{text}Oak\t"Two\nlines"'.encode())
