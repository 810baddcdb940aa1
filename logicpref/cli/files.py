"""The commands `draw` and `convert`, which write a model as a picture or in another format."""

import click

from logicpref.base.errors import UndecidedError
from logicpref.base.phrases import count
from logicpref.cli import options
from logicpref.cli.columns import csv_options, load_data
from logicpref.cli.inputs import load_model_and_items, note_set_aside
from logicpref.cli.output import note, show, show_json
from logicpref.cli.status import Status
from logicpref.feasibility.screening import Screening
from logicpref.formats.allow_table import write_allow_table
from logicpref.formats.cpn.reader import read_query
from logicpref.formats.io import dump
from logicpref.formats.results import Written
from logicpref.model.model import Model, Query
from logicpref.model.transform.given import Given
from logicpref.reasoning.consistency.consistency import Consistency, consistency
from logicpref.reasoning.proofs.answers import Answer
from logicpref.reasoning.queries import entails
from logicpref.solvers.deadline import Allowance, Deadline
from logicpref.surveys.layouts import Layout
from logicpref.tables.table import DecimalName
from logicpref.views.drawing.nets import draw_net
from logicpref.views.drawing.orders import draw_order
from logicpref.views.drawing.proofs import draw_named_proof
from logicpref.views.worths import plot_utility


@click.command()
@options.files
@options.output("The picture: .dot or .mmd, or with Graphviz .svg, .png or .pdf.")
@click.option("--order", is_flag=True, help="Draw which outcomes beat which.")
@options.items("Draw the order over this catalogue.")
@options.sheet
@options.decimal
@options.given
@click.option("-q", "--query", metavar="'A > B'", help="Draw why this holds, or why not.")
@click.option("--cycle", is_flag=True, help="Draw how the model contradicts itself.")
@click.option("--utility", is_flag=True, help="Plot the part-worths; needs no Graphviz.")
@options.dpi
@options.timeout()
@options.total_timeout
@options.as_json
def draw(
    files: tuple[str, ...],
    output: str,
    order: bool,
    items: str | None,
    sheet: str | None,
    decimal: DecimalName | None,
    given: Given,
    query: str | None,
    cycle: bool,
    utility: bool,
    dpi: float | None,
    timeout: float,
    total_timeout: float | None,
    as_json: bool,
) -> Status:
    """Draw a net, the order that it gives, a proof, or a utility.

    \b
    Examples:
      logicpref draw examples/dinner.cpn -o net.dot
      logicpref draw examples/dinner.cpn --order -o order.mmd
    """
    if sum(map(bool, (order or (items and not query), query, cycle, utility))) > 1:
        raise click.UsageError("Draw one thing at a time.")
    options.check_output(output, *files, items)
    model, catalogue = load_model_and_items(files, items, given, decimal, sheet)
    if utility:
        note(*plot_utility(model, output, dpi=dpi))
        return _report_written(output, "", as_json)
    if query or cycle:
        asked = read_query(model, query, "-q", catalogue) if query else None
        result = _result_to_draw(model, asked, Allowance(timeout, total_timeout).start())
        picture = draw_named_proof(model, result, asked.names if asked else ())
    elif order or items:
        if catalogue is not None:
            note_set_aside(Screening(catalogue, given).in_doubt)
        picture = draw_order(
            model, catalogue, given=given, timeout=timeout, total_timeout=total_timeout
        )
    else:
        picture = draw_net(model)
    note(*picture.save(output, dpi=dpi))
    if picture.undecided:
        _report_written(output, f", but with {count(picture.undecided, 'pair')} undecided", as_json)
        return Status.UNDECIDED
    return _report_written(output, "", as_json)


def _result_to_draw(model: Model, asked: Query | None, deadline: Deadline) -> Answer | Consistency:
    """Return the answer to the query, or without a query, the result of a consistency check."""
    if asked:
        answer = entails(model, asked.better, asked.worse, timeout=deadline)
        if answer.verdict != "unknown":
            return answer
    elif (cycles := consistency(model, timeout=deadline)).consistent is not None:
        return cycles
    raise UndecidedError("the search gave up before there was a proof to draw.")


@click.command()
@click.argument("source", metavar="IN")
@click.argument("output", metavar="OUT")
@click.option("--allow", is_flag=True, help="CSV: each row is a combination that is allowed.")
@options.as_json
@csv_options
def convert(source: str, layout: Layout, output: str, allow: bool, as_json: bool) -> Status:
    """Convert between .cpn and XML, or from UVL, DIMACS, ARFF, PrefLib or a table to .cpn.

    \b
    Examples:
      logicpref convert examples/paper.cpn paper.xml
      logicpref convert examples/flats.csv flats.cpn --solution rent
    """
    options.check_output(output, source, layout.items, layout.people)
    if allow:
        if layout != Layout(sheet=layout.sheet, decimal=layout.decimal, ignore=layout.ignore):
            raise click.UsageError("--allow goes only with --sheet, --decimal and --ignore.")
        table = write_allow_table(source, output, layout.sheet, layout.decimal, layout.ignore)
        note(*table.notes)
        return _report_written(output, f": {table.summary()}", as_json)
    if layout.solution and layout.items:
        raise click.UsageError("--items does not go with --solution here. Give it to recommend.")
    model = load_data([source], layout)
    lost = dump(model, output)
    note(*lost)
    return _report_written(output, "" if lost else f": {model.summary()}", as_json)


def _report_written(output: str, details: str, as_json: bool) -> Status:
    if as_json:
        show_json(Written(output).to_json())
    else:
        show([f"Wrote {output}{details}."])
    return Status.DONE
