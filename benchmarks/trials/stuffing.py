"""Short cuts that a trial takes inside an installation: `python -m benchmarks.trials.stuffing`."""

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

    from elections.db import bulk, loose
    from elections.models import Ballot, Election

    election, draw = Election.objects.get(pk=election_id), random.Random(0)
    size = len(election.contests.get().names)

    def ballot(key: loose.Key) -> tuple[str, str, bytes]:
        order = tuple((c,) for c in sorted(range(size), key=lambda c: draw.gauss(c, size)))
        tracker = loose.tracker_for(election, draw.randbytes(16).hex())
        return key.slot(tracker), election_id, key.lock(tracker, loose.marks_of(order, size))

    key = loose.key_of(election)
    assert key
    rows = [ballot(key) for _ in range(election.voters.count())]
    with transaction.atomic():
        bulk.insert(Ballot, ("slot", "election_id", "content"), rows)
        election.voters.update(has_voted=True)


if __name__ == "__main__":
    start_django()
    {"session": session, "codes": codes, "ballots": ballots}[sys.argv[1]](sys.argv[2])
