"""Times as organisers enter them."""

from datetime import UTC, datetime
from functools import cache
from zoneinfo import ZoneInfo, available_timezones

from elections.errors import Refused


@cache
def zones() -> list[str]:
    """The names of the time zones, such as Europe/London."""
    return sorted(available_timezones() - {"Factory", "localtime"})


def instant(moment: datetime, zone: str, field: str) -> datetime:
    """The instant that a time means. One with no offset is read on the clocks of `zone`."""
    if not 2000 <= moment.year <= 2200:
        raise Refused(f"Check the year: {moment.year} is too far away.", field)
    if moment.tzinfo is None:
        moment = moment.replace(tzinfo=ZoneInfo(zone))
        before, after = (moment.replace(fold=fold).timestamp() for fold in (0, 1))
        if before != after:
            why = "twice, as the clocks go back" if before < after else "never: the clocks skip it"
            raise Refused(
                f"In {zone}, {moment:%H:%M} on {moment.day} {moment:%B} comes {why}. "
                "Choose an earlier or a later time.",
                field,
            )
    return moment.astimezone(UTC)
