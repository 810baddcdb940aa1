"""The real process, when its surroundings fail or its input is far too large."""

import os
import resource
import signal
import subprocess
import sys

import pytest

import logicpref as lp
from benchmarks.nets import chain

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


def names(prefix, number):
    return ", ".join(f"{prefix}{i}" for i in range(number))


@pytest.mark.skipif(sys.platform != "linux", reason="the memory cap works only on Linux")
@pytest.mark.parametrize(
    "text",
    [
        f"labels {names('l', 50_001)}",
        f"var x: {names('v', 1001)}",
        f"labels {names('l', 40)}\nprefer l0: yes > no if "
        + ", ".join(f"l{i} = no" for i in range(1, 40)),
        "labels a\ncompare " + " > ".join(["{a}"] * 20_000),
        "var x: " + "a" * 6_000_000,
    ],
    ids=["variables", "values", "table", "pairs", "statement"],
)
def test_input_past_a_limit_is_refused_within_a_memory_cap(write, text):
    run = subprocess.run(
        [*COMMAND, "check", write("a.cpn", text)],
        preexec_fn=limited(resource.RLIMIT_AS, 2**30),
        env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},
        **PIPES,
    )
    assert run.returncode == 2
    assert "the limit is" in run.stderr
