"""Short cuts that a trial takes inside an installation: `python -m benchmarks.trials.stuffing`."""

import json
import random
import sys

from credence.cli.database import start_django


def session(email: str) -> None:
    """Print the cookie of a signed-in organiser."""
    from django.test import Client

    from elections.models import Organiser

    browser = Client()
    browser.force_login(Organiser.objects.get(email=email))
    print(browser.cookies["sessionid"].value)


def codes(election_id: str) -> None:
    """Write the codes that mailing the whole roll leaves."""
    from django.db import transaction

    from elections.codes import mint
    from elections.models import Election, Mail

    election = Election.objects.get(pk=election_id)
    with transaction.atomic():
        mint(election, list(election.voters.all()), Mail.Kind.INVITATION.value)
        election.mail.update(state=Mail.State.SENT)


def ballots(election_id: str) -> None:
    """Write the rows that a vote by the whole roll leaves, which casting would take long over."""
    from django.db import transaction

    from elections.db import bulk
    from elections.models import Ballot, Election

    election, draw = Election.objects.get(pk=election_id), random.Random(0)
    size = len(election.contests.get().names)

    def order() -> list[list[int]]:
        return [[c] for c in sorted(range(size), key=lambda c: draw.gauss(c, size))]

    voters = range(election.voters.count())
    rows = [(draw.randbytes(32).hex(), election_id, json.dumps([order()])) for _ in voters]
    with transaction.atomic():
        bulk.insert(Ballot, ("tracker", "election_id", "rankings"), rows)
        election.voters.update(has_voted=True)


if __name__ == "__main__":
    start_django()
    {"session": session, "codes": codes, "ballots": ballots}[sys.argv[1]](sys.argv[2])
