"""Loads the files of a command, and passes on what the reader had to say about them."""

from collections.abc import Sequence

from logicpref.formats.io import load
from logicpref.model.document import Model
from logicpref.views.terminal import note


def load_model(files: Sequence[str]) -> Model:
    model = load(*files)
    note(*model.notes)
    return model
