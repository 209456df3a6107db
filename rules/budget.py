"""How a solver learns that it must stop, and says how far it has come."""

import math
from time import monotonic


class OutOfTime(Exception):
    """Raised inside a solver, so that its rule can report what is known so far."""


class Budget:
    """One rule's deadline and progress. Another thread may read the progress or stop the work."""

    def __init__(self, seconds: float = math.inf) -> None:
        self._deadline = monotonic() + seconds
        self.fraction = 0.0
        self.stage = "Starting"

    @property
    def remaining(self) -> float:
        """Seconds left."""
        return max(0.0, self._deadline - monotonic())

    def check(self) -> None:
        """Raise `OutOfTime` if the work must stop. Solvers call this between short steps."""
        if not self.remaining:
            raise OutOfTime

    def stop(self) -> None:
        """Make the next `check` fail."""
        self._deadline = -math.inf

    def report(self, stage: str, fraction: float = 0.0) -> None:
        """Say what is being done. The fraction shown never goes back."""
        self.stage = stage
        self.fraction = max(self.fraction, min(1.0, fraction))
