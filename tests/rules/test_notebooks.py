"""The library as a notebook uses it. Stand-ins take the place of pandas and polars."""

import csv
import gzip
import io
import json
from collections import Counter
from html.parser import HTMLParser
from pathlib import Path

import numpy as np
import pytest

import rules
from rules import InputError, Profile, limits
from rules.formats.sources import content
from tests.rules.profiles import names, noisy_profile, typed

TEXT = "Ann,Bo,Zoë\n1,2,3\n2,1,\n1,2,3\n"
PROFILE = typed(["Ann", "Bo", "Zoë"], "2: Ann Bo Zoë", "1: Bo Ann")
NAN = float("nan")


class NA:
    """Like pandas.NA."""

    def __ne__(self, other):
        return self

    def __bool__(self):
        raise TypeError


class Column(list):
    def to_list(self):
        return list(self)


class Index:
    def __init__(self, *levels):
        self.names, self._levels = zip(*levels, strict=True)

    def get_level_values(self, level):
        return Column(self._levels[level])


class Frame:
    def __init__(self, data):
        self._data = {label: Column(cells) for label, cells in data.items()}
        self.shape = max(map(len, data.values()), default=0), len(data)

    @property
    def columns(self):
        return list(self._data)


class Pandas(Frame):
    itertuples = None

    def __init__(self, data, *index):
        super().__init__(data)
        self.index = Index(*index or [(None, range(self.shape[0]))])

    def items(self):
        return self._data.items()


class Polars(Frame):
    def get_columns(self):
        return list(self._data.values())


class Series(Column):
    def to_frame(self):
        return Pandas({0: self})


def test_a_path_and_every_kind_of_open_file_read_alike(tmp_path):
    plain, packed = tmp_path / "a.csv", tmp_path / "a.gz"
    plain.write_text(TEXT, "utf-8-sig")
    packed.write_bytes(gzip.compress(TEXT.encode()))
    with (
        plain.open("rb") as binary,
        plain.open(encoding="utf-8") as text,
        gzip.open(packed) as unpacked,
        gzip.open(packed, "rt", encoding="utf-8") as unpacked_text,
    ):
        files = [binary, text, unpacked, unpacked_text, io.StringIO(TEXT)]
        sources = [plain, str(plain), io.BytesIO(TEXT.encode("utf-16")), *files]
        assert [rules.read(source).profile for source in sources] == [PROFILE] * 8
        assert [file.closed for file in files] == [False] * 5


def test_a_file_that_cannot_be_read_says_what_to_do(tmp_path):
    path = tmp_path / "a.csv"
    path.write_text(TEXT, "cp1252")
    with path.open(encoding="utf-8") as file, pytest.raises(InputError, match='mode "rb"'):
        rules.read(file)
    with path.open("a") as file, pytest.raises(InputError, match="not open for reading"):
        rules.read(file)
    with path.open("rb") as file:
        assert rules.read(file).profile == PROFILE
        with pytest.raises(InputError, match=r"seek\(0\)"):
            rules.read(file)
    with pytest.raises(InputError, match="closed"):
        rules.read(file)


@pytest.mark.parametrize("name", ["gone.csv", "gone", "a>b.csv", "gone.csv\n"])
def test_a_missing_file_is_an_os_error(tmp_path, name):
    with pytest.raises(OSError, match=r"gone|b\.csv"):
        rules.read(str(tmp_path / name))


def test_the_size_limit_holds_for_files_and_frames(monkeypatch):
    class Endless:
        def read(self, size):
            return b"A > B\n"

    monkeypatch.setattr(limits, "MAX_FILE_BYTES", 100)
    for source in (Endless(), io.StringIO("ë" * 51), Pandas({"a": ["x" * 101]})):
        with pytest.raises(InputError, match="larger than the limit"):
            rules.read(source)


@pytest.mark.parametrize(
    ("frame", "lines"),
    [
        (
            Pandas({"A": [2.0, NAN, None], "B": [NA(), np.datetime64("NaT"), np.float32(1.5)]}),
            ["A|B", "2|", "|", "|1.5"],
        ),
        (Polars({"A": ['x,"y"'], "B": [b"z"]}), ["A|B", 'x,"y"|z']),
        (Pandas({"A": [1, 2]}, (None, [7, 3])), ["A", "1", "2"]),
        (Pandas({"A": [1, 2]}, ("id", [7, 3])), ["id|A", "7|1", "3|2"]),
        (Pandas({"A": [1]}, (None, ["x"]), (None, [0])), ["|A", "x|1"]),
        (
            Pandas({("Q", "A"): [1], ("Unnamed: 1_level_0", "B"): [2]}, ("id", [7])),
            ["|Q|", "id|A|B", "7|1|2"],
        ),
        (Pandas({0: ["A", "B"], 1: ["B", None]}, (None, "xy")), ["A|B", "B|"]),
        (Polars({"column_0": ["A"], "column_1": ["B"]}), ["A|B"]),
        (Pandas({0: [1, 2], 1: [2, 1], 2: ["-", 3]}), ["0|1|2", "1|2|-", "2|1|3"]),
        (Pandas({"r": [["A", "B"], np.array(["B"]), [], NAN]}), ["r", "A;B;", "B;", ";", ""]),
        (Pandas({"r": [{"A": 2}]}), ["r", "{'A': 2}"]),
    ],
)
def test_a_frame_becomes_the_same_table(frame, lines):
    assert ["|".join(row) for row in csv.reader(io.StringIO(content(frame).decode()))] == lines


@pytest.mark.parametrize(
    "frame",
    [
        Pandas({"Ann": [1, 2, 1], "Bo": [2, 1, 2], "Zoë": [3.0, NAN, 3.0]}, ("voter", "xyz")),
        Polars({"Rank 1": ["Ann", "Bo"], "Rank 2": ["Bo", "Ann"], "Rank 3": ["Zoë", None]}),
        Pandas({0: ["Ann", "Bo", "Ann"], 1: ["Bo", "Ann", "Bo"], 2: ["Zoë", None, "Zoë"]}),
        Pandas({"ballot": ["2: Ann > Bo > Zoë", None, "Bo > Ann"]}),
        Pandas({"ranking": [["Ann", "Bo", "Zoë"], ["Bo", "Ann"]], "count": [2, 1]}),
        Series([["Ann", "Bo", "Zoë"], ["Bo", "Ann"], ["Ann", "Bo", "Zoë"]]),
    ],
)
def test_a_frame_is_read_in_each_shape(frame):
    profile = rules.read(frame).profile
    twice = 1 if isinstance(frame, Polars) else 2
    assert profile == typed(PROFILE.candidates, f"{twice}: Ann Bo Zoë", "1: Bo Ann")


def test_lists_in_a_frame_keep_their_ties_and_commas():
    rankings = [["Lee, Di", ["B", "C"]], [["B", "C"]], ["C"], []]
    expected = Profile.from_rankings(["Lee, Di", "B", "C"], rankings)
    reading = rules.read(Series(rankings))
    assert (reading.profile, reading.repairs) == (expected, ())


@pytest.mark.parametrize(
    "rankings",
    [
        np.array([[2, 0, 1], [1, -1, -1], [2, 0, 1], [-1, -1, -1]], np.int8),
        np.array([[2, 0, 1], [1, NAN, NAN], [2, 0, 1], [NAN, NAN, NAN]], np.float16),
        np.ma.masked_equal(np.array([[2, 0, 1], [1, 9, 9], [2, 0, 1], [9, 9, 9]], np.uint64), 9),
        np.array([[2, 0, 1], [1, None, NA()], [2, 0, 1], [None] * 3]),
        np.array([list("CAB"), ["B", None, NAN], list("CAB"), [None] * 3]),
        [[2, 0, 1], [1], (2, 0, 1), []],
        [np.array([2, 0, 1]), np.array([1, -1]), [np.int8(2), "A", [1]], range(0)],
    ],
)
def test_indexes_give_the_profile_that_names_give(rankings):
    profile = Profile.from_rankings(np.array(list("ABC")), rankings, np.array([1.0, 2, 3, 4]))
    assert profile == typed("ABC", "4: C A B", "2: B", "4:")
    assert json.dumps([profile.candidates, *profile.counts.items()]) == (
        '[["A", "B", "C"], [[[2], [0], [1]], 4], [[[1]], 2], [[], 4]]'
    )


@pytest.mark.parametrize("m", [1, 4, 40])
def test_grouping_rows_loses_nothing(m):
    rng = np.random.default_rng(m)
    orders = np.argsort(rng.random((30, m)))[rng.integers(30, size=200)]
    orders[np.arange(m) >= rng.integers(m - 2, m + 1, (200, 1))] = -1
    counts = rng.integers(3, size=200)
    named = [[f"c{c}" for c in row if c >= 0] for row in orders]
    by_index, by_name = (Profile.from_rankings(names(m), r, counts) for r in (orders, named))
    assert list(by_index.counts.items()) == list(by_name.counts.items())


@pytest.mark.parametrize(
    ("candidates", "rankings", "expected"),
    [
        (3, [[2, 1]], typed("012", "1: 2 1")),
        (range(1, 4), np.array([[3, 1, 2]]), typed("123", "1: 3 1 2")),
        ([1, 2, 3], [[2, 1]], typed("123", "1: 2 1")),
        ([2, 0, 1], [[[0], [1, 2]]], typed("201", "1: 0 1=2")),
        ([7, 8, 9], [[2, 0]], typed("789", "1: 9 7")),
        ([1, 2, 3], np.array([[3, 1]]).astype(str), typed("123", "1: 3 1")),
        ("123", [[2, 0, 1]], typed("123", "1: 3 1 2")),
        ("AB", np.zeros((0, 2), int), Profile(("A", "B"), {})),
        ("AB", np.zeros((2, 0), int), typed("AB", "2:")),
        ("AB", [iter("BA"), dict.fromkeys("BA"), [{"A", "B"}]], typed("AB", "2: B A", "1: A=B")),
    ],
)
def test_numbers_are_taken_in_their_one_plain_meaning(candidates, rankings, expected):
    assert Profile.from_rankings(candidates, rankings) == expected


@pytest.mark.parametrize("rankings", [[[2, 1]], [[2, [1]]]])
def test_indexes_that_may_start_at_one_get_a_warning(rankings):
    with pytest.warns(UserWarning, match="nobody ranks “A”") as caught:
        assert Profile.from_rankings("ABC", rankings) == typed("ABC", "1: C B")
    assert [warning.filename for warning in caught] == [__file__]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("ABC", np.array([[1, 2, 3]])), "3 is not the index .* subtract 1"),
        (("ABC", [[0, [3]]]), "subtract 1"),
        (("ABC", [[0, -2]]), "-2 is not the index"),
        (("ABC", [[0, 10**30]]), "is not the index"),
        (("ABC", np.array([[0, 2**64 - 1]], np.uint64)), "is not the index"),
        (("ABC", np.array([[0.2, 0.7]])), "argsort"),
        (("ABC", np.array([[0, np.inf]])), "inf is not the index"),
        (("ABC", np.array([[1, -1, 0]])), "goes on after a gap"),
        (("ABC", [["A", -1, "B"]]), "goes on after a gap"),
        (("ABC", np.array([[1, 0, 0]])), "“A” is ranked more than once"),
        (("ABC", np.array([[True, False]])), "name or a whole number, not True"),
        (("ABC", np.array([0, 1, 2])), "even for one ballot"),
        (("123", [[1, 2]]), "may be a name or an index"),
        (([2, 0, 1], [[0, 1, 2]]), "may be a name or an index"),
        (([1, 2, 3], [[1, 2, 0]]), "0 is not a candidate"),
        (("AB", [{"A": 2, "B": 1}]), "best first, not a dict"),
        (("AB", [{0: 2, 1: 1}]), "best first, not a dict"),
        (("AB", [0, 1]), "even for one ballot"),
        (("AB", [{"A", "B"}]), "best first, not a set"),
        (("AB", Counter({("A", "B"): 3})), r"values\(\) as the counts"),
        (("AB", Polars({"x": ["A"]})), "rules.read"),
        (("AB", "a.csv"), "rules.read"),
        (("AB", None), "not None"),
        ((None, []), "list of names, not None"),
        (([["A", "B"]], ["A", "B"]), "not a list"),
        (("AB", [[0]], 3), "a number for each ranking"),
        (("AB", [[0]], np.array([NAN])), "whole number"),
        (("AB", [[0], [0]], np.array([2**62, 2**62])), "limit of 100,000,000"),
    ],
)
def test_rankings_that_could_be_misread_are_refused(arguments, message):
    with pytest.raises(InputError, match=message):
        Profile.from_rankings(*arguments)


def test_rows_are_flat_and_plain():
    rows = rules.count(typed("AB", "3: A B", "1: B A"), ["fb2", "g"], phi=0.5).rows()
    figures = ["probability", "risk", "log_probability", "log_risk", "score", "lottery"]
    empty = dict.fromkeys([*figures, "phi", "error"])

    def bayes(chance):
        logs = {"log_probability": np.log(chance), "log_risk": np.log(1 - chance)}
        return empty | logs | {"probability": chance, "risk": 1 - chance, "phi": 0.5, "error": 0}

    first = {"place": 1, "candidate": "A", "winner": "yes", "settled": True}
    second = {"place": 2, "candidate": "B", "winner": "no", "settled": True}
    assert rows == [
        pytest.approx({"rule": "fb2"} | first | bayes(0.8)),
        pytest.approx({"rule": "fb2"} | second | bayes(0.2)),
        {"rule": "g"} | first | empty | {"score": 0},
        {"rule": "g"} | second | empty | {"score": 2},
    ]


def test_every_rule_has_plain_rows_and_a_table():
    outcome = rules.count(typed("ABC", "1: A B C", "1: B C A", "1: C A B"), rules.RULES)
    rows = outcome.rows()
    assert (len(rows), len({tuple(row) for row in rows})) == (3 * len(rules.RULES), 1)
    kinds = {type(value) for row in rows for value in row.values()}
    assert kinds == {str, int, float, bool, type(None)}
    assert Page(outcome).tags["td"] == 5 * len(rules.RULES)


class Page(HTMLParser):
    def __init__(self, outcome):
        super().__init__()
        self.tags, self.texts = Counter(), []
        self.feed(outcome._repr_html_())

    def handle_starttag(self, tag, attrs):
        self.tags[tag] += 1

    def handle_data(self, data):
        self.texts.append(data)


def test_an_outcome_prints_briefly():
    outcome = rules.count(typed("AB", "3: A B", "1: B A"), ["kemeny", "fb1"], phi=0.5)
    expected = "Outcome of 4 ballots, 2 candidates\n  kemeny  A\n  fb1     A (probability 80.0%)"
    assert (repr(outcome), str(outcome)) == (expected, expected)
    assert repr(outcome.tally.profile) == "Profile(candidates=('A', 'B'), ballots=4)"
    assert repr(rules.count(PROFILE, [])) == "Outcome of 3 ballots, 3 candidates"
    assert Page(rules.count(PROFILE, [])).tags["td"] == 0


def test_names_stay_text_in_the_table():
    bold, other = "<b>&amp;", "$5 </td> $6"
    page = Page(rules.count(Profile.from_rankings([bold, other], [[bold]]), ["g"]))
    assert set(page.tags) == {"div", "table", "caption", "thead", "tbody", "tr", "th", "td"}
    assert page.texts == [
        *("1 ballot, 2 candidates", "Smallest defeats (g)", "Result", bold),
        *(bold, "1 (score 0)", other, "2 (score 1)", "Notes", "Defeats total 0"),
    ]


def test_a_thousand_tied_candidates_flood_nothing():
    profile = Profile.from_rankings(names(1000), [[]])
    outcome = rules.count(profile, ["g", "borda"])
    parts = [profile, outcome, outcome.tally, outcome.results, outcome.warnings, outcome.report()]
    assert max(len(repr(part)) for part in parts) < 3_000
    page = Page(outcome)
    assert (page.tags["tr"], "outcome.rows() has 980 more candidates." in page.texts) == (23, True)


def test_an_explanation_floods_nothing():
    explanation = rules.explain(rules.count(noisy_profile(0, 40, 9, 2), "fb2"), "fb2", time_limit=1)
    assert len(repr(explanation)) < 4_000


def test_settings_of_other_types_work_where_their_meaning_is_plain():
    def count(*arguments, **options):
        return json.dumps(rules.count(PROFILE, *arguments, **options).document())

    plain = count(["stv"], phi=0.5, seats=2, seated=["Zoë"], time_limit=5)
    assert count("stv", phi="0.5", seats=np.int64(2), seated="Zoë", time_limit="5") == plain
    assert (
        count(np.array(["stv"]), phi=np.float32(0.5), seats=2.0, seated={"Zoë"}, time_limit=5)
        == plain
    )
    assert count("g", phi="auto", seats=None, unranked=None, seated=None) == count(["g"])


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda _: rules.read(b"A > B"), "not bytes. .* rules.read_bytes"),
        (lambda _: rules.read(TEXT), "io.StringIO"),
        (lambda _: rules.read("A > B > " * 1000), "io.StringIO"),
        (lambda _: rules.read([["A"]]), "not a list. .*from_rankings"),
        (lambda _: rules.read(np.eye(2)), "not an array. .*from_rankings"),
        (lambda _: rules.read(None), "a path, an open file or a data frame, not None"),
        (lambda _: rules.read(Frame({})), "pandas or polars"),
        (lambda _: rules.read(Pandas({})), "no columns"),
        (lambda _: rules.read(Series([["A;B"]])), "from_rankings"),
        (lambda _: rules.read(io.StringIO()), "empty"),
        (lambda _: rules.read_bytes(b"A > B", {"best": "highest"}), "ReadOptions"),
        (lambda _: Profile(("A",), [["A"]]), "from_rankings"),
        (lambda _: rules.count("a.csv"), r"rules.read\(file\).profile"),
        (lambda _: rules.count(Path("a.csv")), r"not a path. Use rules.read\(file\).profile"),
        (lambda _: rules.count(Pandas({})), r"rules.read\(frame\).profile"),
        (lambda _: rules.count(rules.read_bytes(b"A > B")), "not a Reading. Use its .profile"),
        (lambda _: rules.count([["A"]]), "from_rankings"),
        (lambda _: rules.count(PROFILE, None), "rules as ids"),
        (lambda _: rules.count(PROFILE, rules.RULES.values()), "not a Rule"),
        (lambda _: rules.count(PROFILE, phi="half"), "“half” is not"),
        (lambda _: rules.count(PROFILE, phi=[0.5]), "such as 0.5, not a list"),
        (lambda _: rules.count(PROFILE, seats=1.5), "whole number, 1 or more, not 1.5"),
        (lambda _: rules.count(PROFILE, seats="2"), "not the text “2”"),
        (lambda _: rules.count(PROFILE, "stv", seated="Cy"), "“Cy” is not a candidate"),
        (lambda _: rules.count(PROFILE, time_limit=None), "seconds above 0, not None"),
        (lambda _: rules.count(PROFILE, watch=True), "a function"),
        (lambda outcome: rules.count(PROFILE, earlier=outcome), r"\.results"),
        (lambda _: rules.Tally.of([["A"]]), "Pass a Profile"),
        (lambda _: rules.Tally.of(PROFILE, "first"), "“last” or “ignored”"),
        (lambda _: rules.explain(PROFILE, "g"), "Outcome that rules.count returns"),
        (lambda outcome: rules.explain(outcome, ["g"]), "one rule's id"),
        (lambda outcome: rules.explain(outcome, "g", time_limit=None), "time limit"),
        (lambda outcome: rules.Explanation("g").added_to(outcome), r"outcome.document\(\)"),
        (lambda outcome: rules.confidence(outcome, "g"), "added_to"),
        (
            lambda outcome: rules.confidence(
                rules.Explanation("g").added_to(outcome.document()), "fb1"
            ),
            "“fb1” is not among the rules",
        ),
    ],
)
def test_a_wrong_type_is_told_what_to_pass(call, message):
    outcome = rules.count(PROFILE, "g")
    with pytest.raises(InputError, match=message):
        call(outcome)
