"""Taking a BLT file apart, with the comments and options that OpenSTV and droop add to it."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import chain, islice

from rules.errors import InputError
from rules.formats.text import OR_STOP, Line, lines
from rules.prose.words import counted

NOT_A_BALLOT = "A ballot is a count, candidates' numbers and 0 on one line, as in “3 2 1 0”."

_HEAD = re.compile(r"(\d++)\s++(\d++)(?![^\s,#])[\s,]*+(.*)")
_AFTER_HEAD = re.compile(r'$|[#\[]|.*?\s0\s++0\s++"')
"""Nothing, a comment, an option, or all the ballots on the same line."""

_ID = r"\([^()]*+\)"
_BEFORE_NAMES_OR_COMMENT = re.compile(rf'(?:{_ID}|[^#"]|(?<=[^\W\d])#{OR_STOP})*+')
_STATEMENT = re.compile(
    rf"""  \[ [^\]]*+ \]?                                   # an option, which may be left open
         | -\d++ (?!\S)                                     # a withdrawal
         | (?:{_ID} \s*+ | \S++ \s++)                       # a ballot,
           (?:(?!0(?!\S)) \S++ \s*+ {OR_STOP})*+ 0?         # up to its 0
         | \S++""",
    re.VERBOSE,
)

_OUTSIDE_COMMENT = re.compile(r'"[^"]*+"|(?<!\S)#.*|(?<!\S)(?P<opens>/\*)')
_INSIDE_COMMENT = re.compile(r"(?<!\S)(?P<opens>/\*)|\*/(?!\S)")

_LABELLED = re.compile(r"#\s*alternative\s+name\s*\d+\s*:(.*)", re.IGNORECASE)
_STRING = re.compile(rf'"((?:[^"]|""{OR_STOP})*+)"')
_STRINGS = re.compile(rf"((?:{_STRING.pattern}[\s,]*+{OR_STOP})++)(#.*)?")
_WRAPPED_STRING = re.compile(r'^"[^"]*+"$', re.MULTILINE)


def is_blt(start: Sequence[str]) -> bool:
    """Whether the first line that is no comment holds two numbers."""
    with suppress(InputError):
        return bool(_AFTER_HEAD.match(_head(_without_block_comments(enumerate(start)))[1][3]))
    return False


class Parts:
    """A file's head, then its `statements`, then its `names_and_title`, to be read in that order.

    `line` is the number of the last line read.
    """

    def __init__(self, text: str) -> None:
        body = _without_block_comments(lines(text)) if "/*" in text else lines(text)
        self.line, head = _head(body)
        self.candidates, self.seats = head[1], head[2]
        self._rest: Iterator[Line] = chain([(self.line, head[3])], body)

    def statements(self) -> Iterator[Line]:
        """Each `[option]`, withdrawal and ballot, up to the 0 that ends them all."""
        open_option: list[str] = []
        opened_at = 0
        for number, line in self._rest:
            self.line = number
            line, names = _split_off_names(line)
            if open_option:
                words, closed, line = line.partition("]")
                open_option.append(words.strip())
                if closed:
                    yield opened_at, " ".join(filter(None, open_option)) + "]"
                    open_option = []
            statements = _STATEMENT.findall(line)
            for statement in statements:
                if statement == "0":
                    self._start_names(names, after_ballot=len(statements) > 1)
                    return
                if statement[0] == "[" and statement[-1] != "]":
                    open_option, opened_at = [statement.strip()], self.line
                else:
                    yield self.line, statement
            if names and not open_option:
                raise InputError(NOT_A_BALLOT, line=self.line)
        if open_option:
            raise InputError("An option is opened with “[” and never closed.", line=opened_at)
        raise InputError(
            "The ballots must end with a line “0”. The file may have been cut short.",
            line=self.line,
        )

    def _start_names(self, names: str, after_ballot: bool) -> None:
        rest = chain([(self.line, names)], self._rest)
        self._rest = ((n, line) for n, line in rest if _is_name(line))
        if after_ballot:
            # Unless a quoted name follows, “3 1 0 0” is likelier to be a ballot with a 0 too many.
            first = next(self._rest, (self.line, ""))
            if not first[1].startswith('"'):
                raise InputError(NOT_A_BALLOT, line=self.line)
            self._rest = chain([first], self._rest)

    def names_and_title(self, candidates: int) -> tuple[list[str], str]:
        """One on each line, where a party may follow a name. Failing that, one in each quote."""
        # Twice the lines needed leave room for strings that run on to the next line.
        tail = "\n".join(line for _, line in islice(self._rest, 2 * (candidates + 1)))
        joined = _WRAPPED_STRING.sub(lambda string: string[0].replace("\n", " "), tail)
        own = joined.split("\n")[: candidates + 1] if joined else []
        quotes = [_strings(line) for line in own]
        strings = list(chain(*quotes))
        one_in_each_quote = len(own) < len(strings) == candidates + 1
        # A source and a comment may follow the title, and so add to both lines and quotes.
        all_on_first_line = candidates > 2 and bool(own) and len(quotes[0]) >= candidates
        if len(own) >= candidates and not one_in_each_quote and not all_on_first_line:
            strings = [_name(line) for line in own]
        if len(strings) < candidates:
            raise InputError(
                f"After this line, {counted(candidates, 'name')} should follow, one on each line.",
                line=self.line,
            )
        return strings[:candidates], "".join(strings[candidates : candidates + 1])


def _head(body: Iterator[Line]) -> tuple[int, re.Match[str]]:
    number, line = next(((n, line) for n, line in body if line[0] != "#"), (1, ""))
    if not (head := _HEAD.fullmatch(line)):
        raise InputError("A BLT file starts with the numbers of candidates and seats.", line=number)
    return number, head


def _without_block_comments(body: Iterable[Line]) -> Iterator[Line]:
    """droop's `/* comments */` may nest and span lines, but not start inside quotes or a word."""
    depth = opened_at = 0
    for number, line in body:
        kept, at = [], 0
        while mark := (_INSIDE_COMMENT if depth else _OUTSIDE_COMMENT).search(line, at):
            if depth:
                depth += 1 if mark["opens"] else -1
            elif mark["opens"]:
                kept.append(line[at : mark.start()])
                depth, opened_at = 1, number
            else:
                kept.append(line[at : mark.end()])
            at = mark.end()
        if line := "".join(kept if depth else [*kept, line[at:]]).strip():
            yield number, line
    if depth:
        raise InputError("A comment is opened with “/*” and never closed.", line=opened_at)


def _split_off_names(line: str) -> tuple[str, str]:
    """A line's statements, without commas or a `#` comment, and any quoted text after them."""
    rest = ""
    if ("#" in line or '"' in line) and (before := _BEFORE_NAMES_OR_COMMENT.match(line)):
        line, rest = before[0], line[before.end() :]
    return line.replace(",", " ").strip(), rest if rest.startswith('"') else ""


def _is_name(line: str) -> bool:
    return bool(_LABELLED.match(line) if line.startswith("#") else line.strip(","))


def _strings(line: str) -> list[str]:
    match = _STRINGS.fullmatch(line)
    return [text.replace('""', '"') for text in _STRING.findall(match[1])] if match else []


def _name(line: str) -> str:
    if labelled := _LABELLED.match(line):
        return labelled[1].rstrip(",")
    if strings := _strings(line):
        return " ".join([strings[0], *(f"({party})" for party in strings[1:] if party)])
    line = line.rstrip(", ")
    # Some programs quote a name without doubling the quotes inside it.
    return line.strip('"') if line.startswith('"') and line.endswith('"') else line
