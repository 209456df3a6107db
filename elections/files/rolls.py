"""The roll as a spreadsheet, for its organisers."""

from django.http import StreamingHttpResponse

from elections.errors import Conflict
from elections.files.downloads import file_response
from elections.files.exports import File
from elections.models import Election
from elections.roll import voters
from rules.formats import spreadsheet


def response(election: Election) -> StreamingHttpResponse:
    """What the roll's page shows, in the same order. That order says nothing of who voted when."""
    voters.require_roll(election)
    if election.erased_at:
        raise Conflict("The voters' names and addresses have been deleted.")
    listed = election.voters.values_list("name", "email", "has_voted")
    rows = [(name, email, "yes" if has_voted else "no") for name, email, has_voted in listed]
    pieces = spreadsheet.pieces([("name", "email", "voted"), *rows])
    return file_response(File(f"roll-{election.pk}.csv", "text/csv", pieces, []))
