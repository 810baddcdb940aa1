"""The study of Michael and Papageorgiou (2013), section 4, with noise and priorities added.

Each run draws a random target CP-net and comparisons that it entails, keeps the transparently
entailed ones, and splits them into a training and a test set. It learns a net from growing parts of
the training set. Each net predicts the test pairs in two ways: by the ordering query, and by the
paper's algorithm `reason`, which tests transparent entailment.

The paper's text gives each setting's number of comparisons, and the variables of the first two. The
other values in `SETTINGS` are our own choice.
"""

from collections.abc import Sequence
from dataclasses import replace
from itertools import islice, product
from statistics import median_high
from typing import NamedTuple

import numpy as np

from logicpref.experiments import lexicographic
from logicpref.experiments.samples import generate_comparisons
from logicpref.experiments.study import Record, Study, averaged
from logicpref.experiments.targets import generate_net
from logicpref.learning.learner import learn
from logicpref.model.cpnet.net import Net
from logicpref.model.model import Model
from logicpref.model.parts.comparisons import Comparisons
from logicpref.reasoning.prefilters.ordering import ordering_rows
from logicpref.reasoning.prefilters.transparent import reason_rows
from logicpref.solvers.jobs import Progress, quietly, run_jobs


class Setting(NamedTuple):
    """The arguments of `generate_net` and `generate_comparisons` for one experiment."""

    variables: int
    max_parents: int
    flips: int
    equal_flips: bool
    comparisons: int


SETTINGS = {
    "S1": Setting(10, 3, 4, False, 1_000),
    "S2": Setting(20, 3, 10, False, 10_000),
    "S3": Setting(10, 3, 5, True, 1_000),
    "S4": Setting(20, 5, 7, True, 10_000),
    "S5": Setting(30, 3, 8, False, 10_000),
}
TRAINING_SIZES = (10, 20, 50, *range(100, 1001, 100), 1500, 2000, 3000, 5000)
NOISE_LEVELS = (0.0, 0.1, 0.2, 0.3, 0.4, 0.5)
_TRAINING_SHARE = 0.7
_SNAPSHOTS = (10, 100)


def learnability(
    settings: Sequence[str], repeats: int, seed: int, jobs: int, progress: Progress = quietly
) -> Study:
    """Run the named settings, and return these tables.

    - "summary": each setting's statistics, and the median number of examples after which `reason`
      is right on over 90% and on all of the test set.
    - "curves": the learning curves.
    - "graphs": the edges of the first run's target, and of some of the nets learned from it.
    - "flips": how transparency and the effort of sampling change with the number of flips.
    - "noise": how the noisy learner does as more comparisons are reversed.
    - "priorities": the median number of comparisons from which a lexicographic chooser is learned.
    """
    seeds = range(seed, seed + repeats)
    calls = [(name, each) for name in settings for each in seeds]
    runs = list(run_jobs(_run, calls, jobs, progress, "learning curves"))
    sweep = [(noise, each) for noise in NOISE_LEVELS for each in seeds]
    flips = [(n, f, each) for n in (10, 20) for f in range(1, n // 2 + 1) for each in seeds]
    summary = averaged((run["summary"][0] for run in runs), ["setting", *Setting._fields])
    for row in summary:
        own = [run["summary"][0] for run in runs if run["summary"][0]["setting"] == row["setting"]]
        for key in ("examples_for_90", "examples_for_100"):
            row[key] = _median_needed(own, key)
    curves = (record for run in runs for record in run["curves"])
    return {
        "summary": summary,
        "curves": averaged(curves, ["setting", "examples"]),
        "graphs": runs[0]["graphs"],
        "flips": averaged(run_jobs(_flips, flips, jobs, progress, "flips"), ["variables", "flips"]),
        "noise": averaged(run_jobs(_noise, sweep, jobs, progress, "noise"), ["noise"]),
        "priorities": _priorities(seeds, jobs, progress),
    }


def _priorities(seeds: Sequence[int], jobs: int, progress: Progress) -> list[Record]:
    calls = list(product(lexicographic.KINDS, lexicographic.VARIABLES, seeds))
    runs = iter(list(run_jobs(lexicographic.pairs_needed, calls, jobs, progress, "priorities")))
    groups = iter(lambda: list(islice(runs, len(seeds))), [])
    return [own[0] | {"pairs": _median_needed(own, "pairs")} for own in groups]


def _median_needed(records: Sequence[Record], key: str) -> int | None:
    """Return the median of some numbers of examples, in which None means that none was enough."""
    needed = median_high(record[key] or np.inf for record in records)
    return None if needed == np.inf else int(needed)


def _run(name: str, seed: int) -> Study:
    setting = SETTINGS[name]
    target = generate_net(setting.variables, max_parents=setting.max_parents, seed=seed)
    sample = generate_comparisons(
        target,
        setting.comparisons,
        flips=setting.flips,
        equal_flips=setting.equal_flips,
        transparent_only=False,
        seed=seed,
    )
    # The pairs are drawn independently, so their order is already a random split.
    pairs = sample.data.comparisons
    pairs = pairs[reason_rows(target.net, pairs.better, pairs.worse)]
    split = round(_TRAINING_SHARE * len(pairs))
    curves, graphs = [], []
    for size in [*(size for size in TRAINING_SIZES if size < split), split]:
        training = replace(sample.data, comparisons=pairs[:size])
        net = learn(training, method="exact", max_parents=setting.max_parents).model.net
        label = size if size < split else round(_TRAINING_SHARE * setting.comparisons)
        curves.append(
            {"setting": name, "examples": label, **_prediction_shares(net, pairs[split:])}
        )
        if size in (*_SNAPSHOTS, split):
            title = f"{size} examples: {curves[-1]['reason_right']:.0%} entailed"
            graphs += _edges(title, net, target)
    summary = {
        "setting": name,
        **setting._asdict(),
        "u1": sample.u1,
        "u2": sample.u2,
        "transparent": sample.transparent,
        "test_size": len(pairs) - split,
        "examples_for_90": next((c["examples"] for c in curves if c["reason_right"] > 0.9), None),
        "examples_for_100": next((c["examples"] for c in curves if c["reason_right"] == 1), None),
    }
    graphs += _edges("target", target.net, target)
    return {"summary": [summary], "curves": curves, "graphs": graphs}


def _prediction_shares(net: Net, test: Comparisons) -> Record:
    """Return how often each of the two tests is right, wrong or undecided on the pairs."""
    refuted, reverse_refuted = (
        ordering_rows(net.moves, test.better, test.worse),
        ordering_rows(net.moves, test.worse, test.better),
    )
    right, wrong = (
        reason_rows(net, test.better, test.worse),
        reason_rows(net, test.worse, test.better),
    )
    shares = {
        "ordering_right": reverse_refuted & ~refuted,
        "ordering_wrong": refuted & ~reverse_refuted,
        "ordering_neither": refuted & reverse_refuted,
        "reason_right": right,
        "reason_wrong": wrong,
        "reason_neither": ~right & ~wrong,
    }
    return {name: float(rows.mean()) for name, rows in shares.items()}


def _edges(title: str, net: Net, target: Model) -> list[Record]:
    """Return a record for each edge, and one with no parent for each root.

    A random table may ignore one of its parents. No data can show such an edge, so its
    `matters` is false.
    """
    return [
        {
            "net": title,
            "child": x,
            "parent": p,
            "in_target": p in target.net.parents[x],
            "matters": p in target.net.moves.flips[x].essential.parents,
        }
        for x, parents in net.parents.items()
        for p in parents or [None]
    ]


def _flips(variables: int, flips: int, seed: int) -> Record:
    target = generate_net(variables, seed=seed)
    sample = generate_comparisons(
        target, 1000, flips=flips, equal_flips=True, transparent_only=False, seed=seed
    )
    figures = {name: getattr(sample, name) for name in ("transparent", "discarded", "attempts")}
    return {"variables": variables, "flips": flips, **figures}


def _noise(noise: float, seed: int) -> Record:
    target = generate_net(20, seed=seed)
    learned = learn(generate_comparisons(target, 2000, noise=noise, seed=seed).data, method="noisy")
    test = generate_comparisons(target, 1000, seed=seed + 1_000_000).data.comparisons
    shares = _prediction_shares(learned.model.net, test)
    return {
        "noise": noise,
        "estimated_noise": learned.noise,
        "entailed": shares["reason_right"],
        "contradicted": shares["reason_wrong"],
        "edges": sum(map(len, learned.model.parents.values())),
    }
