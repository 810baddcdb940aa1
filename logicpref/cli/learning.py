"""`learn` and `evaluate`."""

from typing import Literal

import click

from logicpref.cli import options
from logicpref.cli.options import Status
from logicpref.formats.io import dump, load
from logicpref.learning import evaluation, learner
from logicpref.limits import LEARNING_TIMEOUT
from logicpref.views.learning import CUT_SHORT, evaluation_lines, learned_lines
from logicpref.views.progress import progress_shown
from logicpref.views.terminal import note, show, show_json

_data = click.argument("files", metavar="DATA...", nargs=-1, required=True)


@click.command()
@_data
@options.output("Where to write the model.")
@click.option("--method", type=click.Choice(learner.METHODS), default="auto", help="How to learn.")
@options.max_parents
@click.option("--no-guess", is_flag=True, help="Leave out the rows that no comparison touches.")
@options.timeout(LEARNING_TIMEOUT)
@options.as_json
def learn(
    files: tuple[str, ...],
    output: str,
    method: learner.Method,
    max_parents: int,
    no_guess: bool,
    timeout: float,
    as_json: bool,
) -> Status:
    """Learn a readable model from comparisons.

    \b
    Example:
      logicpref generate --variables 10 --comparisons 500 -o pairs.cpn
      logicpref learn pairs.cpn -o learned.cpn
    """
    options.check_output(output, *files)
    data = load(*files)
    with progress_shown() as progress:
        learned = learner.learn(
            data,
            method=method,
            max_parents=max_parents,
            guess=not no_guess,
            timeout=timeout,
            progress=progress,
        )
    dump(learned.model, output)
    if not learned.complete:
        note(CUT_SHORT)
    if as_json:
        lines = data.comparisons.line[list(learned.errors)].tolist()
        show_json(learned.to_json() | {"error_lines": lines})
    else:
        show(learned_lines(learned, data.comparisons, output))
    return Status.DONE


@click.command()
@click.argument("model_file", metavar="MODEL")
@_data
@click.option(
    "--engine",
    type=click.Choice(evaluation.ENGINES),
    default="auto",
    help="auto is exact; reason counts only transparent entailment, and is far quicker.",
)
@options.timeout()
@options.as_json
def evaluate(
    model_file: str,
    files: tuple[str, ...],
    engine: Literal["auto", "reason"],
    timeout: float,
    as_json: bool,
) -> Status:
    """Count the comparisons that a model entails, contradicts and leaves open.

    \b
    Example:
      logicpref generate --variables 10 --comparisons 500 -o pairs.cpn --target net.cpn
      logicpref evaluate net.cpn pairs.cpn
    """
    model = load(model_file)
    data = load(*files)
    with progress_shown() as progress:
        fit = evaluation.evaluate(model, data, engine=engine, timeout=timeout, progress=progress)
    if as_json:
        show_json(fit.to_json())
    else:
        show(evaluation_lines(fit))
    return Status.UNDECIDED if fit.unknown else Status.DONE
