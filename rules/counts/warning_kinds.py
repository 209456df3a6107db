"""Each warning's arguments, and the sentence that is made from them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import ClassVar

from rules.prose.language import gettext, gettext_noop, ngettext, pgettext
from rules.prose.numbers import local, phi_value, whole
from rules.prose.words import listed
from rules.registry import RULES
from rules.settings import Unranked

_MARGINS, _NAMES = 3, 4
"""The most that a brief sentence spells out."""


@dataclass(frozen=True)
class Margin:
    """`over` is above `under` on `margin` more ballots than the reverse."""

    over: str
    under: str
    margin: int

    def __str__(self) -> str:
        if not self.margin:
            return gettext("{over} is level with {under}").format(over=self.over, under=self.under)
        return ngettext(
            "{over} beats {under} by {number} vote",
            "{over} beats {under} by {number} votes",
            self.margin,
        ).format(over=self.over, under=self.under, number=whole(self.margin))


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
    line = gettext_noop("No ballot prefers one to another.")

    def say(self, subject: Subject) -> str:
        return gettext("No ballot prefers one candidate to another, so nobody is ahead.")


@dataclass(frozen=True)
class PassedOver(Arguments):
    """The first candidate cannot win. The others do or, if it is not `settled`, may."""

    settled: bool

    def _parts(self, subject: Subject) -> dict[str, str]:
        who = listed(subject.names[1:], "and" if self.settled else "or")
        return {"first": subject.names[0], "rule": subject.rule, "names": who}


@dataclass(frozen=True)
class MajorityWinnerLoses(PassedOver):
    """`no_opinion` is true if some of those first places say nothing against any rival."""

    line = gettext_noop("{first} has a majority, yet loses.")

    firsts: int
    ballots: int
    no_opinion: bool

    def say(self, subject: Subject) -> str:
        finding = ngettext(
            "{first} is ranked first on {firsts} of {number} ballot, a majority, yet {rule} "
            "prefers {names}.",
            "{first} is ranked first on {firsts} of {number} ballots, a majority, yet {rule} "
            "prefers {names}.",
            self.ballots,
        ).format(firsts=whole(self.firsts), number=whole(self.ballots), **self._parts(subject))
        why = gettext("Unranked means no opinion, so a ballot says nothing of those it leaves out.")
        return f"{finding} {why}" if self.no_opinion else finding


@dataclass(frozen=True)
class CondorcetWinnerLoses(PassedOver):
    line = gettext_noop("{first} beats every rival, yet loses.")

    def say(self, subject: Subject) -> str:
        finding = gettext(
            "{first} beats every other candidate head to head, yet {rule} prefers {names}."
        )
        return finding.format(**self._parts(subject)) + subject.evidence


@dataclass(frozen=True)
class Unsettled(Arguments):
    line = gettext_noop("The count has not settled who wins.")

    def say(self, subject: Subject) -> str:
        return ngettext(
            "{rule} has not settled who wins. {names} may still win.",
            "{rule} has not settled who wins. {names} may still win.",
            len(subject.names),
        ).format(rule=subject.rule, names=listed(subject.names))


@dataclass(frozen=True)
class NeverCompared(Arguments):
    line = gettext_noop("Nobody compared {first} with any rival.")

    def say(self, subject: Subject) -> str:
        return gettext(
            "No ballot puts {names} above or below anyone. "
            "With no defeats, a candidate can come first without a single vote."
        ).format(names=listed(subject.names, "or"))


@dataclass(frozen=True)
class Tie(Arguments):
    """Under some `rules`, for the `seats_left`, which is None in a contest for one seat."""

    line = gettext_noop("There is an exact tie.")

    rules: tuple[str, ...]
    seats_left: int | None

    def say(self, subject: Subject) -> str:
        parts = {"names": listed(subject.names), "rules": _labels(self.rules)}
        if self.seats_left:
            finding = ngettext(
                "{names} tie exactly for {number} seat under {rules}.",
                "{names} tie exactly for {number} seats under {rules}.",
                self.seats_left,
            ).format(number=whole(self.seats_left), **parts)
        else:
            finding = gettext("{names} tie exactly under {rules}.").format(**parts)
        return finding + subject.evidence


@dataclass(frozen=True)
class Choice:
    winners: tuple[str, ...]
    rules: tuple[str, ...]

    def __str__(self) -> str:
        # Translators: Who wins according to some counting rules.
        clause = gettext("{names} by {rules}")
        return clause.format(names=listed(self.winners), rules=_labels(self.rules))


@dataclass(frozen=True)
class RulesDisagree(Arguments):
    line = gettext_noop("The rules disagree on who wins.")

    choices: tuple[Choice, ...]

    def say(self, subject: Subject) -> str:
        choices = pgettext("between clauses", "; ").join(map(str, self.choices))
        finding = gettext("The rules choose differently: {choices}.").format(choices=choices)
        return finding + subject.evidence

    def say_briefly(self, subject: Subject) -> str:
        if sum(len(each.winners) for each in self.choices) <= _NAMES:
            return super().say_briefly(subject)
        disputed = [n for n in subject.names if any(n not in c.winners for c in self.choices)]
        names = listed(disputed, "or", most=_NAMES)
        return gettext("Some rules choose {names}, and others do not.").format(names=names)


@dataclass(frozen=True)
class Cycle(Arguments):
    def say_briefly(self, subject: Subject) -> str:
        """Part of a circle would show nothing."""
        return self.say(subject)


@dataclass(frozen=True)
class CycleAtSeats(Cycle):
    """A circle that reaches a seat. `at_top` is true if nobody is above it."""

    line = gettext_noop("Majorities run in a circle.")

    at_top: bool

    def say(self, subject: Subject) -> str:
        if self.at_top:
            finding = gettext("Majorities run in a circle, so nobody beats everyone: {margins}.")
        else:
            finding = gettext(
                "Among those in reach of a seat, majorities run in a circle: {margins}."
            )
        return finding.format(margins=subject.listed_margins)


@dataclass(frozen=True)
class LowerCycle(Cycle):
    line = gettext_noop("Below the leaders, majorities run in a circle.")

    def say(self, subject: Subject) -> str:
        finding = gettext("Below the leaders, majorities run in a circle: {margins}.")
        return finding.format(margins=subject.listed_margins)


@dataclass(frozen=True)
class Misfit(Arguments):
    """Either how far voters fall into `camps`, or the lead that the model `expected` of a pair."""

    line = gettext_noop("The models fit these voters poorly.")

    camps: float | None
    expected: int

    def say(self, subject: Subject) -> str:
        if self.camps is not None:
            evidence = gettext(
                "Voters fall into camps: they differ {times} times as much as noisy judges of one "
                "true order would."
            ).format(times=local(f"{self.camps:.1f}"))
        else:
            (real,) = subject.margins
            evidence = ngettext(
                "The ballots are not like noisy views of one true order: {over} leads {under} by "
                "{number} vote, where that would put {favoured} ahead by about {expected}.",
                "The ballots are not like noisy views of one true order: {over} leads {under} by "
                "{number} votes, where that would put {favoured} ahead by about {expected}.",
                real.margin,
            ).format(
                over=real.over,
                under=real.under,
                number=whole(real.margin),
                favoured=subject.names[1 if self.expected < 0 else 0],
                expected=whole(abs(self.expected)),
            )
        conclusion = gettext("So the model's probabilities may be too confident.")
        return f"{evidence} {conclusion}"


@dataclass(frozen=True)
class Change(Arguments):
    """Under some condition, those who are `losing` their seats give way to those `gaining`."""

    losing: tuple[str, ...]
    gaining: tuple[str, ...]

    def say(self, subject: Subject) -> str:
        who = listed(self.gaining, "and" if len(self.gaining) == len(self.losing) else "or")
        return self._say(subject, rule=subject.rule, gaining=who, losing=listed(self.losing))

    def _say(self, subject: Subject, **parts: str) -> str:
        raise NotImplementedError


@dataclass(frozen=True)
class DependsOnPhi(Change):
    """The change comes for φ from `low` to `high`, which overlaps the `supported` range."""

    line = gettext_noop("It turns on how reliable voters are.")

    supported: tuple[float, float]
    low: float
    high: float

    def _say(self, subject: Subject, **parts: str) -> str:
        least, most = map(phi_value, self.supported)
        support = gettext("The ballots support a noise φ from {least} to {most}.")
        if not self.low:
            change = gettext("With φ below {high}, {rule} would elect {gaining}, not {losing}.")
        elif self.high < 1:
            change = gettext(
                "With φ from {low} to {high}, {rule} would elect {gaining}, not {losing}."
            )
        else:
            change = gettext("With φ above {low}, {rule} would elect {gaining}, not {losing}.")
        return f"{support} {change}".format(
            least=least, most=most, low=phi_value(self.low), high=phi_value(self.high), **parts
        )


@dataclass(frozen=True)
class DependsOnUnranked(Change):
    line = gettext_noop("It turns on what unranked means.")

    unranked: Unranked

    def _say(self, subject: Subject, **parts: str) -> str:
        if self.unranked == "last":
            change = gettext(
                "If unranked candidates were tied for last, {rule} would elect {gaining}, not "
                "{losing}."
            )
        else:
            change = gettext(
                "If unranked candidates were left out of every comparison, {rule} would elect "
                "{gaining}, not {losing}."
            )
        return change.format(**parts)


@dataclass(frozen=True)
class Spoiler(Change):
    line = gettext_noop("Without {first}, another would win.")

    def _say(self, subject: Subject, **parts: str) -> str:
        return gettext(
            "If {first}, who lost, had not stood, {rule} would elect {gaining}, not {losing}."
        ).format(first=subject.names[0], **parts)


@dataclass(frozen=True)
class Inconsistent(Arguments):
    """The files `together` have other winners. Each flag says whether there is a tie.

    No election has this warning or the next, so neither is translated.
    """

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
