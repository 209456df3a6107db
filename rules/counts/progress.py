"""How far some work has come, and each stage of it in words."""

from collections.abc import Callable, Collection
from concurrent.futures import Future, ThreadPoolExecutor, wait
from dataclasses import dataclass
from typing import TypeVar

from rules.budget import Budget, Stage
from rules.counts.memory import MemoryGuard
from rules.counts.outcome import Outcome
from rules.errors import InputError
from rules.kernels import is_compiling
from rules.prose.values import described
from rules.registry import RULES

WATCH_SECONDS = 0.25

_STAGES = {
    # Of one rule.
    "starting": "Starting",
    "compiling": "Compiling, which happens only once",
    "tallying": "Comparing the candidates in pairs",
    "ordering": "Finding a good order",
    "proving-winners": "Proving who wins",
    "proving-order": "Proving the order, which is within {figure:,.0f} of the best",
    "summing-all": "Summing over all orders",
    "summing-likely": "Summing over the likely orders",
    "learning-phi": "Learning φ",
    "separating": "Separating close leaders",
    "separating-sample": "Separating close leaders, now to within {figure:.2%}",
    "sampling": "Sampling",
    "sampling-to": "Sampling, now to within {figure:.2%}",
    "solving-game": "Solving the game",
    "transferring": "Transferring votes",
    "following-lots": "Following every lot",
    "drawing": "Counting with the lots drawn",
    "selecting": "Finding who is next in order",
    # Of an explanation, named for the part that it fills in.
    "stability": "Reweighting the ballots",
    "truth": "Placing the candidates",
    "fit": "Checking the model's fit",
    "curve": "Counting at each φ",
    "other_reading": "Reading unranked the other way",
    "withdrawals": "Withdrawing each loser",
    # Of a job in the app.
    "waiting": "Not started",
    "reading": "Reading the ballots",
    "cancelled": "It was cancelled.",
    "crashed": "The worker stopped each time that it tried.",
    "lost": "No worker took it up.",
    "as-written": "{detail}",
}

Done = TypeVar("Done")


def in_words(stage: Stage) -> str:
    """A stage that has no sentence, such as a new rule's own, is shown as its code.

    >>> in_words(Stage("sampling-to", 0.0125, "fb1"))
    'f_B¹: Sampling, now to within 1.25%'
    """
    text = _STAGES.get(stage.code, "{code}").format_map(vars(stage))
    return f"{RULES[stage.rule].symbol}: {text}" if stage.rule else text


@dataclass(frozen=True)
class Progress:
    """How far the slowest rule has come, and the results of those that have finished."""

    fraction: float
    at: Stage
    so_far: Outcome

    @property
    def stage(self) -> str:
        """What is being done, in words."""
        return in_words(self.at)


Watch = Callable[[Progress], None]


def check_watch(watch: object) -> None:
    """Refuse a watcher that cannot be called, before any work starts."""
    if watch is not None and not callable(watch):
        raise InputError(f"Pass as watch a function that takes a Progress, not {described(watch)}.")


def unless_compiling(stage: Stage) -> Stage:
    """The stage to show: compiling holds up all other work."""
    return Stage("compiling") if is_compiling() else stage


def oversee(futures: Collection[Future[Done]], look: Callable[[], None]) -> None:
    """Until all the work is done, guard its memory and call `look` a few times a second."""
    memory = MemoryGuard()
    while wait(futures, WATCH_SECONDS).not_done:
        memory.check()
        look()


def watched(
    work: Callable[[], Done], budget: Budget, watch: Watch | None, progress: Callable[[], Progress]
) -> Done:
    """Do work in another thread, while this one calls `watch`. An exception stops the budget."""
    with ThreadPoolExecutor(1) as pool:
        try:
            future = pool.submit(work)
            oversee([future], lambda: watch(progress()) if watch else None)
        finally:
            budget.stop()
    return future.result()
