"""`help()` must explain every public name, and each package must say what its modules are for."""

import ast
import dataclasses
import doctest
import inspect
import re
from pathlib import Path

import pytest

import logicpref as lp

PACKAGE = Path(lp.__file__).parent


def documented(docstring):
    """The names that have an entry such as `    name: meaning` in one of its sections."""
    entries = re.findall(r"^ +\*{0,2}(\w+(?:, \w+)*): ", docstring, re.MULTILINE)
    return {name for entry in entries for name in entry.split(", ")}


def parameters(function):
    return set(inspect.signature(function).parameters) - {"self", "cls"}


@pytest.mark.parametrize("name", lp.__all__)
def test_a_public_name_explains_its_parameters_and_its_result(name):
    thing = getattr(lp, name)
    docstring = inspect.getdoc(thing)
    if inspect.isfunction(thing):
        assert parameters(thing) <= documented(docstring)
        assert "Returns:" in docstring
        assert "Raises:" in docstring
    elif name != "Model":  # its constructor is not public
        fields = dataclasses.fields(thing) if dataclasses.is_dataclass(thing) else ()
        own = [field.name for field in fields] or getattr(thing, "_fields", ())
        if not own and "__init__" in vars(thing):
            own = parameters(thing.__init__)
        assert {each for each in own if not each.startswith("_")} <= documented(docstring)


@pytest.mark.parametrize("name", lp.__all__)
def test_a_public_name_has_an_example_that_runs(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    example = doctest.DocTestParser().get_doctest(getattr(lp, name).__doc__, {}, name, None, 0)
    flags = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
    assert any(each.want for each in example.examples)
    assert doctest.DocTestRunner(optionflags=flags).run(example).failed == 0


@pytest.mark.parametrize(
    "path",
    sorted(PACKAGE.rglob("__init__.py")),
    ids=lambda path: str(path.parent.relative_to(PACKAGE)),
)
def test_a_package_says_what_each_of_its_modules_is_for(path):
    docstring = ast.get_docstring(ast.parse(path.read_text("utf-8"))) or ""
    parts = [
        *path.parent.glob("[!_]*.py"),
        *(each.parent for each in path.parent.glob("*/__init__.py")),
    ]
    assert [each.stem for each in parts if f"`{each.stem}`" not in docstring] == []
