"""The public results of a dominance query, and of a check of its proof."""

from dataclasses import dataclass
from typing import Any, Literal

from logicpref.base.errors import UndecidedError
from logicpref.model.domain.space import Outcome
from logicpref.reasoning.proofs.forms import Proof

Verdict = Literal["entailed", "not_entailed", "unknown"]


@dataclass(frozen=True)
class Answer:
    """Whether `better > worse` is entailed. As a bool, an unknown answer raises `UndecidedError`.

    Attributes:
        better: The first outcome, as a value for each variable.
        worse: The second outcome.
        verdict: "entailed", "not_entailed" or "unknown".
        transparent: Whether the test of `reason` succeeds, or None where it does not apply.
        method: The method that decided, or why none did. It may vary between runs.
        seconds: The time that the query took.
        proof: A flipping sequence or a refutation. It is None if the verdict is unknown, or if the
            outcomes are the same or equivalent.
        verified: True once clingo has accepted the proof, and None if it has not been checked.
        probability: The chance, by the model's utility if it has one, that `better` is chosen over
            `worse`. No verdict uses it.

    Example:
        >>> import logicpref as lp
        >>> model = lp.build(
        ...     {"main": ["meat", "fish"], "wine": ["red", "white"]},
        ...     [lp.Prefer("main", ["meat", "fish"]), lp.Prefer("wine", ["red", "white"])],
        ... )
        >>> answer = lp.entails(model, ["meat", "white"], ["fish", "red"])
        >>> answer.verdict, bool(answer)
        ('not_entailed', False)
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
        """Return the answer as plain data, which `verify` accepts."""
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
    """Whether a proof holds. As a bool, an unchecked proof raises `UndecidedError`.

    Attributes:
        verified: True if the proof holds, False if it does not, and None if it was not checked.
        reason: Why it does not hold, or why it was not checked.

    Example:
        >>> import logicpref as lp
        >>> model = lp.build(
        ...     {"main": ["meat", "fish"], "wine": ["red", "white"]},
        ...     [lp.Prefer("main", ["meat", "fish"]), lp.Prefer("wine", ["red", "white"])],
        ... )
        >>> lp.verify(model, lp.entails(model, ["meat", "red"], ["fish", "red"]))
        Verification(verified=True, reason=None)
    """

    verified: bool | None
    reason: str | None = None

    def __bool__(self) -> bool:
        if self.verified is None:
            raise UndecidedError(f"this proof was not checked: {self.reason}")
        return self.verified

    def to_json(self) -> dict[str, Any]:
        """Return the result as plain data."""
        return {"verified": self.verified, "reason": self.reason}
