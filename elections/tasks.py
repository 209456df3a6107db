"""Celery tasks. They take ids and delegate."""

from celery import shared_task

from elections.ballots import sealing
from elections.counts import attempts
from elections.jobs import health
from elections.judging import fitting
from elections.lifecycle import transitions
from elections.mail import lost_links, sending, sign_in


@shared_task
def seal(election_id: str) -> None:
    """Seal a closing election's ballots."""
    sealing.seal(election_id)


@shared_task
def clear_away(election_id: str) -> None:
    """Finish a deletion that was cut short."""
    transitions.clear_away(election_id)


@shared_task
def count(count_id: int) -> None:
    """Run a queued count."""
    attempts.run(count_id)


@shared_task
def fit(election_id: str) -> None:
    """Bring a jury's or a pairwise poll's standings up to date."""
    fitting.run(election_id)


@shared_task
def send_mail() -> None:
    """Send a batch of the mail that is due."""
    sending.send_batch()


@shared_task
def send_sign_in_link(email: str) -> None:
    """Queue a link for an organiser who has lost their password."""
    sign_in.post_link(email)


@shared_task
def send_lost_link(election_id: str, email: str) -> None:
    """Queue a link for a voter who has lost theirs."""
    lost_links.post(election_id, email)


@shared_task
def pulse(queue: str) -> None:
    """Show that this queue's worker is alive."""
    health.pulse(queue)
