"""`credence count`: count ballot files, with no database."""

import gc
import json
import sys
from collections.abc import Generator, Sequence
from contextlib import closing
from pathlib import Path

import click
from rich.console import Console

import rules
from credence.cli.batches import Done, Instructions, in_processes
from credence.cli.explained import explained
from credence.cli.files import HowToRead, complaint, reads_files, shown
from credence.cli.progress import ProgressBars
from credence.cli.tables import report
from rules.counts.run import check_rules
from rules.election.defaults import SECONDS_BESIDE
from rules.election.outcome import ContestOutcome
from rules.election.settings import JUDGING_RULE
from rules.exports import tables
from rules.exports.results import RESULT_FILES
from rules.formats import spreadsheet
from rules.kernels import CORES
from rules.registry import DEFAULT_RULES, REFERENCE_RULE
from rules.settings import DEFAULT_TIME_LIMIT, Settings, parse_phi


@click.command()
@click.option(
    "--rule",
    "chosen",
    multiple=True,
    type=click.Choice(list(rules.RULES), case_sensitive=False),
    help=f"A rule to count by. Repeat it for several.  [default: {', '.join(DEFAULT_RULES)}; and "
    f"first {JUDGING_RULE}, for a pairwise log or a judging sheet]",
)
@click.option(
    "--phi",
    "typed_phis",
    metavar="P|auto",
    multiple=True,
    default=["auto"],
    show_default=True,
    help="How noisy voters are, from near 0 (almost always right) to near 1 (almost guessing). "
    "auto learns it from the ballots. Repeat it for several.",
)
@reads_files
@click.option("--together", is_flag=True, help="Count all the files as one contest.")
@click.option(
    "--time-limit",
    metavar="S",
    type=float,
    help="Seconds for each file and φ. A rule that needs longer says who may still win.  "
    f"[default: {DEFAULT_TIME_LIMIT:g}; or {SECONDS_BESIDE:g} where {JUDGING_RULE} is added for "
    "a file of over 60 candidates]",
)
@click.option(
    "--jobs",
    metavar="N",
    type=click.IntRange(min=1),
    default=1,
    show_default=True,
    help="Files to count at once, up to the number of cores. Each may take 2 GiB.",
)
@click.option(
    "--explain",
    is_flag=True,
    help="Then analyse how sure the result is, for as long again. It concerns the first rule "
    f"named, or else {JUDGING_RULE} where that is added, or else {REFERENCE_RULE}.",
)
@click.option("--json", "as_json", is_flag=True, help="Print one result document per line.")
@click.option("--csv", "as_csv", is_flag=True, help="Print a row for each file, rule and φ.")
@click.option(
    "--save",
    metavar="FOLDER",
    type=click.Path(file_okay=False, path_type=Path),
    help="Also write each result there as JSON, CSV and SVG figures.",
)
def count(
    files: tuple[Path, ...],
    how: HowToRead,
    chosen: tuple[str, ...],
    typed_phis: tuple[str, ...],
    together: bool,
    time_limit: float | None,
    jobs: int,
    explain: bool,
    as_json: bool,
    as_csv: bool,
    save: Path | None,
) -> None:
    """Count ballot files. A bad file is reported, the rest go on, and the exit status is 1."""
    try:
        phis = list(dict.fromkeys(map(parse_phi, typed_phis)))
        seats = 1 if how.seats is None else how.seats
        seconds = DEFAULT_TIME_LIMIT if time_limit is None else time_limit
        check_rules(chosen, Settings(time_limit=seconds, seats=seats))
    except rules.InputError as error:
        raise click.UsageError(str(error)) from None
    if as_json and as_csv:
        raise click.UsageError("Give --json or --csv, not both. --save writes both kinds.")
    gc.set_threshold(100_000)  # A large file is millions of small tuples, and none is garbage.
    instructions = Instructions(how, chosen, phis, time_limit, explain)
    contests = [files] if together else [(file,) for file in files]
    if as_csv:
        _print_rows([tables.SUMMARY])
    failed, bars, stems = False, ProgressBars(len(contests)), set[str]()
    with closing(_counted(instructions, contests, jobs, bars)) as answers:
        for own, done in zip(contests, answers, strict=True):
            failed |= done.failed
            for remark in done.remarks:
                click.echo(remark, err=True)
            for outcome in done.outcomes:
                _print(outcome, done, as_json, as_csv)
                if save:
                    stem = "together" if together else own[0].stem
                    _save(outcome, save, stem, len(phis) > 1, stems)
    sys.exit(int(failed))


def _counted(
    instructions: Instructions, contests: Sequence[Sequence[Path]], jobs: int, bars: ProgressBars
) -> Generator[Done, None, None]:
    """Each contest's answer, with the bars out of the way while it is printed."""

    def here() -> Generator[Done, None, None]:
        for files in contests:
            done = instructions.count(files, bars.watch)
            bars.finished()
            yield done

    jobs = min(jobs, len(contests), CORES)
    answers = here() if jobs == 1 else in_processes(instructions, contests, jobs, bars.finished)
    try:
        bars.show()
        for done in answers:
            bars.hide()
            yield done
            bars.show()
    finally:
        answers.close()
        bars.hide()


def _print(outcome: ContestOutcome, done: Done, as_json: bool, as_csv: bool) -> None:
    if as_json:
        click.echo(json.dumps(outcome.document(), allow_nan=False))
    elif as_csv:
        _print_rows(list(tables.summary(outcome)))
    else:
        page = Console(highlight=False, markup=False, emoji=False)
        page.print(report(outcome, done.title, done.format))
        if outcome.explanation:
            page.print(explained(outcome, outcome.explanation))


def _print_rows(rows: Sequence[Sequence[object]]) -> None:
    click.echo("".join(map(spreadsheet.line, rows)).encode(), nl=False)


def _save(outcome: ContestOutcome, folder: Path, stem: str, by_phi: bool, taken: set[str]) -> None:
    if by_phi:
        stem += f"-phi-{outcome.count.settings.phi}"
    # Files from different folders may have one name.
    stems = (f"{stem}-{n}" if n > 1 else stem for n in range(1, len(taken) + 2))
    taken.add(stem := next(free for free in stems if free not in taken))
    for name, kind in RESULT_FILES.items():
        if not kind.is_offered(outcome.count.rule):
            continue
        try:
            content = kind.write(outcome).encode()
            folder.mkdir(parents=True, exist_ok=True)
            (folder / f"{stem}-{name}").write_bytes(content)
        except rules.InputError as error:
            click.echo(f"{outcome.count.source}: {error}", err=True)
        except OSError as error:
            raise click.ClickException(f"{shown(folder)}: {complaint(error)}") from None
