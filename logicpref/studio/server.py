"""Serves the studio on the loopback address."""

import secrets
import socket
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import uvicorn
from fastapi import FastAPI
from nicegui import app, ui

from logicpref.base.errors import InputError
from logicpref.editing.worker import drop_all_work
from logicpref.studio.guard import LOOPBACK, Guard
from logicpref.studio.manual import manual_page
from logicpref.studio.page import Page, set_up_style
from logicpref.studio.projects import EXAMPLES, Project, example_project
from logicpref.studio.shelf import Shelf
from logicpref.studio.welcome import Welcome
from logicpref.studio.wording import worded_error

_RECONNECT_SECONDS = 30  # a browser that draws a large net answers late
_SHUTDOWN_SECONDS = 1
_ICON = (
    '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 16 16">'
    '<rect width="16" height="16" rx="3" fill="#0b5d8f"/>'
    '<path d="M5 4l6 4-6 4" fill="none" stroke="#fff" stroke-width="2"/></svg>'
)


def serve(
    project: Project | None,
    recovery_folder: Path,
    port: int,
    timeout: float,
    announce: Callable[[str], object],
) -> list[Project]:
    """Serve a project, or else the welcome page, until Ctrl-C. Return the projects that were open.

    `announce` gets the address as soon as it can be opened. Models that are started on the welcome
    page are kept in the folder `models` beside the `recovery_folder`.
    """
    try:
        listener = socket.create_server((LOOPBACK, port))
    except OSError as error:
        raise InputError(f"cannot listen on port {port}: {error.strerror}.") from None
    port, token = listener.getsockname()[1], secrets.token_urlsafe(24)
    opened: dict[object, Project] = {}
    _add_pages(project, opened, recovery_folder, timeout)
    site = FastAPI(openapi_url=None)
    ui.run_with(
        site,
        mount_path=f"/{token}",
        title="logicpref studio",
        favicon=_ICON,
        language="en-US",
        tailwind=False,
        binding_refresh_interval=None,
        reconnect_timeout=_RECONNECT_SECONDS,
        show_welcome_message=False,
        gzip_middleware_factory=None,
    )
    app.on_startup(lambda: announce(f"http://{LOOPBACK}:{port}/{token}/"))
    config = uvicorn.Config(
        Guard(site, port, token),
        log_level="warning",
        proxy_headers=False,
        timeout_graceful_shutdown=_SHUTDOWN_SECONDS,
    )
    try:
        with listener, suppress(KeyboardInterrupt):
            uvicorn.Server(config).run([listener])
    finally:
        drop_all_work()
    return [project] if project else list(opened.values())


def _add_pages(
    project: Project | None, opened: dict[object, Project], recovery_folder: Path, timeout: float
) -> None:
    """An example or a model of the shelf is put into `opened` when a tab first opens it."""
    shelf = Shelf(recovery_folder.with_name("models"))

    def open_once(name: str, how: Callable[[str, Path], Project]) -> Project:
        if (how, name) not in opened:
            opened[how, name] = how(name, recovery_folder)
        return opened[how, name]

    @ui.page("/")
    def page(example: str = "", model: str = "") -> None:
        set_up_style()
        if project:
            Page(project, timeout, _first_tab(project))
        elif example in EXAMPLES:
            chosen = open_once(example, example_project)
            Page(chosen, timeout, EXAMPLES[example].first_tab, has_home=True)
        elif model in shelf.names():
            try:
                chosen = open_once(model, shelf.open)
            except InputError as error:
                Welcome(shelf, worded_error(error))
            else:
                Page(chosen, timeout, _first_tab(chosen), has_home=True)
        else:
            Welcome(shelf, model and f"There is no model called {model!r}.")

    @ui.page("/docs/{name}")
    def manual(name: str) -> None:
        set_up_style()
        manual_page(name)


def _first_tab(project: Project) -> str:
    return "catalogue" if project.items else "net"
