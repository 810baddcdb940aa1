"""The study of Hüllermeier and Schlegel (2011), section 4, with three more agents.

The paper compares its hill-climbing agent with a supervised nearest-neighbour baseline on
multi-label data. This study adds "exact", "vote" and "ask". A `Plan` lists the runs, and `one_pass`
takes one run's agent through the cases in one random order. The measure is the Hamming loss, which
for labels is the share that a prediction gets wrong.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice, product
from statistics import fmean
from typing import NamedTuple

import numpy as np

from logicpref.base.arguments import require_range, require_whole
from logicpref.base.arrays import Floats
from logicpref.base.errors import InputError
from logicpref.base.limits import DEFAULT_TIMEOUT
from logicpref.cbr.vote.neighbourhoods import DEFAULT_K
from logicpref.experiments.agents import ENUMERATED, Agent, AskingAgent, PaperAgent, VoteAgent
from logicpref.experiments.episodes import FIRST_CASES, Episodes, episode_count, play, supervised
from logicpref.experiments.study import Record, Study
from logicpref.model.model import Model
from logicpref.solvers.deadline import Deadline, deadline_for
from logicpref.solvers.jobs import Progress, is_parallel, quietly, run_jobs

AGENTS = ("supervised", "hill", "exact", "vote", "ask")
SETTINGS = ((7, 5.0), (15, 10.0), (30, 20.0))
"""The paper's pairs per case, and precision beta."""
PAPER_K = 3
SUPERVISED_KS = (1, 3, 5, 7, 9, 11, 15, 21)
_CURVE_POINTS = 100
_USUAL_REPEATS = 5
_MANY_CELLS = 12_000  # cases times variables, past which one pass of one agent takes some 5 s
_LARGE_STUDY_TIMEOUT = 90.0  # seconds, unless the user chose the agents or the repeats


class Run(NamedTuple):
    """One agent in one setting. The supervised baseline has no `pairs` and no `beta`.

    Without a `k`, the vote chooses its own as the case base grows.
    """

    agent: str
    pairs: int | None
    beta: float | None
    k: int | None


@dataclass(frozen=True)
class Plan:
    """What a study is to run.

    Attributes:
        agents: the names of the agents.
        settings: the number of pairs for each case, and the true beta, of each setting.
        k: the number of neighbours. Without it, "hill" and "exact" use the paper's k, a second
            run of "hill" uses 15, and "vote" and "ask" choose their own.
        scale: whether features are measured in standard deviations, and the vote learns weights.
        timeout: the time limit in seconds for one search.
        total_timeout: the time limit for the whole study.
    """

    agents: Sequence[str] = AGENTS
    settings: Sequence[tuple[int, float]] = SETTINGS
    k: int | None = None
    scale: bool = True
    timeout: float = DEFAULT_TIMEOUT
    total_timeout: float | None = None

    def runs(self) -> list[Run]:
        """Return the runs of the agents that learn from pairs, which are all but the baseline."""
        usual: dict[str, Sequence[int | None]] = {"hill": (PAPER_K, DEFAULT_K), "exact": (PAPER_K,)}
        return [
            Run(agent, pairs, beta, k)
            for agent in self.agents
            if agent != "supervised"
            for pairs, beta in self.settings
            for k in ([self.k] if self.k else usual.get(agent, [None]))
        ]


def affordable_agents(model: Model) -> list[str]:
    """Return the default agents. "exact" is one only in a small space, or it would take hours."""
    return [agent for agent in AGENTS if agent != "exact" or model.space.size <= ENUMERATED]


def usual_repeats(model: Model) -> int:
    """Return the default number of random orders of the cases."""
    return 1 if _is_large(model) else _USUAL_REPEATS


def usual_total_timeout(model: Model) -> float | None:
    """Return the default time limit for the study. Only a large one has a limit."""
    return _LARGE_STUDY_TIMEOUT if _is_large(model) else None


def _is_large(model: Model) -> bool:
    return max(len(model.cases), episode_count(model.cases)) * len(model.space) > _MANY_CELLS


def settings_for(pairs: int | None, beta: float | None) -> Sequence[tuple[int, float]]:
    """Return the paper's settings, with the given number of pairs or beta in place of theirs."""
    if pairs is None:
        return [(usual, precision if beta is None else beta) for usual, precision in SETTINGS]
    return [(pairs, dict(SETTINGS).get(pairs, 10.0) if beta is None else beta)]


def cbr_study(
    model: Model, plan: Plan, repeats: int, seed: int, jobs: int, progress: Progress = quietly
) -> Study:
    """Run the plan, and return the tables "summary" and "curves" (the learning curves).

    Each repeat meets the cases in another random order. A run that the time limit cuts off has the
    loss None.
    """
    for pairs, beta in plan.settings:
        require_whole("the number of pairs", pairs, 1, 1000)
        require_range("beta", beta, 0, 1e4)
    if episode_count(model.cases) <= FIRST_CASES:
        raise InputError(f"the study needs more than {FIRST_CASES} cases with a known solution.")
    deadline = deadline_for(plan.total_timeout)
    orders = [Episodes.of(model, seed + repeat, scale=plan.scale) for repeat in range(repeats)]
    ks, of_orders = list({*SUPERVISED_KS, plan.k or PAPER_K}), []
    for done, episodes in enumerate(orders):
        progress("finding neighbours", done, repeats)
        of_orders.append(list(map(episodes.losses, supervised(episodes, ks))))
    by_k = dict(zip(ks, np.mean(of_orders, axis=0)))
    best_k = min(SUPERVISED_KS, key=lambda k: by_k[k].mean())
    shown = sorted({plan.k} if plan.k else {PAPER_K, best_k}) if "supervised" in plan.agents else []
    losses = {Run("supervised", None, None, k): by_k[k] for k in shown}
    losses |= _losses(orders, plan, seed, jobs, deadline, progress)
    baselines = {
        "no_label_loss": fmean(each.losses(each.no_label()).mean() for each in orders),
        "supervised_loss": float(by_k[best_k].mean()),
        "supervised_k": best_k,
    }
    finished = {run: own for run, own in losses.items() if not np.isnan(own).any()}
    return {
        "summary": [
            run._asdict()
            | {"hamming_loss": float(own.mean()) if run in finished else None}
            | baselines
            for run, own in losses.items()
        ],
        "curves": [run._asdict() | point for run, own in finished.items() for point in _curve(own)],
    }


def _losses(
    orders: list[Episodes], plan: Plan, seed: int, jobs: int, deadline: Deadline, progress: Progress
) -> dict[Run, Floats]:
    """Return each run's loss in each episode, averaged over the orders.

    The quick agents go first, so that a time limit cuts off the slow ones.
    """
    runs = sorted(plan.runs(), key=lambda run: ["vote", "ask", "hill", "exact"].index(run.agent))
    passes = list(product(runs, enumerate(orders)))

    def within(done: int) -> Progress:
        """Return a pass's progress callback. Worker processes cannot report their progress."""
        stage = f"pass {done + 1} of {len(passes)}, {passes[done][0].agent}"
        return quietly if is_parallel(jobs) else lambda _, met, cases: progress(stage, met, cases)

    calls = [
        (episodes, run, seed + repeat, plan, deadline, within(done))
        for done, (run, (repeat, episodes)) in enumerate(passes)
    ]
    overall = progress if is_parallel(jobs) else quietly
    found = iter(list(run_jobs(one_pass, calls, jobs, overall, "passes over the cases")))
    losses = {run: np.mean(list(islice(found, len(orders))), axis=0) for run in runs}
    return {run: losses[run] for run in plan.runs()}


def one_pass(
    episodes: Episodes,
    run: Run,
    seed: int,
    plan: Plan,
    deadline: Deadline | None = None,
    progress: Progress = quietly,
) -> Floats:
    """Return one agent's loss in each scored episode, or all NaN if the deadline passes."""
    solutions, scored = episodes.distance.grid.solutions, len(episodes.truths) - FIRST_CASES
    agent: Agent
    if run.agent in ("vote", "ask"):
        kind = VoteAgent if run.agent == "vote" else AskingAgent
        agent = kind(solutions, episodes.retriever, run.k, learns_weights=plan.scale)
    else:
        agent = PaperAgent(solutions, episodes.retriever, run.k or PAPER_K, run.agent, plan.timeout)
    predictions = []
    for prediction in play(agent, episodes, run.pairs or 0, run.beta or 0, seed):
        if deadline and deadline.passed:
            return np.full(scored, np.nan)
        predictions.append(prediction)
        progress("cases", len(predictions), scored)
    return episodes.losses(np.array(predictions))


def _curve(losses: Floats) -> list[Record]:
    """Return the mean loss of the first t episodes for various t, as in the paper's figure."""
    ends = np.unique(np.linspace(1, len(losses), _CURVE_POINTS).astype(int)).tolist()
    return [{"episodes": end, "hamming_loss": float(losses[:end].mean())} for end in ends]
