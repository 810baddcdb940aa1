"""The real process, when its surroundings fail or its input is far too large."""

import os
import resource
import signal
import subprocess
import sys

import pytest

import logicpref as lp
from benchmarks.nets import chain
from tests.conftest import endless

COMMAND = [sys.executable, "-m", "logicpref"]
PIPES = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}


def limited(kind, amount):
    return lambda: resource.setrlimit(kind, (amount, amount))


@pytest.mark.parametrize("sent", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupt_in_mid_search(write, sent):
    def outcome(values):
        return f"({', '.join(values)})"

    easy = f"query {outcome('a' * 200)} > {outcome('b' * 200)}\n"
    hard = f"query {outcome('a' * 100 + 'ba' * 50)} > {outcome('ab' * 52 + 'a' * 96)}\n"
    path = write("a.cpn", lp.dumps(chain(200)) + easy + hard * 1000)
    with subprocess.Popen(
        [*COMMAND, "query", path, "--json"],
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        **PIPES,
    ) as process:
        process.stdout.readline()
        process.send_signal(sent)
        assert process.communicate()[1] == "Interrupted.\n"
    assert process.returncode == 130


def test_a_closed_pipe_is_quiet(examples):
    reading, writing = os.pipe()
    os.close(reading)
    run = subprocess.run([*COMMAND, "query", examples / "bike.cpn"], **PIPES | {"stdout": writing})
    os.close(writing)
    assert (run.returncode, run.stderr) == (141, "")


def test_a_write_that_fails_midway_leaves_the_old_file(write):
    path = write("a.cpn", "# precious")
    no_room = limited(resource.RLIMIT_FSIZE, 1000)
    run = subprocess.run(
        [sys.executable, "-B", *COMMAND[1:], "generate", "-o", path], preexec_fn=no_room, **PIPES
    )
    assert run.returncode == 2
    assert "cannot write this file" in run.stderr
    assert [(file.name, file.read_text()) for file in path.parent.iterdir()] == [
        ("a.cpn", "# precious")
    ]


def test_ctrl_c_reaches_a_whole_group_of_workers_quietly(write):
    path = write("a.cpn", lp.dumps(endless(queries=5)))
    with subprocess.Popen(
        [*COMMAND, "query", path, "--json", "--jobs", "2", "--timeout", "1"],
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        start_new_session=True,
        **PIPES,
    ) as process:
        process.stdout.readline()
        os.killpg(process.pid, signal.SIGINT)
        assert process.communicate()[1] == "Interrupted.\n"
    assert process.returncode == 130
