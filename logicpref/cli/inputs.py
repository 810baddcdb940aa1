"""Loads a command's model, and passes on what the reader has to say about it."""

from collections.abc import Sequence

from logicpref.cli.output import note
from logicpref.errors import InputError
from logicpref.formats.files import extension
from logicpref.formats.io import CSV_EXTENSIONS, load
from logicpref.model.model import Model
from logicpref.reasoning.consistency import plainly_inconsistent
from logicpref.views.text import Toned


def load_model(files: Sequence[str]) -> Model:
    for file in files:
        if extension(file) in CSV_EXTENSIONS:
            raise InputError(f"{file} is data, not a model. Use learn or convert on it first.")
    model = load(*files)
    note(*model.notes)
    return model


def note_if_inconsistent(model: Model, what: str = "This model") -> None:
    """Answers about such a model are right, but seldom what its author meant."""
    if plainly_inconsistent(model):
        warning = f"{what} contradicts itself: some outcomes are each better than the other."
        note([Toned(warning, "unsure"), " 'logicpref check' shows how."])
