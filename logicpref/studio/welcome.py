"""What the studio shows when it was given no file: ways to start, the user's models, examples."""

import asyncio
from functools import partial
from typing import Any
from urllib.parse import urlencode

from nicegui import events, ui

from logicpref.base import limits
from logicpref.base.errors import InputError
from logicpref.base.problems import Place
from logicpref.studio.projects import EXAMPLES
from logicpref.studio.shelf import Shelf
from logicpref.studio.widgets import box, button, text
from logicpref.studio.wording import options_in, worded_error
from logicpref.tables.table import is_workbook
from logicpref.tables.workbooks import sheet_names

_UPLOAD_AREA = """<div class="row items-center" style="gap: 12px">
    <q-btn unelevated no-caps color="primary" icon="upload" label="Choose a file"
        :loading="props.isUploading" @keydown.enter.prevent="props.pickFiles()"
        @keydown.space.prevent="props.pickFiles()"><q-uploader-add-trigger /></q-btn>
    <span class="quiet">or drop it here</span>
</div>"""
_LARGEST = f"{limits.UPLOAD.most // 10**6} MB"


class Welcome:
    """The welcome page. `problem` says why the model that the address names did not open."""

    def __init__(self, shelf: Shelf, problem: str = "") -> None:
        self._shelf = shelf
        self._is_adding = False
        with box("welcome", "main"):
            text("logicpref studio", tag="h1")
            text("Say what you like, and watch what follows.", "lead")
            with box("examples starts"):
                self._add_upload()
                self._add_new_model()
            self._reply = box("reply").props("role=alert")
            self._add_own_models()
            text("Examples", "heading", "h2")
            with box("examples"):
                for name, example in EXAMPLES.items():
                    _add_link(example.title, example.about, example=name)
            ui.link("The language", "/docs/language.md")
        if problem:
            self._say(problem, "refusal")

    def _add_upload(self) -> None:
        with box("start"):
            text("Bring a file", tag="h3")
            text(
                "A catalogue with a row for each item, as CSV or a workbook. Or a model, as .cpn, "
                f".xml, .uvl or .dimacs. It may have up to {_LARGEST}, and stays on this machine."
            )
            self._upload = ui.upload(
                auto_upload=True,
                max_file_size=limits.UPLOAD.most,
                on_upload=self._receive,
                on_rejected=self._refuse_size,
            )
            self._upload.props("flat").add_slot("header", _UPLOAD_AREA)
            failure = "The file did not arrive. If the studio has ended, start it again."
            self._upload.on("failed", lambda: self._say(failure, "refusal"), args=[])

    def _add_new_model(self) -> None:
        with box("start"):
            text("Start a new model", tag="h3")
            text("Write down the variables, and what you prefer.")
            with box("toolbar"):
                name = ui.input("Its name").props("dense outlined")
                name.on("keydown.enter", lambda: self._create(name.value), args=[])
                button("Create", lambda: self._create(name.value), main=True)

    def _add_own_models(self) -> None:
        if names := self._shelf.names():
            text("Your models", "heading", "h2")
            text(f"Each has a folder in {self._shelf.folder}", "quiet folder")
            with box("examples"):
                for name in names:
                    _add_link(name, "", model=name)

    def _say(self, message: str, classes: str) -> None:
        with self._reply.clear():
            text(message, classes)

    def _create(self, name: str) -> None:
        if self._is_adding:
            return  # the second half of a double click
        try:
            self._go_to(self._shelf.add_empty(name))
        except InputError as error:
            self._say(worded_error(error), "refusal")

    def _go_to(self, name: str) -> None:
        self._is_adding = True
        with self._reply:
            ui.navigate.to(_address(model=name))

    def _refuse_size(self) -> None:
        self._say(f"This file has more than {_LARGEST}. {limits.UPLOAD.advice}", "refusal")

    async def _receive(self, event: events.UploadEventArguments) -> None:
        self._upload.reset()
        await self._add(event.file.name, await event.file.read())

    async def _add(self, file: str, data: bytes, **how: Any) -> None:
        """Put a file on the shelf and open it, or ask `how` to read it if that is in doubt."""
        if self._is_adding:
            return
        self._is_adding = True
        self._say(f"Reading {file}...", "quiet")
        sheets: list[str] = []
        choices: dict[str, dict[str, str]] = {}
        try:
            if is_workbook(file):
                sheets = await asyncio.to_thread(sheet_names, data, Place(file))
            if len(sheets) < 2 or "sheet" in how:
                self._go_to(await asyncio.to_thread(self._shelf.add_upload, file, data, **how))
                return
            self._say(f"Which sheet of {file} has the items?", "strong")
        except InputError as error:
            self._say(worded_error(error), "refusal")
            marks = (str(each.value) for each in options_in(error) if each.name == "decimal")
            choices = {f"Read it with a decimal {mark}": {"decimal": mark} for mark in marks}
        if not choices and len(sheets) > 1:
            choices = {name: {"sheet": name} for name in sheets}
        self._is_adding = False
        with self._reply, box("toolbar"):
            for label, choice in choices.items():
                button(label, partial(self._add, file, data, **(how | choice))).props(
                    "outline", remove="flat"
                )


def _address(**query: str) -> str:
    return f"/?{urlencode(query)}"


def _add_link(title: str, about: str, **query: str) -> None:
    with ui.link(target=_address(**query)).classes("example"):
        text(title, tag="h3")
        text(about)
