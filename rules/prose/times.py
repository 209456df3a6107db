"""Times as messages state them, in the reader's language."""

from datetime import datetime
from zoneinfo import ZoneInfo

from rules.prose.language import gettext, gettext_noop, pgettext

_WEEKDAYS = (
    gettext_noop("Monday"),
    gettext_noop("Tuesday"),
    gettext_noop("Wednesday"),
    gettext_noop("Thursday"),
    gettext_noop("Friday"),
    gettext_noop("Saturday"),
    gettext_noop("Sunday"),
)
_MONTHS = (
    gettext_noop("January"),
    gettext_noop("February"),
    gettext_noop("March"),
    gettext_noop("April"),
    gettext_noop("May"),
    gettext_noop("June"),
    gettext_noop("July"),
    gettext_noop("August"),
    gettext_noop("September"),
    gettext_noop("October"),
    gettext_noop("November"),
    gettext_noop("December"),
)
_COMMON_ZONES = (
    gettext_noop("Amsterdam time"),
    gettext_noop("Berlin time"),
    gettext_noop("Brussels time"),
    gettext_noop("Lisbon time"),
    gettext_noop("London time"),
    gettext_noop("Los Angeles time"),
    gettext_noop("Madrid time"),
    gettext_noop("Mexico City time"),
    gettext_noop("New York time"),
    gettext_noop("Paris time"),
    gettext_noop("Rome time"),
    gettext_noop("Toronto time"),
    gettext_noop("Vienna time"),
    gettext_noop("Zurich time"),
)
"""These are translated whole. Any other keeps the spelling of the time zone database."""


def stated(moment: datetime, zone: str) -> str:
    """A time on the clocks of a zone, with that zone's name.

    >>> stated(datetime.fromisoformat("2027-05-01T10:00Z"), "Europe/Paris")
    'Saturday 1 May 2027, 12:00 (Paris time)'
    """
    local = moment.astimezone(ZoneInfo(zone))
    return gettext("{weekday} {day} {month} {year}, {time} ({zone})").format(
        weekday=gettext(_WEEKDAYS[local.weekday()]),
        day=pgettext("the first day of a month", "1") if local.day == 1 else local.day,
        month=gettext(_MONTHS[local.month - 1]),
        year=local.year,
        time=f"{local:%H:%M}",
        zone=_named(zone),
    )


def _named(zone: str) -> str:
    if zone == "UTC":
        return zone
    place = zone.rpartition("/")[2].replace("_", " ")
    if (name := f"{place} time") in _COMMON_ZONES:
        return gettext(name)
    # Translators: A time zone. {place} is a city in its English spelling.
    return gettext("{place} time").format(place=place)
