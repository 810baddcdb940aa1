"""A preference engine: CP-nets with proofs, learning, and case-based recommendation.

The names below are the public API, and docs/api.md describes them. Each is imported on first use,
so that a small query does not wait for the learners.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from logicpref.errors import (
        CrossCheckError,
        InputError,
        LimitError,
        LogicprefError,
        NoFitError,
        UndecidedError,
    )
    from logicpref.experiments.samples import Sample, generate_comparisons
    from logicpref.experiments.targets import generate_net
    from logicpref.formats.io import dump, dumps, load, loads
    from logicpref.learning.evaluation import Evaluation, evaluate
    from logicpref.learning.learner import Learned, learn
    from logicpref.model.build import Prefer, build
    from logicpref.model.document import Model
    from logicpref.reasoning.answers import Answer, Verification
    from logicpref.reasoning.proofs import FlipProof, RegionProof
    from logicpref.reasoning.queries import entails, reason, reason_batch
    from logicpref.reasoning.verification import verify

_EXPORTS = {
    "errors": "CrossCheckError InputError LimitError LogicprefError NoFitError UndecidedError",
    "experiments.samples": "Sample generate_comparisons",
    "experiments.targets": "generate_net",
    "formats.io": "dump dumps load loads",
    "learning.evaluation": "Evaluation evaluate",
    "learning.learner": "Learned learn",
    "model.build": "Prefer build",
    "model.document": "Model",
    "reasoning.answers": "Answer Verification",
    "reasoning.proofs": "FlipProof RegionProof",
    "reasoning.queries": "entails reason reason_batch",
    "reasoning.verification": "verify",
}
_HOMES = {name: module for module, names in _EXPORTS.items() for name in names.split()}
__all__ = [
    "Answer",
    "CrossCheckError",
    "Evaluation",
    "FlipProof",
    "InputError",
    "Learned",
    "LimitError",
    "LogicprefError",
    "Model",
    "NoFitError",
    "Prefer",
    "RegionProof",
    "Sample",
    "UndecidedError",
    "Verification",
    "build",
    "dump",
    "dumps",
    "entails",
    "evaluate",
    "generate_comparisons",
    "generate_net",
    "learn",
    "load",
    "loads",
    "reason",
    "reason_batch",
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
