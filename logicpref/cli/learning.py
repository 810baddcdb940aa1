"""The commands that learn a model from choices and use it: `learn`, `evaluate` and `shares`."""

from typing import Any

import click

from logicpref.base.limits import LEARNING_TIMEOUT
from logicpref.base.phrases import count
from logicpref.cli import options
from logicpref.cli.columns import csv_options, load_data
from logicpref.cli.inputs import load_model, load_model_and_items, note_set_aside
from logicpref.cli.output import note, show, show_json
from logicpref.cli.progress import progress_shown
from logicpref.cli.status import Status
from logicpref.formats.io import dump
from logicpref.learning import evaluation, learner
from logicpref.learning.utility import shares as sharing
from logicpref.model.transform.given import Given
from logicpref.surveys.layouts import Layout
from logicpref.tables.table import DecimalName
from logicpref.tables.writer import write_table
from logicpref.views.learning import (
    CUT_SHORT,
    conflict_lines,
    evaluation_lines,
    learned_lines,
    shares_table,
)


@click.command()
@options.data
@options.output("Where to write the model.")
@click.option("--method", type=click.Choice(learner.METHODS), default="auto", help="How to learn.")
@options.max_parents
@click.option("--no-guess", is_flag=True, help="Leave unordered what the data does not order.")
@click.option("--money", metavar="COL", help="Price each worth in this number.")
@click.option("--personal", metavar="TABLE", help="Write every person's own worths here.")
@click.option("--for", "for_person", metavar="PERSON", help="Learn this one case's model.")
@options.problem("Learn from the cases with features like these.")
@click.option("-k", type=int, help="Cases to retrieve for --problem.  [default: a quarter of them]")
@options.no_scale
@options.seed
@options.timeout(LEARNING_TIMEOUT)
@options.as_json
@csv_options
def learn(
    files: tuple[str, ...],
    layout: Layout,
    output: str,
    no_guess: bool,
    personal: str | None,
    for_person: str | None,
    no_scale: bool,
    as_json: bool,
    **settings: Any,
) -> Status:
    """Learn a readable model from comparisons.

    \b
    Example:
      logicpref generate --variables 10 --comparisons 500 -o pairs.cpn
      logicpref learn pairs.cpn -o learned.cpn
    """
    options.check_output(output, *files, layout.items, layout.people)
    if personal:
        options.check_table_output(personal, output, *files, layout.items, layout.people)
    data = load_data(files, layout)
    with progress_shown() as progress:
        learned = learner.learn(
            data,
            guess=not no_guess,
            person=for_person,
            personal=bool(personal),
            scale=not no_scale,
            progress=progress,
            **settings,
        )
    note(*learned.notes[len(data.notes) :], *dump(learned.model, output))
    if personal and learned.personal:
        write_table(personal, learned.personal)
        note(f"Wrote the worths of {count(len(learned.personal.people), 'person')} to {personal}.")
    if not learned.complete:
        note(CUT_SHORT)
    if as_json:
        show_json(learned.to_json())
    else:
        show(learned_lines(learned, data.choices, output))
    return Status.DONE


@click.command()
@click.argument("model_file", metavar="MODEL")
@options.data
@click.option(
    "--engine",
    type=click.Choice(evaluation.EVALUATION_ENGINES),
    default="auto",
    help="auto is exact; reason counts only transparent entailment, and is far quicker.",
)
@options.timeout()
@options.total_timeout
@options.as_json
@csv_options
def evaluate(
    layout: Layout, model_file: str, files: tuple[str, ...], as_json: bool, **settings: Any
) -> Status:
    """Count the comparisons that a model entails, contradicts and leaves open.

    \b
    Example:
      logicpref generate --variables 10 --comparisons 500 -o pairs.cpn --target net.cpn
      logicpref evaluate net.cpn pairs.cpn
    """
    model = load_model([model_file])
    data = load_data(files, layout, like=model)
    with progress_shown() as progress:
        fit = evaluation.evaluate(model, data, progress=progress, **settings)
    if as_json:
        show_json(fit.to_json())
    else:
        show(evaluation_lines(fit))
    return Status.UNDECIDED if fit.unknown else Status.DONE


@click.command()
@options.files
@options.items("The products on offer, if not the named outcomes.")
@options.sheet
@options.decimal
@options.given
@options.as_json
def shares(
    files: tuple[str, ...],
    items: str | None,
    sheet: str | None,
    decimal: DecimalName | None,
    given: Given,
    as_json: bool,
) -> Status:
    """Tell the chance that each product is chosen from among them.

    \b
    Example:
      logicpref learn examples/coffee.csv --choice chosen --task task --person person -o coffee.cpn
      logicpref shares coffee.cpn --items examples/menu.csv
    """
    model, catalogue = load_model_and_items(files, items, given, decimal, sheet)
    found = sharing.shares(model, catalogue, given=given)
    note_set_aside(found.set_aside, catalogue)
    note(*conflict_lines(found))
    if as_json:
        for each in found:
            show_json(each.to_json())
    else:
        show([shares_table(found)])
    return Status.DONE
