"""How known programs head the column of a candidate."""

import re
from dataclasses import dataclass

from rules.formats.tables.top import Top
from rules.prose.words import one_line

OUR_HEADING = "Rank of [{}]"
"""How Credence heads one, so that no name can be taken for anything else."""
OURS = "Credence"


@dataclass(frozen=True)
class Export:
    """`heading` has the groups `name`, and perhaps `question` and `rank`."""

    source: str
    heading: str
    sign: str = ""
    """What some cell of the header must be, where other tables could have such headings."""
    question_above: bool = False


EXPORTS = (
    Export(OURS, r"(?i)Rank of \[(?P<name>.*)\]"),
    Export(
        "Clear Ballot",
        r"Choice_\d+_\d+:(?P<question>.*?):(?P<rank>\d{1,4}):[^:]*Winners[^:]*:(?P<name>.*):[^:]*",
    ),
    Export("Dominion", r"(?P<name>.+?) ?\((?P<rank>\d{1,3})\)", question_above=True),
    Export("BetterVoting", r"(?P<question>.+?)!!(?P<name>.+)"),
    Export(
        "Qualtrics",
        r"(?P<question>.+?) [-–—] (?P<name>.+)",
        sign=r'Q[\w.]{1,9}_\d+|ResponseId|\{"ImportId".*',
    ),
    Export("SurveyMonkey", r"(?P<name>.+)", sign=r"Respondent ?_?ID", question_above=True),
    Export("Google Forms, LimeSurvey", r"(?P<question>[^\[]*?) ?\[(?P<name>.+)\]"),
    Export("Jotform", r"(?P<question>.+?) >> (?P<name>.+)"),
)
_LONGEST = 2_000


@dataclass(frozen=True)
class Label:
    """What a heading says in the manner of its `source`."""

    source: str
    question: str
    name: str
    rank: int


def labels(top: Top) -> dict[int, Label]:
    """The label of each column that has one in the last rows of the header."""
    found: dict[int, Label] = {}
    cells = [cell for _, row in top.sheet.sample[: top.start] for cell in row]
    for export in EXPORTS:
        if export.sign and not any(re.fullmatch(export.sign, cell, re.I) for cell in cells):
            continue
        # Dominion has a row of parties under that of names.
        for level in range(len(top.head))[::-1][: 2 if "<rank>" in export.heading else 1]:
            above = top.head[level - 1] if level and export.question_above else []
            # A question may stand over its first column only.
            over = ""
            for at, cell in enumerate(top.head[level][: top.width]):
                over = one_line("".join(above[at : at + 1])) or over
                if match := re.fullmatch(export.heading, one_line(cell[:_LONGEST])):
                    part = match.groupdict("")
                    question, rank = part.get("question", over), int(part.get("rank", 0))
                    found.setdefault(at, Label(export.source, question, part["name"], rank))
    return found
