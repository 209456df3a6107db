"""Progress on a terminal's standard error. Elsewhere, a long batch prints a line now and then."""

import time

from rich.console import Console
from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn
from rich.text import Text

import rules
from rules.prose import words

_QUIET_SECONDS = 5.0


class ProgressBars:
    """A bar for a batch, and one for a count that takes a while."""

    def __init__(self, contests: int) -> None:
        self._console = console = Console(stderr=True)
        columns = BarColumn(), TimeElapsedColumn(), TextColumn("{task.description}", markup=False)
        self._bars = Progress(
            *columns,
            console=console,
            transient=True,
            disable=not console.is_terminal,
            redirect_stdout=False,
            redirect_stderr=False,
        )
        self._total, self._done, self._said = contests, 0, time.monotonic()
        self._batch = self._bars.add_task(self._tally, total=contests, visible=contests > 1)
        self._count = self._bars.add_task("", total=1, visible=False)
        self._told: set[str] = set()

    @property
    def _tally(self) -> str:
        return f"{self._done:,} of {words.counted(self._total, 'file')}"

    def watch(self, progress: rules.Progress) -> None:
        """Show how far a count has come and, if it is the only one, each winner as it comes."""
        stage = progress.stage
        self._bars.update(self._count, completed=progress.fraction, description=stage, visible=True)
        self._bars.start()
        for rule, result in progress.so_far.results.items():
            if rule not in self._told and self._console.is_terminal and self._total == 1:
                self._told.add(rule)
                label = rules.RULES[rule].label
                self._console.print(Text(f"{label}: {result.verdict}", style="dim"))

    def finished(self) -> None:
        """One more contest is counted."""
        self._done += 1
        self._bars.update(self._batch, completed=self._done, description=self._tally)
        self._bars.reset(self._count, visible=False)
        is_due = time.monotonic() - self._said > _QUIET_SECONDS or self._done == self._total >= 20
        if is_due and self._total > 1 and not self._console.is_terminal:
            self._said = time.monotonic()
            self._console.print(Text(f"Counted {self._tally}."))

    def show(self) -> None:
        """Draw the batch's bar."""
        if self._done < self._total > 1:
            self._bars.start()

    def hide(self) -> None:
        """Make way for output."""
        if self._bars.live.is_started:
            self._bars.stop()
