"""The one check on who may see results. Every page and API answer that shows one asks here."""

from elections.models import Contest, Count, Election


class Hidden(Exception):
    """The results may not be shown yet."""


def visible_counts(election: Election) -> list[tuple[Contest, Count | None]]:
    """Each contest with the count to show, which is None while the ballots are being sealed.

    Anyone who has the election's address may see these. Before the close nobody may, not even the
    organiser, unless live results were chosen before opening.
    """
    if election.state in (Election.State.CLOSING, Election.State.CLOSED):
        purpose = Count.Purpose.OFFICIAL
    elif election.state == Election.State.OPEN and election.live_results:
        purpose = Count.Purpose.LIVE
    else:
        raise Hidden("The results are hidden until voting closes.")
    found = Count.objects.filter(contest__election=election, purpose=purpose)
    by_contest = {count.contest_id: count for count in found}
    return [(contest, by_contest.get(contest.pk)) for contest in election.contests.all()]
