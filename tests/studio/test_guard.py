"""The guard alone, with requests that go through no socket."""

import asyncio

import pytest
from starlette.responses import PlainTextResponse

from logicpref.studio.guard import Guard


def status(port, path="/token/", **headers):
    sent = []

    async def send(message):
        sent.append(message)

    encoded = [(name.encode(), value.encode()) for name, value in headers.items()]
    scope = {"type": "http", "path": path, "headers": encoded}
    asyncio.run(Guard(PlainTextResponse("the page"), port, "token")(scope, None, send))
    return sent[0]["status"]


@pytest.mark.parametrize("name", ["127.0.0.1", "localhost"])
def test_on_port_80_a_browser_leaves_the_port_out(name):
    for host in (name, f"{name}:80"):
        assert status(80, host=host) == 200
        assert status(80, host=host, origin=f"http://{name}") == 200
        assert status(80, host=host, origin=f"http://{name}:80") == 200
        assert status(80, host=host, origin=f"http://{name}:8080") == 403
        assert status(80, "/other/", host=host) == 403
    assert status(80, host=f"{name}:8080") == status(80, host="other.invalid") == status(80) == 403


def test_on_any_other_port_the_port_must_be_named():
    assert status(8080, host="localhost:8080", origin="http://localhost:8080") == 200
    assert status(8080, host="localhost:8080", origin="http://localhost") == 403
    assert status(8080, host="localhost") == status(8080, host="localhost:80") == 403
