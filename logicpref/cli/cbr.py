"""The commands of case-based reasoning: `ideal`, `recommend`, `retain` and `prune`."""

from dataclasses import replace
from typing import Any

import click

from logicpref.base.errors import InputError
from logicpref.base.files import extension
from logicpref.base.limits import LEARNING_TIMEOUT
from logicpref.base.problems import Place
from logicpref.cbr import pruning, recommendation
from logicpref.cbr.distances import DISTANCES
from logicpref.cbr.ideal import inference
from logicpref.cbr.likelihood import MAX_BETA
from logicpref.cli import options
from logicpref.cli.columns import csv_options, load_data
from logicpref.cli.inputs import load_catalogue, note_if_inconsistent, note_set_aside
from logicpref.cli.options import F
from logicpref.cli.output import show, show_json
from logicpref.cli.progress import progress_shown
from logicpref.cli.status import Status
from logicpref.formats import retain as retaining
from logicpref.formats.io import NOT_CPN_EXTENSIONS, dump
from logicpref.formats.results import Retained, Written
from logicpref.surveys.layouts import Layout, with_sheet_assigned
from logicpref.views.cbr import CbrView
from logicpref.views.pruning import dropped_cases, pruning_lines


def _likelihood_options(command: F) -> F:
    distance = click.option(
        "--distance",
        type=click.Choice(DISTANCES),
        help="Between solutions.  [default: hamming, weighted if the model has weights]",
    )
    max_beta = click.option("--max-beta", default=MAX_BETA, help="Cap on the precision beta.")
    return distance(max_beta(options.timeout()(options.as_json(command))))


@click.command()
@options.files
@click.option("--case", metavar="NAME", help="Use only this case's feedback.")
@click.option(
    "--search",
    type=click.Choice([*inference.SEARCHES, "compare"]),
    default="exact",
    help="exact takes the quickest proof; compare sets all side by side.",
)
@_likelihood_options
@csv_options
def ideal(
    files: tuple[str, ...], layout: Layout, search: Any, as_json: bool, **settings: Any
) -> Status:
    """Find the solution that makes the comparisons likeliest.

    \b
    Example:
      logicpref ideal examples/recipes.cpn --search compare
    """
    if layout.solution and layout.items:
        raise click.UsageError("ideal ranks no items. Use recommend with --items.")
    model = load_data(files, layout)
    if search == "compare":
        results = inference.compare_searches(model, every=True, **settings)
    else:
        results = (inference.ideal(model, search=search, **settings),)
    if as_json:
        for result in results:
            show_json(result.to_json())
    elif search == "compare":
        show(CbrView(model).comparison(results))
    else:
        show(CbrView(model).ideal(results[0]))
    return Status.DONE


@click.command()
@options.files
@options.problem("The features of the new problem.")
@click.option(
    "-k", type=int, help="Cases to retrieve.  [default: a quarter, 3 to 15, or more if better]"
)
@click.option("--top", default=5, help="Solutions to list.")
@click.option(
    "--search",
    type=click.Choice(recommendation.PREDICTORS),
    default="vote",
    help="vote predicts best; the others are those of ideal.",
)
@options.given
@options.no_scale
@_likelihood_options
@csv_options
def recommend(
    files: tuple[str, ...], layout: Layout, no_scale: bool, as_json: bool, **settings: Any
) -> Status:
    """Rank solutions for a new problem, from the feedback on similar cases.

    With --items it ranks that catalogue, and not all solutions.

    \b
    Example:
      logicpref recommend examples/recipes.cpn --problem 'season=winter, minutes=60'
    """
    layout = with_sheet_assigned(layout, files)
    model = load_data(files, layout)
    catalogue = None
    if layout.items:
        catalogue = load_catalogue(
            layout.items, model, settings["given"], layout.decimal, layout.items_sheet
        )
        model = catalogue.model
    result = recommendation.recommend(model, items=catalogue, scale=not no_scale, **settings)
    note_set_aside(result.set_aside, catalogue)
    if as_json:
        for record in result.to_json():
            show_json(record)
    else:
        show(CbrView(model).recommendation(result))
    return Status.DONE


@click.command()
@click.argument("file")
@click.option("--add", multiple=True, required=True, metavar="STATEMENT", help="May be repeated.")
@options.as_json
def retain(file: str, add: tuple[str, ...], as_json: bool) -> Status:
    """Check a new case or feedback, and add it to the end of a file.

    \b
    Example:
      cp examples/recipes.cpn mine.cpn
      logicpref retain mine.cpn --add 'case picnic (season = summer)' \\
        --add 'compare {tomato, basil} > {cream} in picnic'
    """
    model = retaining.retain(file, *add)
    note_if_inconsistent(model, f"Now {file}")
    if as_json:
        show_json(Retained(model).to_json())
    else:
        show([f"{file} now has {model.summary()}."])
    return Status.DONE


@click.command()
@options.files
@options.output("The smaller case base, as a .cpn file.")
@options.timeout(LEARNING_TIMEOUT)
@options.as_json
@csv_options
def prune(
    files: tuple[str, ...], output: str, layout: Layout, timeout: float, as_json: bool
) -> Status:
    """Drop redundant and contradicted cases, if the rest recommend as well.

    \b
    Example:
      logicpref prune examples/flats.csv --solution rent -o fewer.cpn
    """
    options.check_output(output, *files, layout.items, layout.people)
    if extension(output) in NOT_CPN_EXTENSIONS:
        raise InputError("a case base is written as .cpn.", Place(output))
    model = load_data(files, layout)
    with progress_shown() as progress:
        result = pruning.prune(model, timeout=timeout, progress=progress)
    dump(replace(result.model, comment=dropped_cases(result)), output)
    if as_json:
        show_json(result.to_json() | Written(output).to_json())
    else:
        show(pruning_lines(result, output))
    return Status.DONE
