"""Runs what the docs and the help pages show, in a scratch folder that has the examples."""

import re
import shlex
import shutil
from pathlib import Path

import click
import pytest

import logicpref as lp
from logicpref.cli.commands import logicpref
from tests.conftest import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


@pytest.fixture
def shell(cli, examples, tmp_path, monkeypatch):
    shutil.copytree(examples, tmp_path / "examples")
    monkeypatch.chdir(tmp_path)

    def shell(command):
        program, *words = shlex.split(command)
        if program == "cp":
            return shutil.copy(*words)
        redirected = words[-2:-1] == [">"]
        run = cli(*(words[:-2] if redirected else words))
        assert run.status == 0, (command, run.err)
        if redirected:
            Path(words[-1]).write_text(run.out)
        return run.err + run.out

    return shell


def steady(line):
    """A line without what depends on the clock."""
    return " ".join(re.sub(r"[\d.]+ m?s\b|─", "", line).split())


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_a_page(page, shell):
    text = page.read_text("utf-8")
    for link in re.findall(r"\]\(([^)#]+)", text):
        assert (page.parent / link).exists(), link
    for kind, block in re.findall(r"```(\w+)\n(.*?)```", text, re.DOTALL):
        if kind == "cpn":
            lp.loads(block)
        elif kind == "python":
            exec(block, {})
        elif kind == "console":
            for session in re.split(r"^\$ ", block, flags=re.MULTILINE)[1:]:
                command, *shown = session.splitlines()
                printed = map(steady, shell(command).splitlines())
                for line in filter(None, map(steady, shown)):
                    assert line == "..." or line in printed, (command, line)


def commands(group=logicpref):
    context = click.Context(group)
    for name in group.list_commands(context):
        command = group.get_command(context, name)
        yield from commands(command) if isinstance(command, click.Group) else [command]


@pytest.mark.parametrize("command", list(commands()), ids=lambda command: command.name)
def test_a_command_is_listed_and_its_example_runs(command, shell):
    assert command.name in (ROOT / "docs" / "commands.md").read_text("utf-8")
    _, examples = re.split(r"Examples?:\n", command.help.replace("\\\n", ""))
    for line in examples.strip().splitlines():
        shell(line)


def test_the_public_names_are_just_those_that_are_documented():
    text = (ROOT / "docs" / "api.md").read_text("utf-8")
    for name in lp.__all__:
        assert getattr(lp, name).__doc__
        assert re.search(rf"`{name}\b", text), name
    assert set(re.findall(r"^\| `(\w+)", text, re.MULTILINE)) <= set(lp.__all__)
