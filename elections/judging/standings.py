"""What organisers read while judging goes on, and after it.

Looks, progress and the list of entries are always up to date. The figures are the last fit's.
"""

from dataclasses import dataclass
from datetime import datetime

from elections.db import judgements
from elections.db.judgements import Work
from elections.errors import Conflict
from elections.judging import boards, entries
from elections.judging.entries import Entries
from elections.models import Election, Fit
from rules.documents import parse
from rules.judging.advice import Advice
from rules.judging.assessment import Assessment


@dataclass(frozen=True)
class Standing:
    """One entry. Its figures are None until a fit has seen it."""

    name: str
    looks: int
    needs_look: bool
    chance: float | None = None
    quality: float | None = None
    low: float | None = None
    high: float | None = None


@dataclass(frozen=True)
class Progress:
    """One judge on a jury's roll. `agreement`, from 0 to 1, and `noise` are None until known."""

    id: int
    name: str
    email: str
    ranking: tuple[tuple[str, ...], ...]
    skipped: int
    conflicts: tuple[str, ...]
    barred: tuple[str, ...]
    aside: bool
    agreement: float | None
    noise: float | None

    def __str__(self) -> str:
        return self.name or self.email

    @property
    def looks(self) -> int:
        return sum(map(len, self.ranking))


@dataclass(frozen=True)
class Standings:
    """`fresh` is false while the figures and the advice are behind the judgements."""

    standings: list[Standing]
    """Best first, without the withdrawn."""
    advice: Advice | None
    """None until the first fit."""
    judges: list[Progress]
    """In the order of the roll. A pairwise poll has none, nor has a jury once it is erased."""
    fresh: bool
    looks: int
    """In all. In a pairwise poll, each answer is two."""
    seats: int
    least_looks: int
    withdrawn: tuple[str, ...]
    fitted_at: datetime | None
    keenest: int
    """In a pairwise poll, the most answers that one voter had given by the last fit."""


def read(election: Election) -> Standings:
    """The standings in any state, with or without workers. The caller checks who may see them."""
    if not election.is_judged:
        raise Conflict("Only a jury or a pairwise poll has standings. See the results instead.")
    fit, found = None, None
    if election.state == Election.State.DRAFT:
        listed = entries.of(election)
        looks = [0] * len(listed.names)
    else:
        table = boards.read(election)
        listed, looks = table.entries, table.looks.tolist()
        fit = Fit.objects.select_related("board").defer("guide").get(pk=election.pk)
        found = parse(Assessment, fit.assessment) if fit.assessment else None
    rows = _rows(listed, looks, found)
    is_named = election.is_jury and not election.erased_at
    return Standings(
        rows,
        found.advice if found else None,
        _judges(election, listed, fit.judges if fit else [], found) if is_named else [],
        fit is None or fit.revision == fit.board.revision,
        sum(row.looks for row in rows),
        listed.settings.seats,
        listed.least_looks,
        tuple(listed.names[index] for index in sorted(listed.withdrawn)),
        fit.fitted_at if fit else None,
        fit.keenest if fit else 0,
    )


def _rows(listed: Entries, looks: list[int], found: Assessment | None) -> list[Standing]:
    fitted = {each.name: each for each in found.standings} if found else {}
    rows = []
    for name in fitted | dict.fromkeys(listed.names):
        index = listed.indexes.get(name)
        if index is None or index in listed.withdrawn:
            continue
        is_short = looks[index] < listed.least_looks
        if each := fitted.get(name):
            figures = each.chance, each.quality, each.low, each.high
            rows.append(Standing(name, looks[index], is_short or each.needs_look, *figures))
        else:
            rows.append(Standing(name, looks[index], is_short))
    return rows


def _judges(
    election: Election, listed: Entries, assessed: list[int], found: Assessment | None
) -> list[Progress]:
    figures = dict(zip(assessed, found.judges, strict=False)) if found else {}
    works, judges = judgements.by_judge(election), []
    for pk, name, email in election.voters.values_list("pk", "name", "email"):
        work, own = works.get(pk) or Work(pk), figures.get(pk)
        judges.append(
            Progress(
                pk,
                name,
                email,
                ranking=listed.places(work.ranking(listed.withdrawn)),
                skipped=len(work.skipped - work.hidden(listed.withdrawn)),
                conflicts=listed.named(work.conflicts),
                barred=listed.named(work.barred),
                aside=work.aside,
                agreement=own.agreement if own else None,
                noise=own.noise if own else None,
            )
        )
    return judges
