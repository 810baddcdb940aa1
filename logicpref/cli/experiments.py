"""The command group `experiment`, with a subcommand for each study in `logicpref.experiments`."""

from collections.abc import Callable, Mapping
from functools import partial
from itertools import product
from pathlib import Path
from typing import Any

import click

from logicpref.base.files import reporting
from logicpref.base.phrases import count, listing
from logicpref.cli import options
from logicpref.cli.columns import csv_options, load_data
from logicpref.cli.inputs import load_model
from logicpref.cli.options import F
from logicpref.cli.output import note, show, show_json
from logicpref.cli.progress import progress_shown
from logicpref.cli.status import Status
from logicpref.experiments import cbr as cbr_study
from logicpref.experiments import choices as choices_study
from logicpref.experiments import learnability as learnability_study
from logicpref.experiments import search as search_study
from logicpref.experiments.study import Study
from logicpref.solvers.jobs import Progress
from logicpref.surveys.layouts import Layout
from logicpref.views import cbr_plots, surveys
from logicpref.views import learnability as learnability_view
from logicpref.views.plots import PLOT_FORMATS, Plot
from logicpref.views.studies import save_study, study_lines


@click.group()
def experiment() -> None:
    """Run a study: it prints a table, and writes CSV files and plots.

    \b
    Example:
      logicpref experiment learnability --setting S1 --repeats 1
    """


def _study_options(command: F) -> F:
    folder: Callable[[F], F] = options.output("Folder for the CSV files and plots.", "results")
    kind = click.option(
        "--plots", type=click.Choice(PLOT_FORMATS), default="png", help="The format of the plots."
    )
    return folder(kind(options.dpi(options.seed(options.jobs(options.as_json(command))))))


def _repeats(default: int | None, what: str) -> Callable[[F], F]:
    return click.option("--repeats", type=click.IntRange(1), default=default, help=what)


def _run_study(
    run: Callable[[int, int, Progress], Study],
    draw: Callable[[Study], Mapping[str, Plot]],
    titles: Mapping[str, str],
    output: str,
    plots: str,
    dpi: float | None,
    seed: int,
    jobs: int,
    as_json: bool,
) -> Status:
    """Run a study, save its tables and plots, and print the tables that `titles` names.

    With `--json`, only the first of those tables is printed.
    """
    with reporting(output, "make"):
        Path(output).mkdir(parents=True, exist_ok=True)
    with progress_shown() as progress:
        study = run(seed, jobs, progress)
    name = str(click.get_current_context().info_name)
    files = save_study(Path(output), name, study, draw(study), plots, dpi)
    if as_json:
        for record in study[next(iter(titles))]:
            show_json(record)
    else:
        show(study_lines(study, titles))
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
def learnability(settings: tuple[str, ...], repeats: int, **common: Any) -> Status:
    """How many comparisons it takes to learn a net (Michael and Papageorgiou 2013).

    The five settings are partly our own choice; docs/learning-methods.md lists them.

    \b
    Example:
      logicpref experiment learnability --setting S1 --repeats 1 -o results
    """
    chosen = list(dict.fromkeys(settings or learnability_study.SETTINGS))
    return _run_study(
        partial(learnability_study.learnability, chosen, repeats),
        learnability_view.plots,
        {
            "summary": "Table 1",
            "noise": "Noise: 20 variables, 2,000 comparisons",
            "priorities": "Priorities: the pairs that it takes to entail 95% of new ones",
        },
        **common,
    )


@experiment.command()
@click.argument("file", metavar="CASES")
@click.option("--pairs", type=int, help="Comparisons per case.  [default: 7, 15 and 30]")
@click.option("--beta", type=float, help="Their precision.  [default: 5, 10 and 20]")
@click.option("-k", type=click.IntRange(1), help="Cases that every agent retrieves.")
@click.option(
    "--agent",
    "agents",
    type=click.Choice(cbr_study.AGENTS),
    multiple=True,
    help="Run only this agent; may be repeated.  [default: all, but exact only up to 10 labels]",
)
@options.no_scale
@options.timeout()
@click.option(
    "--total-timeout",
    type=float,
    metavar="SECONDS",
    help="Time limit of the study.  [default: 90 on large data, without --agent or --repeats]",
)
@_repeats(None, "Random orders of the cases.  [default: 5, or 1 on large data]")
@_study_options
def cbr(
    file: str,
    pairs: int | None,
    beta: float | None,
    k: int | None,
    agents: tuple[str, ...],
    no_scale: bool,
    timeout: float,
    total_timeout: float | None,
    repeats: int | None,
    **common: Any,
) -> Status:
    """Agents that learn from pairwise feedback, beside a supervised one (Hüllermeier and Schlegel).

    Any case base with known solutions will do.

    \b
    Example:
      logicpref experiment cbr examples/moods.arff --pairs 15 --beta 10 --repeats 2
    """
    model = load_model([file])
    chosen = list(dict.fromkeys(agents)) or cbr_study.affordable_agents(model)
    if total_timeout is None and not (agents or repeats):
        total_timeout = cbr_study.usual_total_timeout(model)
    repeats = repeats or cbr_study.usual_repeats(model)
    settings = cbr_study.settings_for(pairs, beta)
    plan = cbr_study.Plan(chosen, settings, k, not no_scale, timeout, total_timeout)

    def run(seed: int, jobs: int, progress: Progress) -> Study:
        study = cbr_study.cbr_study(model, plan, repeats, seed, jobs, progress)
        if late := {row["agent"]: 0 for row in study["summary"] if row["hamming_loss"] is None}:
            note(f"Time ran out for {listing(late)}. Allow more with --total-timeout.")
        return study

    return _run_study(
        run,
        cbr_plots.learning_curves,
        {"summary": f"Mean Hamming loss over {count(repeats, 'order')} of the cases"},
        **common,
    )


@experiment.command()
@click.option(
    "--labels",
    type=click.IntRange(1, 200),
    multiple=True,
    default=search_study.LABELS,
    help="May be repeated.",
)
@click.option(
    "--comparisons",
    type=click.IntRange(1, 100_000),
    multiple=True,
    default=search_study.COMPARISONS,
    help="May be repeated.",
)
@click.option(
    "--beta", type=click.FloatRange(0, 1e4), default=search_study.BETA, help="Their precision."
)
@options.timeout()
@_repeats(20, "Random instances of each size.")
@_study_options
def search(
    labels: tuple[int, ...],
    comparisons: tuple[int, ...],
    beta: float,
    timeout: float,
    repeats: int,
    **common: Any,
) -> Status:
    """How often hill climbing misses the ideal solution, and what exact search costs.

    \b
    Example:
      logicpref experiment search --labels 6 --labels 8 --comparisons 20 --repeats 5
    """
    sizes = list(product(sorted(set(labels)), sorted(set(comparisons))))
    return _run_study(
        partial(search_study.search_study, sizes, beta, timeout, repeats),
        cbr_plots.search_costs,
        {"summary": f"Means over {count(repeats, 'instance')}; gaps are in log-likelihood"},
        **common,
    )


@experiment.command()
@options.data
@click.option(
    "--method",
    "methods",
    type=click.Choice(choices_study.METHODS),
    multiple=True,
    help="Run only this method beside the logit; may be repeated.",
)
@options.timeout(choices_study.FIT_TIMEOUT)
@_study_options
@csv_options
def choices(
    files: tuple[str, ...], layout: Layout, methods: tuple[str, ...], timeout: float, **common: Any
) -> Status:
    """Cross-validate each learning method beside a plain logit, for new and for known people.

    \b
    Example:
      logicpref experiment choices examples/coffee.csv --choice chosen --task task --person person
    """
    data = load_data(files, layout)
    chosen = list(dict.fromkeys(["logit", *(methods or choices_study.METHODS)]))
    return _run_study(
        partial(choices_study.choices_study, data, chosen, timeout),
        surveys.validation,
        {"summary": "Shares of held-out comparisons; a row of dashes means that no net fits"},
        **common,
    )
