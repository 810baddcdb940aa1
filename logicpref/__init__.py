"""A preference engine: CP-nets with proofs, learning, and case-based recommendation.

The names below are the public API, and docs/api.md describes them. Each is imported on first use,
so that a small query does not wait for the learners.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from logicpref.cbr.inference import Ideal, compare_searches, ideal
    from logicpref.cbr.recommendation import Recommendation, recommend
    from logicpref.errors import (
        CrossCheckError,
        InfeasibleError,
        InputError,
        LimitError,
        LogicprefError,
        NoFitError,
        UndecidedError,
    )
    from logicpref.experiments.samples import Sample, generate_comparisons
    from logicpref.experiments.targets import generate_net
    from logicpref.formats.csv.catalogue import load_items
    from logicpref.formats.csv.choices import load_choices
    from logicpref.formats.csv.layouts import Layout
    from logicpref.formats.io import dump, dumps, load, loads
    from logicpref.formats.retain import retain
    from logicpref.learning.evaluation import Evaluation, evaluate
    from logicpref.learning.learner import Learned, learn
    from logicpref.model.build import Prefer, build
    from logicpref.model.document import Model
    from logicpref.reasoning.answers import Answer, Verification
    from logicpref.reasoning.cycles import Consistency, consistency
    from logicpref.reasoning.deciding.best import Front, best
    from logicpref.reasoning.deciding.rank import Ranked, rank
    from logicpref.reasoning.proofs import FlipProof, RegionProof
    from logicpref.reasoning.queries import entails, reason, reason_batch
    from logicpref.reasoning.verification import verify
    from logicpref.views.drawing import draw_net, draw_order, draw_proof
    from logicpref.views.pictures import Picture
    from logicpref.views.surveys import plot_utility

_EXPORTS = {
    "cbr.inference": ["Ideal", "compare_searches", "ideal"],
    "cbr.recommendation": ["Recommendation", "recommend"],
    "errors": [
        "CrossCheckError",
        "InfeasibleError",
        "InputError",
        "LimitError",
        "LogicprefError",
        "NoFitError",
        "UndecidedError",
    ],
    "experiments.samples": ["Sample", "generate_comparisons"],
    "experiments.targets": ["generate_net"],
    "formats.csv.catalogue": ["load_items"],
    "formats.csv.choices": ["load_choices"],
    "formats.csv.layouts": ["Layout"],
    "formats.io": ["dump", "dumps", "load", "loads"],
    "formats.retain": ["retain"],
    "learning.evaluation": ["Evaluation", "evaluate"],
    "learning.learner": ["Learned", "learn"],
    "model.build": ["Prefer", "build"],
    "model.document": ["Model"],
    "reasoning.answers": ["Answer", "Verification"],
    "reasoning.cycles": ["Consistency", "consistency"],
    "reasoning.deciding.best": ["Front", "best"],
    "reasoning.deciding.rank": ["Ranked", "rank"],
    "reasoning.proofs": ["FlipProof", "RegionProof"],
    "reasoning.queries": ["entails", "reason", "reason_batch"],
    "reasoning.verification": ["verify"],
    "views.drawing": ["draw_net", "draw_order", "draw_proof"],
    "views.pictures": ["Picture"],
    "views.surveys": ["plot_utility"],
}
_HOMES = {name: module for module, names in _EXPORTS.items() for name in names}
__all__ = [
    "Answer",
    "Consistency",
    "CrossCheckError",
    "Evaluation",
    "FlipProof",
    "Front",
    "Ideal",
    "InfeasibleError",
    "InputError",
    "Layout",
    "Learned",
    "LimitError",
    "LogicprefError",
    "Model",
    "NoFitError",
    "Picture",
    "Prefer",
    "Ranked",
    "Recommendation",
    "RegionProof",
    "Sample",
    "UndecidedError",
    "Verification",
    "best",
    "build",
    "compare_searches",
    "consistency",
    "draw_net",
    "draw_order",
    "draw_proof",
    "dump",
    "dumps",
    "entails",
    "evaluate",
    "generate_comparisons",
    "generate_net",
    "ideal",
    "learn",
    "load",
    "load_choices",
    "load_items",
    "loads",
    "plot_utility",
    "rank",
    "reason",
    "reason_batch",
    "recommend",
    "retain",
    "verify",
]

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module 'logicpref' has no attribute {name!r}")
        globals()[name] = getattr(import_module(f"logicpref.{_HOMES[name]}"), name)
        return globals()[name]

    def __dir__() -> list[str]:
        return __all__
