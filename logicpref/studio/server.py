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
from logicpref.studio.page import Page, set_up_style
from logicpref.studio.projects import EXAMPLES, Project, example_project
from logicpref.studio.welcome import welcome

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
    """Serve a project, or else the examples, until Ctrl-C. Return the projects that were open.

    `announce` gets the address as soon as it can be opened.
    """
    try:
        listener = socket.create_server((LOOPBACK, port))
    except OSError as error:
        raise InputError(f"cannot listen on port {port}: {error.strerror}.") from None
    port, token = listener.getsockname()[1], secrets.token_urlsafe(24)
    examples: dict[str, Project] = {}
    _add_page(project, examples, recovery_folder, timeout)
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
    return [project] if project else list(examples.values())


def _add_page(
    project: Project | None, examples: dict[str, Project], recovery_folder: Path, timeout: float
) -> None:
    """An example is put into `examples` when a tab first opens it."""

    @ui.page("/")
    def page(example: str = "") -> None:
        set_up_style()
        if project:
            Page(project, timeout, "catalogue" if project.items else "net")
        elif example in EXAMPLES:
            if example not in examples:
                examples[example] = example_project(example, recovery_folder)
            Page(examples[example], timeout, EXAMPLES[example].first_tab, has_home=True)
        else:
            welcome()
