"""Starting the studio, opening its projects, and who may connect to it."""

import socket
from http.client import HTTPConnection
from urllib.parse import urlsplit

import logicpref as lp
from logicpref.studio.projects import EXAMPLES, example_project, project_of

UPGRADE = {
    "Connection": "Upgrade",
    "Upgrade": "websocket",
    "Sec-WebSocket-Version": "13",
    "Sec-WebSocket-Key": "AAAAAAAAAAAAAAAAAAAAAA==",
}


def test_only_its_own_address_gets_in(studio, write):
    address = urlsplit(studio(write("a.cpn", "var secret: x, y")))

    def status(path, **headers):
        connection = HTTPConnection(address.hostname, address.port)
        connection.request("GET", path, headers=headers)
        return connection.getresponse().status

    own, websocket = address.path, "_nicegui_ws/socket.io/?EIO=4&transport=websocket"
    assert address.hostname == "127.0.0.1"
    assert status(own) == status(own, Host=f"localhost:{address.port}") == 200
    assert status(own + websocket, Origin=f"http://{address.netloc}", **UPGRADE) == 101
    for path in ("/", own[:-2] + "/", f"/x{own}", "/%C3%A9/"):
        assert status(path) == status(path + websocket, **UPGRADE) == 403
    for other in ({"Host": "other.invalid"}, {"Origin": "http://127.0.0.1:1"}, {"Origin": "null"}):
        assert status(own, **other) == status(own + websocket, **other, **UPGRADE) == 403


def test_each_failure_to_start_is_explained(cli, write, tmp_path, monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "cannot listen on port" in cli("studio", "--port", taken.getsockname()[1]).err
    assert "a folder that exists" in cli("studio", tmp_path / "no" / "a.cpn").err
    assert "not UTF-8" in cli("studio", write("a.cpn", b"\xff")).err
    assert "the limit is" in cli("studio", write("a.cpn", "#" * 2_000_001)).err
    monkeypatch.setattr("logicpref.cli.editors.find_spec", lambda _: None)
    run = cli("studio")
    assert run.status == 2 and "[studio]" in run.err


def test_examples_other_formats_and_a_bare_catalogue_open_as_text_with_no_file(examples, tmp_path):
    projects = [example_project(name, tmp_path) for name in EXAMPLES]
    projects.append(project_of([str(examples / "moods.arff")], None, tmp_path))
    projects.append(project_of([], str(examples / "laptops.csv"), tmp_path))
    for project in projects:
        (file,) = project.files
        model = lp.loads(file.text)
        assert file.path is None
        assert not project.items or len(project.items.load(model)) == 40


def test_the_decimal_mark_reaches_the_catalogue(cli, write, monkeypatch):
    served = []
    monkeypatch.setattr("logicpref.studio.server.serve", lambda each, *_: served.append(each) or [])
    items = write("items.csv", "name,price\np,1.299\nq,2.499\n")
    model = write("a.cpn", "numbers price\nprefer price: lower\n")
    for files in ([], [model]):
        for mark in ("point", "comma"):
            assert cli("studio", *files, "--items", items, "--decimal", mark).status == 0
    prices = [each.items.load(lp.load(model))["p"]["price"] for each in served]
    assert prices == [1.299, 1299] * 2
