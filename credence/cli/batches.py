"""Counting many contests, in this process or in several."""

import signal
from collections.abc import Callable, Generator, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import rules
from credence.cli.files import HowToRead, Unreadable, remarks
from rules.counts import consistency
from rules.counts.progress import Watch
from rules.election import defaults
from rules.election.outcome import ContestOutcome
from rules.formats.combining import Combined
from rules.formats.registry import FORMATS
from rules.prose.words import listed
from rules.registry import DEFAULT_RULES, REFERENCE_RULE
from rules.settings import DEFAULT_TIME_LIMIT, Unranked


@dataclass
class Done:
    """One contest's outcome for each φ, and what to tell on standard error."""

    title: str = ""
    format: str = ""
    outcomes: list[ContestOutcome] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)
    failed: bool = False


@dataclass(frozen=True)
class Instructions:
    """What to do with each contest. Rules and a time limit that are not given go by the file."""

    how: HowToRead
    chosen: tuple[str, ...]
    phis: Sequence[float | None]
    time_limit: float | None
    explain: bool

    def count(self, files: Sequence[Path], watch: Watch | None = None) -> Done:
        """Count files as one contest. Bad input is reported in the answer, and not raised."""
        try:
            contest, seats, unranked = self.how.contest(files)
        except Unreadable as error:
            return Done(remarks=[str(error)], failed=True)
        formats = dict.fromkeys(FORMATS[part.reading.format] for part in contest.parts)
        done = Done(contest.reading.title, listed(list(formats)), remarks=remarks(contest))
        try:
            outcomes = list(self._outcomes(contest, seats, unranked, watch))
            done.outcomes = [self._finished(contest, outcome, watch) for outcome in outcomes]
        except rules.InputError as error:
            from_file = seats > 1 and seats != self.how.seats
            advice = " The seats are the file's own: --seats changes them." if from_file else ""
            done.remarks.append(f"{contest.source}: {error}{advice}")
            done.failed = True
            return done
        if not all(result.final for each in outcomes for result in each.results.values()):
            done.remarks.append(
                f"{contest.source}: Not all is settled or proven. A longer --time-limit may do it."
            )
        return done

    def _outcomes(
        self, contest: Combined, seats: int, unranked: Unranked, watch: Watch | None
    ) -> Iterator[rules.Outcome]:
        free_of_phi: dict[str, rules.Result] = {}
        seconds = self.time_limit or DEFAULT_TIME_LIMIT
        if not (self.time_limit or self.chosen):
            seconds = defaults.seconds_for(contest.reading, seconds)
        for phi in self.phis:
            outcome = rules.count(
                contest.reading.profile,
                self.chosen or defaults.rules_for(contest.reading),
                phi=phi,
                unranked=unranked,
                seats=seats,
                time_limit=seconds,
                watch=watch,
                earlier=free_of_phi,
            )
            results = outcome.results.items()
            free_of_phi = {rule: r for rule, r in results if not rules.RULES[rule].reads("phi")}
            yield outcome

    def _finished(
        self, contest: Combined, outcome: rules.Outcome, watch: Watch | None
    ) -> ContestOutcome:
        inconsistency, explanation = consistency.check(contest.profiles, outcome), None
        main = (
            REFERENCE_RULE
            if tuple(outcome.results) == DEFAULT_RULES
            else next(iter(outcome.results))
        )
        if self.explain:
            seconds = self.time_limit or DEFAULT_TIME_LIMIT
            explanation = rules.explain(outcome, main, time_limit=seconds, watch=watch)
        report = outcome.report(contest.source)
        return ContestOutcome.of_file(report, inconsistency, main, explanation)


def in_processes(
    instructions: Instructions,
    contests: Sequence[Sequence[Path]],
    jobs: int,
    finished: Callable[[], None],
) -> Generator[Done, None, None]:
    """Count side by side, and answer in the order given. `finished` is called as each one ends."""
    # Slow to import, and most counts are of one file.
    import multiprocessing
    from concurrent.futures import Future, ProcessPoolExecutor
    from concurrent.futures.process import BrokenProcessPool

    def ended(future: Future[Done]) -> None:
        if not future.exception():
            finished()

    # Forking would copy the locks of the progress bar's thread.
    context = multiprocessing.get_context("spawn")
    others = set(multiprocessing.active_children())
    ignoring = (signal.SIGINT, signal.SIG_IGN)
    with ProcessPoolExecutor(jobs, context, signal.signal, ignoring) as pool:
        try:
            futures = [pool.submit(instructions.count, files) for files in contests]
            for future in futures:
                future.add_done_callback(ended)
            for files in contests:
                try:
                    yield futures.pop(0).result()
                except BrokenProcessPool:
                    why = "A counting process died, perhaps for lack of memory. Try fewer --jobs."
                    yield Done(remarks=[f"{files[0]}: {why}"], failed=True)
        except BaseException:
            # No signal can stop a kernel, and the pool would wait for every count.
            for worker in set(multiprocessing.active_children()) - others:
                worker.kill()
            raise
