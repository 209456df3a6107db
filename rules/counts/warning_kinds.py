"""Each warning's arguments, and the sentence that is made from them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import ClassVar

from rules.prose.numbers import phi_value
from rules.prose.words import counted, listed
from rules.registry import RULES
from rules.settings import Unranked

_MARGINS, _NAMES = 3, 4
"""The most that a brief sentence spells out."""
_READINGS = {"last": "tied for last", "ignored": "left out of every comparison"}


@dataclass(frozen=True)
class Margin:
    """`over` is above `under` on `margin` more ballots than the reverse."""

    over: str
    under: str
    margin: int

    def __str__(self) -> str:
        if not self.margin:
            return f"{self.over} is level with {self.under}"
        return f"{self.over} beats {self.under} by {counted(self.margin, 'vote')}"


@dataclass(frozen=True)
class Subject:
    """What every warning has: a rule's label, some candidates, and the margins among them."""

    rule: str
    names: Sequence[str]
    margins: Sequence[Margin]

    @property
    def evidence(self) -> str:
        """The margins as a sentence, after a space. Empty if nobody compared these candidates."""
        return f" {self.listed_margins}." if self.margins else ""

    @property
    def listed_margins(self) -> str:
        return listed([str(margin) for margin in self.margins])


@dataclass(frozen=True)
class Arguments:
    """What one kind of warning needs besides its subject."""

    line: ClassVar[str]
    """The warning in one short line, with no evidence. `{first}` is its first candidate."""

    def say(self, subject: Subject) -> str:
        raise NotImplementedError

    def say_briefly(self, subject: Subject) -> str:
        """The same for a page, with no long run of names."""
        return self.say(replace(subject, margins=subject.margins[:_MARGINS]))


@dataclass(frozen=True)
class NoPreferences(Arguments):
    line = "No ballot prefers one to another."

    def say(self, subject: Subject) -> str:
        return "No ballot prefers one candidate to another, so nobody is ahead."


@dataclass(frozen=True)
class PassedOver(Arguments):
    """The first candidate cannot win. The others do or, if it is not `settled`, may."""

    settled: bool

    def _choice(self, subject: Subject) -> str:
        who = listed(subject.names[1:], "and" if self.settled else "or")
        return f"{subject.rule} prefers {who}"


@dataclass(frozen=True)
class MajorityWinnerLoses(PassedOver):
    """`no_opinion` is true if some of those first places say nothing against any rival."""

    line = "{first} has a majority, yet loses."

    firsts: int
    ballots: int
    no_opinion: bool

    def say(self, subject: Subject) -> str:
        why = " Unranked means no opinion, so a ballot says nothing of those it leaves out."
        return (
            f"{subject.names[0]} is ranked first on {self.firsts:,} of "
            f"{counted(self.ballots, 'ballot')}, a majority, yet {self._choice(subject)}."
            f"{why if self.no_opinion else ''}"
        )


@dataclass(frozen=True)
class CondorcetWinnerLoses(PassedOver):
    line = "{first} beats every rival, yet loses."

    def say(self, subject: Subject) -> str:
        return (
            f"{subject.names[0]} beats every other candidate head to head, yet "
            f"{self._choice(subject)}.{subject.evidence}"
        )


@dataclass(frozen=True)
class Unsettled(Arguments):
    line = "The count has not settled who wins."

    def say(self, subject: Subject) -> str:
        return f"{subject.rule} has not settled who wins. {listed(subject.names)} may still win."


@dataclass(frozen=True)
class NeverCompared(Arguments):
    line = "Nobody compared {first} with any rival."

    def say(self, subject: Subject) -> str:
        return (
            f"No ballot puts {listed(subject.names, 'or')} above or below anyone. "
            "With no defeats, a candidate can come first without a single vote."
        )


@dataclass(frozen=True)
class Tie(Arguments):
    """Under some `rules`, for the `seats_left`, which is None in a contest for one seat."""

    line = "There is an exact tie."

    rules: tuple[str, ...]
    seats_left: int | None

    def say(self, subject: Subject) -> str:
        prize = f" for {counted(self.seats_left, 'seat')}" if self.seats_left else ""
        return (
            f"{listed(subject.names)} tie exactly{prize} under {_labels(self.rules)}."
            f"{subject.evidence}"
        )


@dataclass(frozen=True)
class Choice:
    winners: tuple[str, ...]
    rules: tuple[str, ...]


@dataclass(frozen=True)
class RulesDisagree(Arguments):
    line = "The rules disagree on who wins."

    choices: tuple[Choice, ...]

    def say(self, subject: Subject) -> str:
        clauses = [f"{listed(each.winners)} by {_labels(each.rules)}" for each in self.choices]
        return f"The rules choose differently: {'; '.join(clauses)}.{subject.evidence}"

    def say_briefly(self, subject: Subject) -> str:
        if sum(len(each.winners) for each in self.choices) <= _NAMES:
            return super().say_briefly(subject)
        disputed = [n for n in subject.names if any(n not in c.winners for c in self.choices)]
        return f"Some rules choose {listed(disputed, 'or', most=_NAMES)}, and others do not."


@dataclass(frozen=True)
class Cycle(Arguments):
    def say_briefly(self, subject: Subject) -> str:
        """Part of a circle would show nothing."""
        return self.say(subject)


@dataclass(frozen=True)
class CycleAtSeats(Cycle):
    """A circle that reaches a seat. `at_top` is true if nobody is above it."""

    line = "Majorities run in a circle."

    at_top: bool

    def say(self, subject: Subject) -> str:
        if self.at_top:
            return (
                f"Majorities run in a circle, so nobody beats everyone: {subject.listed_margins}."
            )
        return (
            f"Among those in reach of a seat, majorities run in a circle: {subject.listed_margins}."
        )


@dataclass(frozen=True)
class LowerCycle(Cycle):
    line = "Below the leaders, majorities run in a circle."

    def say(self, subject: Subject) -> str:
        return f"Below the leaders, majorities run in a circle: {subject.listed_margins}."


@dataclass(frozen=True)
class Misfit(Arguments):
    """Either how far voters fall into `camps`, or the lead that the model `expected` of a pair."""

    line = "The models fit these voters poorly."

    camps: float | None
    expected: int

    def say(self, subject: Subject) -> str:
        if self.camps is not None:
            evidence = (
                f"Voters fall into camps: they differ {self.camps:.1f} times as much as noisy "
                "judges of one true order would."
            )
        else:
            (real,) = subject.margins
            favoured = subject.names[1 if self.expected < 0 else 0]
            evidence = (
                f"The ballots are not like noisy views of one true order: {real.over} leads "
                f"{real.under} by {counted(real.margin, 'vote')}, where that would put {favoured} "
                f"ahead by about {abs(self.expected):,}."
            )
        return f"{evidence} So the model's probabilities may be too confident."


@dataclass(frozen=True)
class Change(Arguments):
    """Under some condition, those who are `losing` their seats give way to those `gaining`."""

    losing: tuple[str, ...]
    gaining: tuple[str, ...]

    def say(self, subject: Subject) -> str:
        who = listed(self.gaining, "and" if len(self.gaining) == len(self.losing) else "or")
        condition = self._condition(subject)
        return f"{condition}, {subject.rule} would elect {who}, not {listed(self.losing)}."

    def _condition(self, subject: Subject) -> str:
        raise NotImplementedError


@dataclass(frozen=True)
class DependsOnPhi(Change):
    """The change comes for φ from `low` to `high`, which overlaps the `supported` range."""

    line = "It turns on how reliable voters are."

    supported: tuple[float, float]
    low: float
    high: float

    def _condition(self, subject: Subject) -> str:
        least, most = map(phi_value, self.supported)
        start, end = phi_value(self.low), phi_value(self.high)
        where = f"from {start} to {end}" if self.high < 1 else f"above {start}"
        return (
            f"The ballots support a noise φ from {least} to {most}. "
            f"With φ {where if self.low else f'below {end}'}"
        )


@dataclass(frozen=True)
class DependsOnUnranked(Change):
    line = "It turns on what unranked means."

    unranked: Unranked

    def _condition(self, subject: Subject) -> str:
        return f"If unranked candidates were {_READINGS[self.unranked]}"


@dataclass(frozen=True)
class Spoiler(Change):
    line = "Without {first}, another would win."

    def _condition(self, subject: Subject) -> str:
        return f"If {subject.names[0]}, who lost, had not stood"


@dataclass(frozen=True)
class Inconsistent(Arguments):
    """The files `together` have other winners. Each flag says whether there is a tie."""

    line = "The files give another result together than apart."

    together: tuple[str, ...]
    tied_together: bool
    tied_alone: bool

    def say(self, subject: Subject) -> str:
        alone = "puts first" if self.tied_alone else "elects"
        together = "give a tie between" if self.tied_together else "elect"
        return (
            f"Under {subject.rule}, each file alone {alone} {listed(subject.names)}, "
            f"but together they {together} {listed(self.together)}."
        )


@dataclass(frozen=True)
class ConsistencyUnknown(Arguments):
    line = "There was not time to compare the files."

    def say(self, subject: Subject) -> str:
        return (
            f"Time ran out before {subject.rule} could be compared on each file and on all "
            "together."
        )


KINDS: dict[str, type[Arguments]] = {
    "inconsistent": Inconsistent,
    "consistency-unknown": ConsistencyUnknown,
    "no-preferences": NoPreferences,
    "majority-winner-loses": MajorityWinnerLoses,
    "condorcet-winner-loses": CondorcetWinnerLoses,
    "unsettled": Unsettled,
    "never-compared": NeverCompared,
    "tie": Tie,
    "depends-on-unranked": DependsOnUnranked,
    "depends-on-phi": DependsOnPhi,
    "spoiler": Spoiler,
    "rules-disagree": RulesDisagree,
    "cycle": CycleAtSeats,
    "model-misfit": Misfit,
    "lower-cycle": LowerCycle,
}
"""By code, the gravest first."""


def _labels(rules: Sequence[str]) -> str:
    return listed([RULES[rule].label for rule in rules])
