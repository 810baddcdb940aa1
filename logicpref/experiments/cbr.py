"""The study of Hüllermeier and Schlegel (2011), section 4, with two more agents."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

import numpy as np

from logicpref.arguments import require_range, require_whole
from logicpref.cbr.retrieval import Retriever, nearest
from logicpref.cbr.vote import DEFAULT_K
from logicpref.errors import InputError
from logicpref.experiments import episodes
from logicpref.experiments.episodes import FIRST_CASES, Neighbours, PaperAgent, VoteAgent
from logicpref.experiments.study import Record, Study
from logicpref.limits import DEFAULT_TIMEOUT
from logicpref.model.arrays import Floats
from logicpref.model.model import Model
from logicpref.solvers.jobs import Progress, quietly, run_jobs

AGENTS = ("supervised", "hill", "exact", "vote")
SETTINGS = ((7, 5.0), (15, 10.0), (30, 20.0))
"""The paper's pairs per case, and precision beta."""
PAPER_K = 3
SUPERVISED_KS = (1, 3, 5, 7, 9, 11, 15, 21)

_CURVE_POINTS = 100

Run = tuple[str, int | None, float | None, int]
"""An agent with its pairs, beta and k."""


@dataclass(frozen=True)
class Plan:
    """Without `k`, each agent has its usual k, and `hill` runs at the vote's as well."""

    agents: Sequence[str] = AGENTS
    settings: Sequence[tuple[int, float]] = SETTINGS
    k: int | None = None
    scale: bool = True
    timeout: float = DEFAULT_TIMEOUT

    def runs(self) -> list[Run]:
        usual = {"supervised": SUPERVISED_KS, "hill": (PAPER_K, DEFAULT_K), "vote": (DEFAULT_K,)}
        return [
            (agent, pairs, beta, k)
            for agent in self.agents
            for pairs, beta in ([(None, None)] if agent == "supervised" else self.settings)
            for k in ([self.k] if self.k else usual.get(agent, [PAPER_K]))
        ]


def affordable_agents(model: Model) -> list[str]:
    """An exact search in every episode takes hours unless the space is small."""
    return [a for a in AGENTS if a != "exact" or model.space.size <= episodes.ENUMERATED]


def settings_for(pairs: int | None, beta: float | None) -> Sequence[tuple[int, float]]:
    """The paper's settings, with whatever is given put in."""
    if pairs is None:
        return [(usual, precision if beta is None else beta) for usual, precision in SETTINGS]
    return [(pairs, dict(SETTINGS).get(pairs, 10.0) if beta is None else beta)]


def cbr_study(
    model: Model, plan: Plan, repeats: int, seed: int, jobs: int, progress: Progress = quietly
) -> Study:
    """Each repeat meets the cases in another random order."""
    for pairs, beta in plan.settings:
        require_whole("the number of pairs", pairs, 1, 1000)
        require_range("beta", beta, 0, 1e4)
    truths = dict(model.cases.solutions)
    if len(truths.keys() - {-1}) <= FIRST_CASES:
        raise InputError(f"the study needs more than {FIRST_CASES} cases with a known solution.")
    runs = plan.runs()
    calls = [(model, plan, run, seed + repeat) for run in runs for repeat in range(repeats)]
    passes = np.array(list(run_jobs(one_pass, calls, jobs, progress, "passes over the cases")))
    losses = dict(zip(runs, passes.reshape(len(runs), repeats, -1).mean(axis=1)))
    if baselines := [run for run in runs if run[0] == "supervised"]:
        best = min(baselines, key=lambda run: losses[run].mean())
        runs = [run for run in runs if run not in baselines or run == best or run[3] == PAPER_K]
    no_label = fmean(np.count_nonzero(truth) / len(truth) for truth in truths.values())
    return {
        "summary": [
            _key(run) | {"hamming_loss": float(losses[run].mean()), "no_label_loss": no_label}
            for run in runs
        ],
        "curves": [_key(run) | point for run in runs for point in _curve(losses[run])],
    }


def one_pass(model: Model, plan: Plan, run: Run, seed: int) -> Floats:
    agent, pairs, beta, k = run
    space, solved = model.space, {case: p for case, p in model.cases.solutions if case >= 0}
    order = np.random.default_rng(seed).permutation(list(solved))
    retriever = Retriever(model.cases, scale=plan.scale)
    neighbours: list[Neighbours] = []
    for episode, case in enumerate(order):
        distances = retriever.distances(model.cases.values[case])[order[:episode]]
        found = nearest(distances, k)
        neighbours.append((found, distances[found]))
    truths = space.stack([solved[case] for case in order])
    if pairs is None or beta is None:
        return episodes.supervised(space, truths, neighbours)
    player = VoteAgent(space) if agent == "vote" else PaperAgent(space, agent, plan.timeout)
    return episodes.play(player, space, truths, neighbours, pairs, beta, seed)


def _key(run: Run) -> Record:
    return dict(zip(("agent", "pairs", "beta", "k"), run))


def _curve(losses: Floats) -> list[Record]:
    """The mean loss of the first t episodes, as in the paper's figure."""
    ends = np.unique(np.linspace(1, len(losses), _CURVE_POINTS).astype(int)).tolist()
    return [{"episodes": end, "hamming_loss": float(losses[:end].mean())} for end in ends]
