"""What None of the above, caps and added options did to a result, in words."""

from collections.abc import Iterator, Sequence

from rules.election.count import ContestCount
from rules.election.outcome import ContestOutcome
from rules.election.selection import PassedOver
from rules.election.settings import ContestSettings
from rules.prose.language import gettext, ngettext
from rules.prose.numbers import whole
from rules.prose.words import all_of, counted


def as_shown(count: ContestCount, name: str, in_a_sentence: bool = False) -> str:
    """A candidate's name, or None of the above in the reader's language."""
    if not (count.selection and name == count.selection.restrictions.none):
        return name
    return gettext("“None of the above”") if in_a_sentence else gettext("None of the above")


def vacancies(outcome: ContestOutcome) -> str:
    """The seats that the restrictions leave empty. A count with no lot says what would be."""
    selection, empty = outcome.count.selection, outcome.vacant
    if not (selection and selection.settled):
        return ""
    if empty is None:
        most = selection.restrictions.most_of(outcome.count.winners)
        empty = max(0, selection.restrictions.seats - most)
        sentence = ngettext(
            "One seat would stay vacant.", "%(number)s seats would stay vacant.", empty
        )
    else:
        sentence = ngettext("One seat stays vacant.", "%(number)s seats stay vacant.", empty)
    return sentence % {"number": whole(empty)} if empty else ""


def reasons(count: ContestCount, contest: ContestSettings) -> list[str]:
    """Whom a count passed over, and why."""
    if not count.selection:
        return []
    by_cause: dict[PassedOver, list[str]] = {}
    for each in count.selection.passed_over:
        by_cause.setdefault(PassedOver("", each.reason, each.affiliation), []).append(each.name)
    told = [_reason(count, contest, cause, names) for cause, names in by_cause.items()]
    if count.selection.none_wins and not any("none" in cause.reason for cause in by_cause):
        told.append(gettext("“None of the above” won a place in the count."))
    return told


def on_few_ballots(outcome: ContestOutcome) -> list[str]:
    """Which winners most voters had no chance to judge."""
    sentence = gettext("%(name)s was compared on only %(few)s of the %(all)s ballots.")
    return [
        sentence % {"name": name, "few": whole(few), "all": whole(outcome.count.ballots)}
        for name, few in outcome.barely_compared.items()
    ]


def _reason(
    count: ContestCount, contest: ContestSettings, cause: PassedOver, names: Sequence[str]
) -> str:
    facts = {"names": all_of(names)}
    if cause.reason == "after-none":
        sentence = ngettext(
            "%(names)s is passed over, since “None of the above” won its place first.",
            "%(names)s are passed over, since “None of the above” won its place first.",
            len(names),
        )
    elif cause.reason == "unsupported":
        sentence = ngettext(
            "%(names)s is passed over, since no ballot prefers it to anything.",
            "%(names)s are passed over, since no ballot prefers them to anything.",
            len(names),
        )
    elif cause.reason == "cap":
        facts |= {"affiliation": cause.affiliation}
        facts |= {"cap": whole(contest.cap_of(cause.affiliation) or 0)}
        sentence = ngettext(
            "%(names)s is passed over, since %(affiliation)s has reached its cap of %(cap)s.",
            "%(names)s are passed over, since %(affiliation)s has reached its cap of %(cap)s.",
            len(names),
        )
    elif len(names) == 1 and count.selection:
        none = count.selection.restrictions.none
        facts |= {"won": whole(count.preferring(names[0], none))}
        facts |= {"lost": whole(count.preferring(none, names[0]))}
        sentence = gettext(
            "%(names)s is passed over, for not beating “None of the above”: %(won)s to %(lost)s."
        )
    else:
        sentence = gettext("%(names)s are passed over, for not beating “None of the above”.")
    return sentence % facts


def caps(contest: ContestSettings) -> Iterator[str]:
    """The caps themselves, for the organiser and the minutes."""
    for affiliation, cap in sorted(contest.caps.items()):
        yield f"{affiliation} may hold at most {counted(cap, 'seat')}."
    if contest.cap is not None:
        other = " other" if contest.caps else ""
        yield f"Each{other} affiliation may hold at most {counted(contest.cap, 'seat')}."
