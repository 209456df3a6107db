"""Times as messages state them."""

from datetime import datetime
from zoneinfo import ZoneInfo


def stated(moment: datetime, zone: str) -> str:
    """A time on the clocks of a zone, with that zone's name."""
    local = moment.astimezone(ZoneInfo(zone))
    place = "UTC" if zone == "UTC" else f"{zone.rpartition('/')[2].replace('_', ' ')} time"
    return f"{local:%A} {local.day} {local:%B %Y, %H:%M} ({place})"
