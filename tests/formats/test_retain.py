import os
import stat
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

import pytest

import logicpref as lp

TEXT = "\ufeff# mine\r\nlabels   a, b  # keep this".encode()


def test_the_old_bytes_stay(write):
    path = write("a.cpn", TEXT)
    model = lp.retain(path, "compare {a} > {} in c", "case c")
    assert path.read_bytes() == TEXT + b"\r\ncompare {a} > {} in c\r\ncase c\r\n"
    assert lp.load(path) == model


@pytest.mark.parametrize("statements", [["compare {z} > {}"], ["labels c,", "d"], ["# nothing"]])
def test_a_bad_statement_changes_nothing(write, statements):
    path = write("a.cpn", TEXT)
    with pytest.raises(lp.InputError):
        lp.retain(path, *statements)
    assert path.read_bytes() == TEXT


def test_a_failed_write_changes_nothing(write, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    path = write("a.cpn", TEXT)
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(lp.InputError, match="No space left"):
        lp.retain(path, "case c")
    assert path.read_bytes() == TEXT
    assert not list(path.parent.glob("*.tmp"))


def test_concurrent_writers_lose_nothing(write):
    path = write("a.cpn", TEXT)
    with ProcessPoolExecutor(4, mp_context=get_context("spawn")) as pool:
        list(pool.map(lp.retain, [path] * 60, [f"case c{i}" for i in range(60)]))
    assert len(lp.load(path).cases) == 60


@pytest.mark.parametrize(
    "mark", ["\ufeff", "\ufeff\ufeff", " \ufeff", "\n\ufeff", "\x1c", "\udc80"]
)
def test_whatever_starts_a_statement_the_file_still_loads(write, mark):
    path = write("a.cpn", TEXT)
    try:
        model = lp.retain(path, mark + "case c")
    except lp.InputError:
        assert mark != "\ufeff"
        assert path.read_bytes() == TEXT
    else:
        assert lp.load(path) == model
        assert model.cases.names == ("c",)


def test_anyone_may_take_the_lock_and_the_file_keeps_its_mode(write, monkeypatch):
    def look(*_):
        modes.extend(stat.S_IMODE(lock.stat().st_mode) for lock in path.parent.glob(".*.lock"))

    modes = []
    path = write("a.cpn", TEXT)
    path.chmod(0o664)
    monkeypatch.setattr(os, "fsync", look)
    lp.retain(path, "case c")
    assert modes == [0o666]
    assert stat.S_IMODE(path.stat().st_mode) == 0o664
