"""A declined seat and its recount, in words."""

from dataclasses import dataclass

from elections.display.headline import all_of
from elections.models import Count


@dataclass(frozen=True)
class Recount:
    count: Count

    @property
    def story(self) -> str:
        count = self.count
        if count.elected is None:
            return f"{count.declined} declined. A recount will fill that seat."
        if not count.elected:
            return f"{count.declined} declined, and the recount found nobody to fill that seat."
        how = " by lot" if count.document["seating"]["drawn"] else ""
        return f"{count.declined} declined, and the recount elected {all_of(count.elected)}{how}."
