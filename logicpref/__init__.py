"""A preference engine: CP-nets with proofs, learning, and case-based recommendation.

`__init__.pyi` lists the public API, and docs/api.md describes it. Each name is imported on first
use, so that a small query does not wait for the learners.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
