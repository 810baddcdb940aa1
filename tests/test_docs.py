"""Runs what the docs and the help pages show, in a scratch folder that has the examples."""

import re
import runpy
import shlex
import shutil
from pathlib import Path
from typing import get_args

import click
import pytest

import logicpref as lp
from benchmarks.__main__ import SECTIONS, rewritten
from logicpref.base.problems import Code
from logicpref.cli.commands import logicpref
from tests.conftest import ROOT, some_long

PAGES = [*sorted(ROOT.glob("*.md")), *sorted((ROOT / "docs").glob("*.md"))]
SERVERS = ("lsp", "studio")  # they run until they are ended, and have tests of their own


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
                    pattern = ".*".join(map(re.escape, line.split(" ... ")))
                    is_printed = (re.fullmatch(pattern, each) for each in printed)
                    assert line == "..." or any(is_printed), (command, line)


def test_the_example_of_a_matching_distance(examples, capsys):
    runpy.run_path(examples / "bouquets.py")
    assert capsys.readouterr().out == "poppy lily\n"


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.MULTILINE)
    return [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_each_link_finds_its_file_and_heading(page):
    for file, anchor in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / file if file else page
        assert target.exists(), file
        assert not anchor or anchor in anchors(target), (file, anchor)


def test_each_section_of_the_figures_stands_once_and_is_rewritten_alone():
    page = (ROOT / "docs" / "figures.md").read_text("utf-8")
    assert re.findall(r"<!-- (\w+) -->", page) == [mark for s in SECTIONS for mark in (s, "end")]
    for name in SECTIONS:
        before, rest = page.split(f"<!-- {name} -->\n")
        after = rest[rest.index("<!-- end -->") :]
        expected = f"{before}<!-- {name} -->\n\nnew \\1\n\n{after}"
        assert rewritten(rewritten(page, name, "old"), name, r"new \1") == expected
        emptied = f"{before}<!-- {name} -->\n{after}"
        assert rewritten(emptied, name, r"new \1") == expected


def test_each_code_of_a_problem_is_explained():
    page = (ROOT / "docs" / "problems.md").read_text("utf-8")
    assert re.findall(r"^\| `([\w-]+)`", page, re.MULTILINE) == list(get_args(Code))


def commands(group=logicpref):
    context = click.Context(group)
    for name in group.list_commands(context):
        command = group.get_command(context, name)
        yield from commands(command) if isinstance(command, click.Group) else [command]


COMMANDS = {command.name: command for command in commands()}


@pytest.mark.parametrize("name", some_long(COMMANDS, "choices", "learnability"))
def test_a_command_is_listed_and_its_example_runs(name, shell):
    command = COMMANDS[name]
    assert command.name in (ROOT / "docs" / "commands.md").read_text("utf-8")
    _, examples = re.split(r"Examples?:\n", command.help.replace("\\\n", ""))
    for line in examples.strip().splitlines():
        if command.name in SERVERS:
            command.make_context(command.name, shlex.split(line)[2:])
        else:
            shell(line)


def test_the_public_names_are_just_those_that_are_documented():
    text = (ROOT / "docs" / "api.md").read_text("utf-8")
    for name in lp.__all__:
        assert getattr(lp, name).__doc__
        assert re.search(rf"`{name}\b", text), name
    assert set(re.findall(r"^\| `(\w+)", text, re.MULTILINE)) <= set(lp.__all__)
