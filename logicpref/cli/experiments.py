"""`experiment`: the studies."""

from collections.abc import Callable, Mapping
from pathlib import Path

import click

from logicpref.cli import options
from logicpref.cli.options import F, Status
from logicpref.errors import listing
from logicpref.experiments import learnability as learnability_study
from logicpref.experiments.study import Study
from logicpref.formats.files import reporting
from logicpref.solvers.jobs import Progress
from logicpref.views import learnability as learnability_view
from logicpref.views.progress import progress_shown
from logicpref.views.studies import save_study
from logicpref.views.tables import show_records
from logicpref.views.terminal import note, show, show_json


@click.group()
def experiment() -> None:
    """Run a study: it prints a table, and writes CSV files and plots.

    \b
    Example:
      logicpref experiment learnability --setting S1 --repeats 1
    """


def _study_options(command: F) -> F:
    folder: Callable[[F], F] = options.output("Folder for the CSV files and plots.", "results")
    return folder(options.seed(options.jobs(options.as_json(command))))


def _repeats(default: int, what: str) -> Callable[[F], F]:
    return click.option("--repeats", type=click.IntRange(1), default=default, help=what)


def _conduct(
    run: Callable[[Progress], Study],
    draw: Callable[[Study], Mapping[str, bytes]],
    titles: Mapping[str, str],
    output: str,
    as_json: bool,
) -> Status:
    """Run a study, save all of it, and show the tables that have titles; as JSON, the first."""
    with reporting(output, "make"):
        Path(output).mkdir(parents=True, exist_ok=True)
    with progress_shown() as progress:
        study = run(progress)
    name = str(click.get_current_context().info_name)
    files = save_study(Path(output), name, study, draw(study))
    if as_json:
        for record in study[next(iter(titles))]:
            show_json(record)
    else:
        for key, title in titles.items():
            show_records(study[key], title)
            show([""])
    note(f"Wrote to {output}: {listing(files, 12)}")
    return Status.DONE


@experiment.command()
@click.option(
    "--setting",
    "settings",
    type=click.Choice(list(learnability_study.SETTINGS), case_sensitive=False),
    multiple=True,
    help="Run only this setting; may be repeated.",
)
@_repeats(5, "Target nets for each setting.")
@_study_options
def learnability(
    settings: tuple[str, ...], repeats: int, output: str, seed: int, jobs: int, as_json: bool
) -> Status:
    """How many comparisons it takes to learn a net (Michael and Papageorgiou 2013).

    The five settings are partly our own choice; docs/learning.md lists them.

    \b
    Example:
      logicpref experiment learnability --setting S1 --repeats 1 -o results
    """
    chosen = list(dict.fromkeys(settings or learnability_study.SETTINGS))
    return _conduct(
        lambda progress: learnability_study.learnability(chosen, repeats, seed, jobs, progress),
        learnability_view.plots,
        {"summary": "Table 1", "noise": "Noise: 20 variables, 2,000 comparisons"},
        output,
        as_json,
    )
