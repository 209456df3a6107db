"""A roll and its mail in figures, for the organiser's pages."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property

from django.conf import settings
from django.db.models import Count

from elections import links
from elections.mail import outbox, pauses
from elections.models import Election, Mail, MailPause, Organiser
from elections.roll import voters

State = Mail.State


@dataclass(frozen=True)
class MailFigures:
    """How the messages of one kind stand."""

    kind: Mail.Kind
    sent: int
    queued: int
    failed: int


class RollSummary:
    def __init__(self, election: Election, organiser: Organiser) -> None:
        self._election, self._organiser = election, organiser
        self.sends_mail: bool = settings.SENDS_MAIL
        self.no_address = "" if settings.PUBLIC_URL else links.no_public_address()

    @property
    def changeable(self) -> bool:
        return self._election.state == Election.State.DRAFT or self._election.is_under_way

    @cached_property
    def addresses(self) -> int:
        return self._election.voters.exclude(email="").count()

    @cached_property
    def unmailed(self) -> int:
        return voters.unmailed(self._election).count()

    @cached_property
    def without_codes(self) -> int:
        return voters.without_codes(self._election).count()

    @cached_property
    def test(self) -> Mail | None:
        return self._election.mail.filter(organiser=self._organiser).first()

    @cached_property
    def mail(self) -> list[MailFigures]:
        groups = self._election.mail.filter(organiser=None).order_by().values_list("kind", "state")
        number = Counter({(kind, state): n for kind, state, n in groups.annotate(Count("pk"))})
        states = State.SENT, State.QUEUED, State.FAILED
        rows = {kind: [number[kind, state] for state in states] for kind in Mail.Kind}
        return [MailFigures(kind, *row) for kind, row in rows.items() if any(row)]

    @cached_property
    def pause(self) -> MailPause | None:
        return pauses.in_force()

    @cached_property
    def trouble(self) -> str:
        """Why the latest message that went wrong did. A pause speaks for those that it holds."""
        wrong = outbox.stuck(self._election).order_by("-due")
        if self.pause:
            wrong = wrong.exclude(state=State.QUEUED)
        return wrong.values_list("error", flat=True).first() or ""
