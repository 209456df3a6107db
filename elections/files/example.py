"""A made-up election for a new organiser to look at."""

from elections.files import uploads
from elections.lifecycle.plans import ContestPlan
from elections.models import Election, Organiser
from rules import Profile, Reading
from rules.ballots.profile import NamedRanking

SOURCE = "made-up example"

_COAST, _HILLS, _CASTLE, _RIVER, _MUSEUM = _TRIPS = (
    "Coastal path",
    "Hill walk",
    "Castle gardens",
    "River cruise",
    "Railway museum",
)
_BALLOTS: list[tuple[int, NamedRanking]] = [
    (9, [_COAST, _HILLS, _RIVER, _CASTLE, _MUSEUM]),
    (7, [_RIVER, _CASTLE, _COAST, _MUSEUM]),
    (6, [_CASTLE, _RIVER, _COAST]),
    (5, [_COAST, _RIVER, _CASTLE]),
    (4, [_HILLS, _COAST, [_CASTLE, _RIVER]]),
    (3, [_MUSEUM, _RIVER, _COAST, _CASTLE]),
    (2, [_COAST, _CASTLE, _MUSEUM]),
    (1, [_RIVER]),
]


def example_for(owner: Organiser) -> Election:
    """The organiser's copy of the example, counted like any other election."""
    if existing := owner.elections.filter(contests__box__source=SOURCE).first():
        return existing
    times, rankings = zip(*_BALLOTS, strict=True)
    reading = Reading(Profile.from_rankings(_TRIPS, rankings, times), "", "", ())
    contest = ContestPlan("Example: where shall the club go this summer?", _TRIPS)
    description = "These ballots are made up, to show what a result looks like."
    return uploads.create(owner, reading, SOURCE, contest, description)
