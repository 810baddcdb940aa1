import io
import json
import os
import shutil
import sys
from dataclasses import dataclass
from itertools import product
from pathlib import Path

import pytest
from hypothesis import settings

import logicpref as lp
from logicpref.cli.run import run
from logicpref.experiments import learnability
from logicpref.model.cpnet.flips import compiling
from logicpref.solvers import deadline

ROOT = Path(__file__).resolve().parent.parent
BUYER = ROOT / "tests" / "buyer.cpn"

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture
def data():
    folder = ROOT.parent / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("the reference data sets are not beside this checkout")
    return folder


@pytest.fixture
def examples():
    return ROOT / "examples"


@pytest.fixture
def write(tmp_path):
    def write(name, content):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return tmp_path / name

    return write


@dataclass
class Run:
    status: int
    out: str
    err: str

    @property
    def records(self):
        return [json.loads(line) for line in self.out.splitlines()]


@pytest.fixture
def cli(capsys, monkeypatch):
    def cli(*arguments, typed=""):
        monkeypatch.setattr("sys.stdin", io.StringIO(typed))
        status = run([str(argument) for argument in arguments])
        return Run(status, *capsys.readouterr())

    return cli


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if program is None:
        end = pytest.fail if os.environ.get("REQUIRE_BROWSER") else pytest.skip
        end("Chromium is not installed; on Debian, it is the package chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture(params=["tables", "rules"])
def held_as(request, monkeypatch):
    """Runs a test twice: with small tables as a cache, and with flips straight from the rules."""
    if request.param == "rules":
        monkeypatch.setattr(compiling, "_suits_a_table", lambda *_: False)
    return request.param


@pytest.fixture
def seeds(held_as):
    """`seeds(n)` shares so many seeds between the two ways to hold flips."""
    return lambda number: range(held_as == "rules", number, 2)


def endless(queries=1):
    """A query that is a pigeonhole problem: x takes each step with the help of another hole."""
    holes, pigeons = range(20), [f"p{p}" for p in range(21)]
    variables = {f"hole{h}": ["empty", *pigeons, "shut"] for h in holes}
    rules = [lp.Prefer(hole, ["empty", pigeons, "shut"]) for hole in variables]
    for hole, (p, pigeon) in product(variables, enumerate(pigeons)):
        rules.append(lp.Prefer("x", [f"v{p}", f"v{p + 1}"], {hole: pigeon}))
    variables["x"] = [f"v{p}" for p in range(len(pigeons) + 1)]
    ends = {"first": ["empty"] * 20 + ["v0"], "last": ["shut"] * 20 + ["v21"]}
    text = lp.dumps(lp.build(variables, rules, outcomes=ends))
    return lp.loads(text + "query first > last\n" * queries)


class Clock:
    """Stands in for the clock that deadlines read. Each look at it takes `tick` seconds."""

    def __init__(self):
        self.time = 0.0
        self.tick = 0.0

    def __call__(self):
        self.time += self.tick
        return self.time


@pytest.fixture
def clock(monkeypatch):
    monkeypatch.setattr(deadline, "now", Clock())
    return deadline.now


@pytest.fixture(autouse=True)
def user_folder(tmp_path_factory, monkeypatch):
    """Stands in for the folder in which each system keeps an application's recovery files."""
    folder = tmp_path_factory.mktemp("user")
    name = {"win32": "LOCALAPPDATA", "darwin": "HOME"}.get(sys.platform, "XDG_CONFIG_HOME")
    monkeypatch.setenv(name, str(folder))
    return folder


@pytest.fixture(autouse=True)
def short_sweep_over_noise(monkeypatch):
    """Most of the learnability study's time goes to the levels at which little can be learned."""
    monkeypatch.setattr(learnability, "NOISE_LEVELS", (0.0, 0.1))


def some_long(cases, *long):
    """Parameters of a test, of which these are left to `make test-long`."""
    return [pytest.param(each, marks=[pytest.mark.long] * (each in long)) for each in cases]
