"""A preference engine: CP-nets with proofs, learning, and case-based recommendation.

Start with `loads` or `build` to get a `Model`. Then ask `entails`, `best`, `rank` or `why` about
it, `learn` one from comparisons, or `recommend` from past cases. `help()` on any public name gives
its parameters and an example. `__init__.pyi` lists those names. Each is imported on first use, so
that a small query does not wait for the learners. `PreferenceClassifier` is `learn` as a
scikit-learn estimator.

The subpackages are private. Each imports only those listed before it:

- `base`: errors, limits, files and small utilities.
- `model`: variables, the CP-net, constraints and observations, as immutable coded data.
- `tables` reads any table, and `solvers` runs the SAT, ASP and CP-SAT solvers.
- `catalogue` and `surveys` turn a table into items, or into comparisons.
- `feasibility` applies the constraints.
- `reasoning` decides and proves dominance, and checks a model.
- `optimize` is `best`, `ranking` is `rank`, `differences` is `diff`, and `cbr` is case-based
  reasoning.
- `explain` is `why`, and `learning` is `learn`, `evaluate` and `shares`.
- `configuring` is the `Configurator`, and the command `options`. `groups` is `agree`.
- `elicitation` is the interview.
- `formats` reads and writes models, and `experiments` has the generators and the studies.
- `views` turns results into text and pictures.
- `editing` is what the two editors, `lsp` and `studio`, have in common.
- `cli` is the command line.
"""

import lazy_loader

__getattr__, _, _names = lazy_loader.attach_stub(__name__, __file__)
# `help` and `import *` load every listed name, and must work without scikit-learn.
__all__ = [name for name in _names if name != "PreferenceClassifier"]
__dir__ = __all__.copy
