"""What must hold of a contest's raters, and of a jury or a pairwise poll."""

from collections.abc import Iterator, Mapping
from dataclasses import fields

from rules.ballots.profile import Profile, Ranking
from rules.election.boxes import reads_raters
from rules.election.record import Record, RecordedContest
from rules.election.settings import JUDGING_RULE, ContestSettings
from rules.formats import orders
from rules.prose.words import counted


def flaws(record: Record, contest: RecordedContest, profile: Profile) -> Iterator[str]:
    """Each way in which the contest cannot be as the record has it."""
    if contest.is_judged:
        yield from _settings(record, contest)
        yield from _judges(record, contest, profile)
    elif contest.goal != ContestSettings.goal:
        yield "only a pairwise poll has a goal."
    if not profile.raters:
        return
    if not reads_raters(contest) or not (contest.is_judged or record.election.access == "upload"):
        yield "it lists raters, which such a contest does not have."
    written = list(map(orders.write_counts, profile.raters))
    if written != sorted(written) or not all(written):
        yield "the raters are not sorted, or one has no ballots."
    theirs = Profile.of_raters(profile.candidates, profile.raters).counts
    if any(times > profile.counts.get(ranking, 0) for ranking, times in theirs.items()):
        yield "a rater has a ballot that is not among the ballots."


def _settings(record: Record, contest: RecordedContest) -> Iterator[str]:
    is_jury, access = contest.kind == "jury", record.election.access
    if record.contests[1:] or access == "upload" or (is_jury and access != "roll"):
        yield "a jury needs a roll, and neither it nor a pairwise poll shares an election."
    fixed = ContestSettings(
        kind=contest.kind,
        seats=contest.seats,
        goal=ContestSettings.goal if is_jury else contest.goal,
        rule=JUDGING_RULE,
        unranked="ignored",
        beside=(),
    )
    for name in (each.name for each in fields(ContestSettings)):
        if getattr(contest, name) != getattr(fixed, name):
            yield f"the setting “{name}” is not what it always is in a judged contest."


def _judges(record: Record, contest: RecordedContest, profile: Profile) -> Iterator[str]:
    """A jury's judge has one ballot. A poll's voter has one for each pair that they answered."""
    if sum(sum(own.values()) for own in profile.raters) != profile.ballots:
        yield "the raters' ballots do not add up to the contest's."
    if len(profile.raters) > (people := record.election.ballots):
        yield f"it has {counted(len(profile.raters), 'rater')}, and only {people:,} took part."
    if not all(map(all, profile.counts)):
        yield "a ballot lists some as unranked, which no judge can do."
    if contest.kind == "jury":
        if any(sum(own.values()) != 1 for own in profile.raters):
            yield "a judge has more than one ballot."
    elif not all(map(_answers_each_once, profile.raters)):
        yield "a voter's answers are not each on two options, and each on another pair."


def _answers_each_once(own: Mapping[Ranking, int]) -> bool:
    pairs = {frozenset(sum(ranking, ())) for ranking in own}
    return len(pairs) == sum(own.values()) and all(len(pair) == 2 for pair in pairs)
