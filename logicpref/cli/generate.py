"""The command `generate`, which makes a random CP-net and comparisons to learn it from."""

from dataclasses import replace
from typing import Any

import click

from logicpref.cli import options
from logicpref.cli.output import show, show_json
from logicpref.cli.status import Status
from logicpref.experiments.samples import NO_SAMPLE, generate_comparisons
from logicpref.experiments.targets import generate_net
from logicpref.formats.io import dump, load
from logicpref.model.model import Model


@click.command()
@options.output("Where to write the comparisons, and the net unless it has a file of its own.")
@click.option("--target", metavar="PATH", help="Write the net here.")
@click.option("--from", "source", metavar="FILE", help="Use this net, not a random one.")
@click.option("--variables", default=10, help="Variables of the random net.")
@options.max_parents
@click.option("--values", default=2, help="Values of each variable.")
@click.option("--comparisons", default=1000, help="Comparisons to write; 0 writes only the net.")
@click.option("--flips", type=int, help="Most flips in a pair.  [default: variables / 4, 1 to 5]")
@click.option("--equal-flips", is_flag=True, help="Give every pair just that many flips.")
@click.option("--all-entailed", is_flag=True, help="Keep the pairs that are not transparent too.")
@click.option("--noise", default=0.0, help="Chance that a pair is written reversed.")
@options.seed
@options.as_json
def generate(
    output: str,
    target: str | None,
    source: str | None,
    variables: int,
    max_parents: int,
    values: int,
    comparisons: int,
    all_entailed: bool,
    seed: int,
    as_json: bool,
    **sampling: Any,
) -> Status:
    """Make a random net, and comparisons that it entails.

    \b
    Example:
      logicpref generate --variables 20 --noise 0.1 -o train.cpn --target net.cpn
      logicpref generate --from net.cpn --seed 1 -o test.cpn
    """
    options.check_output(output, source, target)
    if target:
        options.check_output(target, source)
    if source:
        model = Model.of(load(source).net)
    else:
        model = generate_net(variables, max_parents=max_parents, values=values, seed=seed)
    written, figures = model, dict(NO_SAMPLE)
    if comparisons:
        sample = generate_comparisons(
            model, comparisons, transparent_only=not all_entailed, seed=seed, **sampling
        )
        written = sample.data if target or source else replace(sample.data, net=model.net)
        figures = sample.to_json()
    dump(written, output)
    if target:
        dump(model, target)
    if as_json:
        show_json(figures)
        return Status.DONE
    files = {output: written} | ({target: model} if target else {})
    show(f"Wrote {path}: {content.summary()}." for path, content in files.items())
    if comparisons:
        show(
            [
                f"{sample.transparent:.1%} of the entailed pairs were transparent. "
                f"Table rows used: U1 {sample.u1:.2f}, U2 {sample.u2:.2f}.",
                f"{sample.discarded:.2f} outcomes discarded per pair, {sample.attempts:.2f} "
                f"attempts per flip, {len(sample.reversed):,} reversed.",
            ]
        )
    return Status.DONE
