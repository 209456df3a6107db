"""Tables with reworded headings, more columns and another order give their tally or a question."""

import csv
import io
import random
from collections import Counter

import pytest

from rules import Ambiguous
from tests.rules.files import ballots, read

NAMES = ["Ines Marlow", "Tobin Reyes", "Wren", "Zoë", "Oak", "Quarry Lane"]
ORDINALS = ["First", "Second", "Third", "Fourth", "Fifth", "Sixth"]
SHORT = ["1st", "2nd", "3rd", "4th", "5th", "6th"]
RANK_HEADINGS = [
    lambda n: f"Rank {n + 1}",
    lambda n: f"{SHORT[n]} choice",
    lambda n: f"{ORDINALS[n]} preference",
    lambda n: f"Chair [{SHORT[n]} choice]",
    lambda n: f"r{n + 1}",
    lambda n: f"Choice {n + 1} ({45 + n})",
    lambda n: f"{n + 1}. Wahl",
    lambda n: f"Who is your {ORDINALS[n].lower()} pick?",
]
ASIDES = [" (optional)", " (required)", " - if any", " *", "", ""]
NO_RANK = ["Top choice", "Favourite", "Backup", "Last choice", "Another", "Gold", "Runner-up"]
COUNTS = ["Count", "Weight", "wt", "n", "Freq", "Anzahl", "People", "Number", "Total", "Times cast"]
SIDES = [("model_a", "model_b"), ("model_1", "model_2"), ("Left", "Right"), ("Home", "Away")]
SIDES += [("first", "second"), ("Player 1", "Player 2"), ("this", "that"), ("A", "B")]
VERDICTS = ["winner", "Choice", "result", "Who won?", "Sieger", "pick"]
EXTRAS = [
    (["Timestamp", "When", "Start time"], lambda rng, n: f"2031/05/04 19:{n % 60:02}:11"),
    (["ID", "#", "", "Paper No", "person", "Seq"], lambda rng, n: str(n + 1)),
    (["Email", "Contact"], lambda rng, n: f"v{n}@example.org"),
    (["Your name", "Name"], lambda rng, n: f"Person {chr(65 + n % 26) * (1 + n // 26)}"),
    (["Age", "How old?", "Alter"], lambda rng, n: str(rng.randint(18, 80))),
    (["Ward", "Batch No", "Table", "Guests"], lambda rng, n: str(rng.randint(1, 3))),
    (["Satisfaction", "How was it?"], lambda rng, n: str(rng.randint(1, 5))),
    (["Branch", "Region"], lambda rng, n: rng.choice(["North", "South", "East"])),
    (["Comments", "Anything else?"], lambda rng, n: rng.choice(["", "", "Good, thanks", "No"])),
    (["Member?", "Paid"], lambda rng, n: rng.choice(["TRUE", "FALSE"])),
    (
        ["Evenings"],
        lambda rng, n: "".join(d for d in ("Mon;", "Tue;", "Thu;") if rng.random() < 0.6),
    ),
    (["overvote_rank", "Notes"], lambda rng, n: ""),
]


def election(rng):
    """Rankings, of which the first two are whole and opposite, so that all names are in them."""
    names = rng.sample(NAMES, rng.randint(3, 6))
    lengths = [len(names)] * 3 + [len(names) - 1, 2]
    more = [rng.sample(names, rng.choice(lengths)) for _ in range(rng.choice([6, 10, 40]))]
    return names, [names, names[::-1], *more]


def tally(rankings, counts=None):
    found = Counter()
    for ranking, times in zip(rankings, counts or [1] * len(rankings), strict=True):
        found[" > ".join(ranking)] += times
    return found


def counted(rng, columns, rankings):
    if rng.random() < 0.6:
        return columns, tally(rankings)
    counts = [rng.choice([1, 1, 2, 3, 7, 20]) for _ in rankings[2:]] + [4, 9]
    return [*columns, [rng.choice(COUNTS), *map(str, counts)]], tally(rankings, counts)


def by_rank(rng):
    names, rankings = election(rng)
    style, columns = rng.choice(RANK_HEADINGS), []
    for n in range(len(names)):
        heading = (style if rng.random() < 0.8 else rng.choice(RANK_HEADINGS))(n)
        heading = rng.choice(NO_RANK[2 * bool(n) :]) if rng.random() < 0.1 else heading
        columns.append([heading + rng.choice(ASIDES), *("".join(r[n : n + 1]) for r in rankings)])
    return counted(rng, columns, rankings)


def by_candidate(rng):
    names, rankings = election(rng)
    style = rng.choice(["{}", "{}", "Chair [{}]", "Chair!!{}"])
    spelt = rng.choice([[str(n) for n in range(1, 7)], SHORT])
    columns = [
        [style.format(name), *(spelt[r.index(name)] if name in r else "" for r in rankings)]
        for name in names
    ]
    return counted(rng, columns, rankings)


def one_cell(rng):
    _, rankings = election(rng)
    between, end = rng.choice([(";", ";"), (";", ""), (" > ", ""), (", ", "")])
    heading = rng.choice(["Put these in order", "Ranking", "Reihenfolge", "Your vote?"])
    return counted(rng, [[heading, *(between.join(r) + end for r in rankings)]], rankings)


def ticks(rng):
    names, rankings = election(rng)
    style = rng.choice(["{0}({1})", "{0} rank {1}", "Choice_9_1:Chair:{1}:Winners 1:{0}:NON"])
    columns = [
        [style.format(name, n + 1), *(str(int(r[n : n + 1] == [name])) for r in rankings)]
        for name in names
        for n in range(len(names))
    ]
    return counted(rng, columns, rankings)


def pairwise(rng):
    _, rankings = election(rng)
    sides, flips = rng.choice(SIDES), [0, 1] + [rng.randint(0, 1) for _ in rankings[2:]]
    said = rng.choice([sides, sides, ("A", "B"), ("1", "2"), None])
    rows = [
        [r[flip], r[1 - flip], said[flip] if said else r[0]]
        for r, flip in zip(rankings, flips, strict=True)
    ]
    columns = [list(column) for column in zip([*sides, rng.choice(VERDICTS)], *rows, strict=True)]
    return columns, Counter(f"{r[0]} > {r[1]} |" for r in rankings)


def by_entry(rng):
    _, rankings = election(rng)
    header = [
        rng.choice(["Judge", "voter", "Reviewer name", "Who"]),
        rng.choice(["Entry", "candidate", "Film"]),
        rng.choice(["Rank", "place", "Rang"]),
    ]
    rows = [[f"J{j}", name, str(n)] for j, r in enumerate(rankings) for n, name in enumerate(r, 1)]
    return [list(column) for column in zip(header, *rows, strict=True)], tally(rankings)


def varied(layout, seed):
    rng = random.Random(f"{layout.__name__} {seed}")
    columns, expected = layout(rng)
    for headings, cell in rng.sample(EXTRAS, rng.randint(0, 4)):
        extra = [rng.choice(headings), *(cell(rng, n) for n in range(len(columns[0]) - 1))]
        columns.insert(rng.choice([0, len(columns)]), extra)
    if rng.random() < 0.5:
        rng.shuffle(columns)
    file = io.StringIO()
    csv.writer(file, delimiter=rng.choice(",,;\t")).writerows(zip(*columns, strict=True))
    return file.getvalue(), expected


LAYOUTS = [by_rank, by_candidate, one_cell, ticks, pairwise, by_entry]


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_varied_table_gives_its_tally_or_a_question_and_never_another_tally(layout):
    read_unasked = 0
    for seed in range(120):
        text, expected = varied(layout, seed)
        try:
            reading = read(text)
        except Ambiguous:
            continue
        assert ballots(reading) == expected, text
        assert ballots(read(text, **reading.mapping)) == expected, text
        read_unasked += 1
    assert read_unasked >= 30
