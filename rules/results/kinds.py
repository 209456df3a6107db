"""What a rule returns. Values are plain Python numbers, and candidates are names."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Result:
    """What every rule gives.

    If `settled`, `winners` holds all who take a seat or tie for one, and `tied` holds those of
    them who share the seats that the others leave. If not, `winners` holds everyone who may still
    take a seat. `ranking` lists all candidates, best first.
    """

    winners: tuple[str, ...]
    settled: bool
    ranking: tuple[str, ...]
    tied: tuple[str, ...] = field(default=(), kw_only=True)

    @property
    def final(self) -> bool:
        """Whether more time would add nothing that matters."""
        return self.settled


@dataclass(frozen=True)
class KemenyResult(Result):
    """`ranking` has `distance` disagreements with the ballots; `proven` if no order has fewer."""

    distance: int
    proven: bool
    lower_bound: int

    @property
    def final(self) -> bool:
        return self.settled and self.proven


@dataclass(frozen=True)
class ScoreResult(Result):
    """A score for each candidate."""

    score: dict[str, int]


@dataclass(frozen=True)
class BayesResult(Result):
    """Each candidate's posterior probability of being best, and the risk of electing them.

    The natural logarithms keep their precision where the plain values round to 0 or 1. `phi` is
    the given value or the posterior mean. `error` bounds the error of every probability, in the
    sense that `method` names.
    """

    phi: float
    method: str
    error: float
    probability: dict[str, float]
    risk: dict[str, float]
    log_probability: dict[str, float]
    log_risk: dict[str, float]

    @property
    def final(self) -> bool:
        return self.settled and self.method != "unfinished"
