"""Files as HTTP answers, the same from a page and from the API."""

from collections.abc import Iterable, Iterator
from itertools import islice

from django.http import HttpRequest, StreamingHttpResponse

from elections import throttles, visibility
from elections.files import record
from elections.files.exports import File
from elections.models import Election


def record_response(
    request: HttpRequest, election: Election, reader: visibility.Reader
) -> StreamingHttpResponse:
    """The election's record."""
    visibility.check(election, reader)
    throttles.COMPUTING.spend(throttles.address(request))
    pieces = record.text(election, reader)
    return file_response(File(f"record-{election.pk}.json", "application/json", pieces, []))


def file_response(file: File) -> StreamingHttpResponse:
    """Any file, with its notes in a header."""
    headers = {"Content-Disposition": f'attachment; filename="{file.name}"'}
    if file.notes:
        headers["Credence-Notes"] = " ".join(file.notes)
    media_type = f"{file.media_type}; charset=utf-8"
    return StreamingHttpResponse(_joined(file.pieces), media_type, headers=headers)


def _joined(pieces: Iterable[str]) -> Iterator[str]:
    """A write for each line would be slow."""
    rest = iter(pieces)
    while chunk := "".join(islice(rest, 500)):
        yield chunk
