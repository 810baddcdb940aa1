"""What the commands that only write a file have to report."""

from typing import Any, NamedTuple

from logicpref.model.model import Model


class Written(NamedTuple):
    """The path of a file that a command has written."""

    path: str

    def to_json(self) -> dict[str, Any]:
        return {"output": self.path}


class Retained(NamedTuple):
    """The model that a file holds once statements have been added."""

    model: Model

    def to_json(self) -> dict[str, Any]:
        return {"cases": len(self.model.cases), "comparisons": len(self.model.comparisons)}
