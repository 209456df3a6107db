"""The live standings as a spreadsheet, for organisers."""

from collections.abc import Iterable

from django.http import StreamingHttpResponse

from elections.files.downloads import file_response
from elections.files.exports import File
from elections.judging.standings import Standing
from elections.models import Election
from rules.formats import spreadsheet

_FIGURES = ("chance", "quality", "low", "high")


def response(
    election: Election, entries: Iterable[tuple[int | None, Standing]]
) -> StreamingHttpResponse:
    """A row for each entry, after its place. One with no place has no figures either."""
    rows: list[Iterable[object]] = [("place", "name", *_FIGURES, "looks", "needs_look")]
    for place, each in entries:
        figures = (round(getattr(each, name), 4) if place else "" for name in _FIGURES)
        rows.append(
            (place or "", each.name, *figures, each.looks, "yes" if each.needs_look else "no")
        )
    name = f"standings-{election.pk}.csv"
    return file_response(File(name, "text/csv", spreadsheet.pieces(rows), []))
