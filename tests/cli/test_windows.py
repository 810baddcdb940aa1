"""Behaviour that is specific to Windows, as far as it can be simulated on other systems."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from logicpref.base import files


@pytest.mark.parametrize("rows", [3, 300])
@pytest.mark.parametrize("command", ["rank", "ask"])
def test_tables_have_no_escapes_in_a_legacy_encoding(write, tmp_path, command, rows):
    model = write("a.cpn", "numbers price, size\nprefer price: lower\nprefer size: higher")
    items = write("a.csv", "id,price,size\n" + "".join(f"Café {n},{n},{n}\n" for n in range(rows)))
    output = ["-o", tmp_path / "mine.cpn"] * (command == "ask")
    run = subprocess.run(
        [sys.executable, "-m", "logicpref", command, model, "--items", items, *output],
        env=os.environ | {"PYTHONIOENCODING": "cp1252"},
        input=b"",
        capture_output=True,
        check=True,
    )
    text = (run.stdout + run.stderr).decode("cp1252")
    assert "Café" in text and "-----" in text and "\\u" not in text


def test_backspace_and_the_arrows_of_the_number_pad_answer(cli, examples, tmp_path):
    arguments = "ask", "--items", examples / "laptops.csv", "-o", tmp_path / "mine.cpn"
    lines = cli(*arguments, typed="\x00K\n\x08\n\x00M\nq\n").out.splitlines()
    assert [line for line in lines if line.startswith(">")] == ["> a", "> undo", "> b", "> quit"]


def test_a_file_that_is_open_elsewhere_for_a_moment_is_still_replaced(write, monkeypatch):
    path, replace, refusals = write("a.cpn", "old"), Path.replace, [PermissionError()] * 2

    def busy(new, old):
        if refusals:
            raise refusals.pop()
        return replace(new, old)

    with monkeypatch.context() as patch:
        patch.setattr(Path, "replace", busy)
        patch.setattr(sys, "platform", "win32")
        files.write_atomically(path, "new")
    assert path.read_text() == "new"
