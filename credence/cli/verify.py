"""`credence verify`: recount a published record, with no database."""

import gc
import sys
from collections.abc import Iterator
from typing import BinaryIO

import click

from rules import InputError
from rules.election import log, record
from rules.election.record import tidy_hash
from rules.election.verify import audit
from rules.prose.words import all_of, counted, one_line
from rules.wording import motions


@click.command()
@click.argument("file", metavar="RECORD", type=click.File("rb"))
@click.option("--tracker", help="Also require that this tracker, from a receipt, is listed.")
@click.option(
    "--fingerprint",
    help="Also require that the log once had this fingerprint, from a mail or the log's page.",
)
@click.option(
    "--time-limit",
    metavar="S",
    type=click.FloatRange(0, min_open=True),
    help="Seconds for each count.  [default: what the record states, and at least 60]",
)
def verify(
    file: BinaryIO, tracker: str | None, fingerprint: str | None, time_limit: float | None
) -> None:
    """Recount an election's record.

    RECORD is the JSON file under “Check this election” on its results page. The exit status is 0
    only if all of it matches.
    """
    gc.set_threshold(100_000)  # A large record is millions of small lists, and none is garbage.
    try:
        stated = record.read(file.read())
        found = audit.verify(stated, time_limit)
    except InputError as error:
        raise click.ClickException(one_line(str(error))) from None
    differences = [*found.differences, *_missing(stated, tracker, fingerprint)]
    election, marks = stated.election, found.fingerprints
    noun = {"jury": "judge", "pairs": "voter"}.get(stated.contests[0].kind, "ballot")
    _say(f"{election.title}: {counted(election.ballots, noun)}. The recount elects:")
    for contest, (title, names), motion in zip(
        stated.contests, found.elected, found.motions, strict=True
    ):
        _say(
            f"{title}: {motions.in_brief(motion) if motion else _seats(contest.seats, names)}", "  "
        )
    _say(f"Fingerprint: {marks.now}. Compare it with the one on the public log's page.")
    if stated.lot.commitment:
        _say(f"At the opening, as in the invitation: {marks.at_opening}", "  ")
        if marks.at_publication:
            _say(f"At publication, as in the notice of the results: {marks.at_publication}", "  ")
        _say(f"The lot's commitment: {stated.lot.commitment}")
    else:
        _say("These ballots were uploaded, so the lot had no commitment.")
    for note in found.notes:
        _say(note, "Note: ")
    for difference in differences:
        _say(difference, "Differs: ")
    click.secho("NOT VERIFIED." if differences else "Verified: the record matches.", bold=True)
    sys.exit(bool(differences))


def _seats(seats: int, names: tuple[str, ...] | None) -> str:
    if not names:
        return "not settled" if names is None else "nobody"
    vacant = seats - len(names)
    return all_of(names) + (f", with {counted(vacant, 'seat')} vacant" if vacant else "")


def _missing(stated: record.Record, tracker: str | None, fingerprint: str | None) -> Iterator[str]:
    if tracker is not None and tidy_hash(tracker) not in stated.trackers:
        yield "The tracker that you gave is not listed."
    ever = map(tidy_hash, log.fingerprints(stated.frozen, stated.log))
    if fingerprint is not None and tidy_hash(fingerprint) not in ever:
        yield "These settings and this log never had the fingerprint that you gave."


def _say(text: str, prefix: str = "") -> None:
    """A record is a stranger's file, so none of its control characters reaches the terminal."""
    click.echo(prefix + one_line(text).encode(errors="replace").decode())
