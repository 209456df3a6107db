"""What a heading says of its column."""

import re
from dataclasses import dataclass
from functools import lru_cache

from rules.formats.tables.cells import NUMBER, ORDINAL, RANK, value, word

COUNT = "Count"
_LONGEST = 2_000


class Vocabulary:
    """Words, any of which may stand in a heading, also as in `BallotID` or `ballot_id`."""

    def __init__(self, words: str) -> None:
        self._pattern = re.compile(rf"(?<![^\W\d])(?:{words})(?![^\W\d])")

    def within(self, heading: str) -> bool:
        """Whether the heading has one of the words."""
        return bool(self._pattern.search(spaced(heading)))

    def makes_up(self, heading: str, *others: "Vocabulary") -> bool:
        """Whether the heading has nothing but these words and the `others`."""
        rest = spaced(heading)
        for each in (self, *others):
            rest = each._pattern.sub("", rest)
        return bool(heading) and not any(map(str.isalpha, rest))

    def is_all_of(self, heading: str) -> bool:
        """Whether the heading is one of the words, and no more."""
        return bool(self._pattern.fullmatch(spaced(heading)))


@lru_cache(maxsize=1024)
def _spaced(heading: str) -> str:
    return word(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", heading))


def spaced(heading: str) -> str:
    """A heading as plain words.

    >>> spaced("PrecinctID"), spaced("overvote_rank")
    ('precinct id', 'overvote rank')
    """
    return _spaced(heading[:_LONGEST])


COUNTS = Vocabulary("count|weight|frequency|quantity|(number of )?(ballots|voters|votes)")
"""Alone, these surely head the number of ballots that a row stands for."""
MAYBE_COUNTS = Vocabulary(
    "counts?|cnt|weight(s|ed|ing)?|wg?t|freq(uency)?|qty|quantity|times|tally|shares?|ballots|voters"
    "|votes|multipl(ier|icity)|how many|(number|no|num|#)\\.? of"
    "|^(n|people|persons|electors|respondents)$"
)
BOOKKEEPING = Vocabulary(
    r"id|uid|no|nr|n°|num|number|#|code|key|index|serial|row|record|unnamed|imprinted|cvr|remade"
    r"|e-?mail|name|address|phone|zip|postcode|age|year|gender|class|grade|group|signature|member"
    r"|time|t(ime)?stamp|date|day|week|month|season|duration|seconds|status|progress|finished"
    r"|comments?|notes?|remarks?|feedback|suggestions?|anything|language|latitude|longitude|seed"
    r"|custom data|last page|^(select|please|which|what) .*"
    r"|precinct|ward|district|division|county|batch|tabulator|scanner|style|type|box position"
    r"|ballot|respondent|response|voter|user|worker|contest|prompt|turn|round|match|game|task|trial"
    r"|total|sum|average|avg|mean|median|points|score|overall"
    r"|^(final )?(rank|place|position)$|^.*\?$"
)
"""What forms and voting machines head other data with. A candidate's name may hold one too."""
NO_CANDIDATE = Vocabulary("overvote|has duplicate|display order|^.* - text$")
"""What BetterVoting and Qualtrics put among a question's own columns."""
JUDGES = Vocabulary("judges?|juror|jury|rater|reviewer|annotator|worker|assessor|evaluator|scorer")
VOTERS = Vocabulary("voter|ballot|member|respondent|participant|user|person|cvr")
ENTRIES = Vocabulary(
    "entry|entries|entrant|candidates?|nominee|contestant|competitor|applicant|options?|items?"
    "|alternative|project|proposal|submission|team|title|model"
)
SCORES = Vocabulary("scores?|points?|pts?|rate|ratings?|stars?|marks|total")
VERDICTS = Vocabulary(
    "winner|won|choice|chosen|preferred|preference|selected|better|verdict|result|outcome|label"
    "|vote|judge?ment|decision"
)
RANKS = Vocabulary(f"{RANK}|placing|order")
WORST_FIRST = Vocabulary(
    r"(worst|least|lowest|last)\b[\w ]{0,20} (to|->|→) (the |your )?(best|most|highest|first|fav.*)"
    r"|(worst|least \w+) (first|at the top|on top)"
    r"|\b1( ?= ?| is | being )(the )?(worst|least)"
)

_RANK_HEADINGS = [
    re.compile(rf"\b(?P<rank>{ORDINAL})[ -]?(?:{RANK})\b"),
    re.compile(rf"\b(?:{RANK})[ .#:-]{{0,3}}(?:no\.? ?)?(?P<rank>{NUMBER})\b"),
    re.compile(rf"(?<!\w)#?(?P<rank>\d{{1,4}})\.? ?(?:{RANK})\b"),
    re.compile(rf"^#?(?P<rank>{NUMBER})(?: ?\(.*\))?$"),
]
_NUMBERED_HEADINGS = [
    re.compile(rf"\b(?P<rank>{ORDINAL})\b(?![ -]?name)"),
    re.compile(r"^\D*?(?P<rank>\d\d?)\D*$"),
]
_ONLY_NUMBERED = re.compile(rf"(choice|pick)?\W*(?!{ORDINAL})\w+")


@dataclass(frozen=True)
class RankHeading:
    """A column's `rank`, and the `rest` of its heading."""

    rank: int
    rest: str
    plain: bool
    """Whether it is a rank even over numbers. “Choice 1” may be a candidate."""
    worded: bool
    """Whether it is a rank over names. “Q1” may be anything."""


def rank_in(heading: str) -> RankHeading | None:
    """The rank that a heading may give its column.

    >>> [rank_in(h).rank for h in ("rank1", "2ND CHOICE", "Q [Third Choice]", "Choice 4 (45)")]
    [1, 2, 3, 4]
    """
    # Some counting machines put a different serial number after each rank's heading.
    heading = re.sub(r"(?<=\w) ?\(\d{4,}\)$|(?<=\d) ?\(\d+\)$", "", word(heading[:_LONGEST]))
    heading = re.sub(r"\bpick one\b", "", heading)
    question, bracket, inner = heading.removesuffix("]").rpartition("[")
    texts = [(question, inner), ("", heading)] if bracket else [("", heading)]
    if aside := re.search(r"(?<=\w) ?\([^()]*\)$", heading):
        texts.insert(0, (aside[0], heading[: aside.start()]))
    for patterns, sure in ((_RANK_HEADINGS, True), (_NUMBERED_HEADINGS, False)):
        for beside, text in texts:
            # In “Position 2 Choice 1”, the first number is the contest's.
            matches = ([*pattern.finditer(text)] for pattern in patterns)
            if match := next((found[-1] for found in matches if found), None):
                start, end = match.span(0 if sure else "rank")
                rest = " ".join(re.findall(r"\w+", f"{beside} {text[:start]} {text[end:]}"))
                plain = sure and not _ONLY_NUMBERED.fullmatch(match[0])
                return RankHeading(value(match["rank"]), rest, plain, sure)
    return None


def is_other_data(heading: str) -> bool:
    """Whether a heading over numbers is likely to be no candidate's and no judge's."""
    numbered = re.fullmatch(r"\D+ ?\d+", heading) and VOTERS.within(heading)
    return (BOOKKEEPING.within(heading) or MAYBE_COUNTS.within(heading)) and not numbered
