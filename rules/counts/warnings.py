"""A warning: a code, whom it concerns, and the arguments for its sentence."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import combinations
from typing import Self

from rules.ballots.tally import Tally
from rules.counts.warning_kinds import KINDS, Arguments, Margin, Subject
from rules.documents import Document, parse
from rules.errors import InputError
from rules.prose.language import gettext
from rules.prose.sentence import sentence
from rules.prose.values import Brief
from rules.registry import RULES, rule_named

_CODES = {kind: code for code, kind in KINDS.items()}


@dataclass(frozen=True)
class PropertyWarning(Brief):
    """A finding with its evidence. `rule` is None if it concerns the ballots or several rules.

    Release 0.1.0 stored the `message` and no `arguments`.
    """

    code: str
    rule: str | None
    candidates: tuple[str, ...]
    margins: tuple[Margin, ...]
    arguments: Arguments | None = None
    message: str = sentence()

    @classmethod
    def of(
        cls,
        arguments: Arguments,
        rule: str | None = None,
        candidates: tuple[str, ...] = (),
        margins: tuple[Margin, ...] = (),
    ) -> Self:
        return cls(_CODES[type(arguments)], rule, candidates, margins, arguments)

    @property
    def line(self) -> str:
        """What it comes to, in one short line. The `message` has the evidence."""
        return gettext(KINDS[self.code].line).format(first="".join(self.candidates[:1]))

    @property
    def brief_message(self) -> str:
        """The `message`, with only the first few of many names and margins."""
        return self.arguments.say_briefly(self._subject) if self.arguments else self.message

    def word(self) -> str | None:
        return self.arguments.say(self._subject) if self.arguments else None

    @property
    def _subject(self) -> Subject:
        return Subject(RULES[self.rule].label if self.rule else "", self.candidates, self.margins)


class Warnings(tuple[PropertyWarning, ...]):
    """Several warnings. In JSON, each one's code says what type its arguments have."""

    @classmethod
    def gravest_first(cls, warnings: Iterable[PropertyWarning]) -> Self:
        order = list(KINDS)
        return cls(sorted(warnings, key=lambda warning: order.index(warning.code)))

    @classmethod
    def from_json(cls, data: object) -> Self:
        return cls(map(_parsed, parse(list[Document], data)))


def _parsed(data: Document) -> PropertyWarning:
    warning = parse(PropertyWarning, data | {"arguments": None})
    if warning.code not in KINDS:
        raise InputError(f"“{warning.code}” is not a kind of warning")
    if warning.rule is not None:
        rule_named(warning.rule)
    if data.get("arguments") is None:
        return warning
    return replace(warning, arguments=parse(KINDS[warning.code], data["arguments"]))


def margin_between(tally: Tally, a: str, b: str) -> Margin:
    """With the winner of the pair first."""
    margin = int(tally.margins[tally.candidates.index(a), tally.candidates.index(b)])
    return Margin(a, b, margin) if margin >= 0 else Margin(b, a, -margin)


def margins_among(tally: Tally, names: tuple[str, ...]) -> tuple[Margin, ...]:
    """The margins among the first few of some candidates."""
    return compared(tally, (margin_between(tally, a, b) for a, b in combinations(names[:4], 2)))


def compared(tally: Tally, margins: Iterable[Margin]) -> tuple[Margin, ...]:
    """Without the pairs that no ballot compares, which a margin of 0 would call level."""
    at = tally.candidates.index
    return tuple(m for m in margins if m.margin or tally.wins[at(m.over), at(m.under)])
