"""What a query returns."""

from dataclasses import dataclass
from typing import Any, Literal

from logicpref.base.errors import UndecidedError
from logicpref.model.domain.space import Outcome
from logicpref.reasoning.proofs.forms import Proof

Verdict = Literal["entailed", "not_entailed", "unknown"]


@dataclass(frozen=True)
class Answer:
    """Whether `better > worse` is entailed. As a bool, an `unknown` answer raises.

    `transparent` is None where that test does not apply. `verified` is True once clingo has
    accepted the proof, and None if it was not asked or ran out of time. `probability` is the
    chance, by the model's utility if it has one, that `better` is chosen; no verdict uses it.
    """

    better: Outcome
    worse: Outcome
    verdict: Verdict
    transparent: bool | None
    method: str
    seconds: float
    proof: Proof | None = None
    verified: bool | None = None
    probability: float | None = None

    def __bool__(self) -> bool:
        if self.verdict == "unknown":
            raise UndecidedError("this answer is unknown, not yes or no: look at its verdict.")
        return self.verdict == "entailed"

    def to_json(self) -> dict[str, Any]:
        return {
            "better": dict(self.better),
            "worse": dict(self.worse),
            "verdict": self.verdict,
            "transparent": self.transparent,
            "method": self.method,
            "seconds": round(self.seconds, 6),
            "proof": self.proof.to_json() if self.proof else None,
            "verified": self.verified,
        } | ({} if self.probability is None else {"probability": self.probability})

    def _repr_html_(self) -> str:
        from logicpref.views.notebook import answer_html

        return answer_html(self)


@dataclass(frozen=True)
class Verification:
    """Whether a proof holds, and if not, why. None, which raises as a bool, is not checked."""

    verified: bool | None
    reason: str | None = None

    def __bool__(self) -> bool:
        if self.verified is None:
            raise UndecidedError(f"this proof was not checked: {self.reason}")
        return self.verified

    def to_json(self) -> dict[str, Any]:
        return {"verified": self.verified, "reason": self.reason}
