import json
from typing import get_args

import pytest

from rules.documents import parse, plain
from rules.formats.remarks import MOST_KEPT, WORDING, Code, Remark
from rules.prose.words import UNRANKED_MEANS
from tests.rules.files import TEXTS, read


def stored(remark):
    return json.loads(json.dumps(plain(remark, sentences=False)))


@pytest.mark.parametrize("code", sorted(set(get_args(Code)) - {"as-written"}))
def test_every_code_has_a_sentence_that_is_made_again_after_storage(code):
    remark = Remark(code, 3, "Ann", ("Bo", "Cy"), (4, 9), total=2, stated=5, source="north.csv")
    assert remark.text.startswith("north.csv: ")
    assert remark.text.endswith(".")
    assert not set("{}") & set(remark.text)
    assert "text" not in stored(remark)
    assert parse(Remark, stored(remark)) == remark


def test_a_sentence_from_the_first_release_is_kept_as_written():
    remark = parse(Remark, {"code": "as-written", "text": "1 ballot was torn."})
    assert (remark.text, remark.is_repair) == ("1 ballot was torn.", True)
    assert parse(Remark, stored(remark)).text == "1 ballot was torn."


def test_a_long_list_is_counted_and_only_its_start_is_kept():
    reading = read("Rank 1,Rank 2\nAnn,Bo\n" + "Total,\n" * 1200)
    assert reading.repairs == (
        "Left out as asked, or as totals, notes or header: 1,200 rows, at line 3, 4, 5, 6, "
        "7 and 1,195 others.",
    )
    assert len(reading.remarks[0].lines) == MOST_KEPT


def test_a_piece_of_the_file_is_kept_short_and_without_control_characters():
    (remark,) = read(f"Rank 1,Rank 2,Why\0so,{'x' * 500}\nAnn,Bo,,\n").remarks
    assert remark.names == ("Why so", "x" * 60 + "…")


def test_reading_backwards_withdraws_the_note_however_it_is_worded(monkeypatch):
    monkeypatch.setitem(WORDING, "lowest-is-best", lambda remark: "Small is good.")
    assert read("Ann,Bo\n1,2\n").notes == ("Small is good.",)
    assert read("Ann,Bo\n1,2\n", best="highest").notes == ()


def test_an_exported_meaning_of_unranked_is_read_however_pages_word_it(monkeypatch):
    monkeypatch.setitem(UNRANKED_MEANS, "ignored", "They are left out.")
    description = "# DESCRIPTION: Unranked candidates take part in no comparison.\n"
    assert read(description + TEXTS["preflib"]).unranked == "ignored"
