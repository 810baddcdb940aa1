"""Loads a command's model, and passes on what the reader has to say about it."""

from collections.abc import Sequence

from logicpref.cli.output import note
from logicpref.errors import InputError
from logicpref.formats.files import extension
from logicpref.formats.io import CSV_EXTENSIONS, load
from logicpref.model.model import Model


def load_model(files: Sequence[str]) -> Model:
    for file in files:
        if extension(file) in CSV_EXTENSIONS:
            raise InputError(f"{file} is data, not a model. Use learn or convert on it first.")
    model = load(*files)
    note(*model.notes)
    return model
