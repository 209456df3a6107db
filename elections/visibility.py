"""The one check on who may see results. Every page and API answer that shows one asks here."""

from dataclasses import dataclass

from django.utils.translation import gettext

from elections.models import Election

State, Audience = Election.State, Election.Audience


class Hidden(Exception):
    """The results may not be shown. If `to_voters`, a code or a ballot's secret would show them."""

    def __init__(self, message: str, to_voters: bool = False) -> None:
        super().__init__(message)
        self.to_voters = to_voters


@dataclass(frozen=True)
class Reader:
    """What someone has shown themselves to be, in one election."""

    organiser: bool = False
    voter: bool = False


def check(election: Election, reader: Reader) -> None:
    """Raise `Hidden` unless the reader may see results now.

    Before the close nobody may, not even an organiser, unless live results were chosen.
    """
    if election.state == State.OPEN and election.live_results:
        return
    if election.state in (State.DRAFT, State.OPEN):
        if election.is_judged:  # Only the API says this, so it is not translated.
            until = f"until {election.words.voting} closes"
            raise Hidden(f"The results are hidden {until}. Organisers can see the standings.")
        raise Hidden(gettext("The results are hidden from everyone until voting closes."))
    if election.is_held and not reader.organiser:
        raise Hidden(
            gettext("Voting has closed, and the organisers have not yet released the results.")
        )
    if election.results_for == Audience.VOTERS and not (reader.organiser or reader.voter):
        raise Hidden(gettext("These results are for voters only."), to_voters=True)


def allows(election: Election, reader: Reader) -> bool:
    """The same check, as an answer."""
    try:
        check(election, reader)
    except Hidden:
        return False
    return True
