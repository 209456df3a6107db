"""`credence verify`: recount a published record, with no database."""

import sys
from typing import BinaryIO

import click

from rules import InputError
from rules.election import record
from rules.election.verify.audit import verify as recount
from rules.wording.prose import counted, listed, one_line


@click.command()
@click.argument("file", metavar="RECORD", type=click.File("rb"))
@click.option("--tracker", help="Also require that this tracker, from a receipt, is listed.")
@click.option(
    "--time-limit",
    metavar="S",
    type=click.FloatRange(0, min_open=True),
    help="Seconds for each count.  [default: what the record states]",
)
def verify(file: BinaryIO, tracker: str | None, time_limit: float | None) -> None:
    """Recount an election's record. The exit status is 0 only if all of it matches."""
    try:
        stated = record.read(file.read())
        verdict = recount(stated, time_limit)
    except InputError as error:
        raise click.ClickException(one_line(str(error))) from None
    differences = list(verdict.differences)
    if tracker is not None and record.tidy_tracker(tracker) not in stated["trackers"]:
        differences.append("The tracker that you gave is not listed.")
    election, commitment = stated["election"], stated["lot"]["commitment"]
    _say(f"{election.get('title')}: {counted(election['ballots'], 'ballot')}. The recount elects:")
    for title, names in verdict.elected:
        found = "not settled" if names is None else listed(names, most=len(names)) or "nobody"
        _say(f"{title}: {found}", "  ")
    if commitment:
        _say(f"The lot's commitment, to compare with the log at the opening: {commitment}")
    else:
        _say("These ballots were uploaded, so the lot had no commitment.")
    for difference in differences:
        _say(difference, "Differs: ")
    click.secho("NOT VERIFIED." if differences else "Verified: the record matches.", bold=True)
    sys.exit(bool(differences))


def _say(text: str, prefix: str = "") -> None:
    """A record is a stranger's file, so none of its control characters reaches the terminal."""
    click.echo(prefix + one_line(text))
