"""Keeps what a browser tab has in view in its address, so that a reload returns to it."""

import json

from nicegui import ui

_SET = """{
    const address = new URL(location);
    const [name, value] = %s;
    value === null ? address.searchParams.delete(name) : address.searchParams.set(name, value);
    history.replaceState(history.state, "", address);
}"""


def remembered(name: str) -> str | None:
    """Return a value from the address that the page was loaded with."""
    return ui.context.client.request.query_params.get(name)


def remember(name: str, value: str | None) -> None:
    """Put a value into the address, or with None take it out."""
    ui.run_javascript(_SET % json.dumps([name, value]))
