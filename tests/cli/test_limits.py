"""Input past each stated limit is refused by a real process that has little memory."""

import json
import os
import re
import resource
import subprocess
import sys
from itertools import product

import pytest

import logicpref as lp
from logicpref.base import limits
from tests.cli.test_faults import COMMAND, PIPES, limited
from tests.conftest import some_long

MEMORY = 2**30


def names(prefix, number, between=", "):
    return between.join(f"{prefix}{i}" for i in range(number))


def labels(number):
    return f"labels {names('l', number)}\n"


def pigeons(holes):
    """Encode the pigeonhole principle, which is hard for SAT solvers, as a test for a cycle."""
    lines = [f"var h{h}: {names('p', holes + 1)}" for h in range(holes)]
    lines.append(f"var x: {names('v', holes + 1)}")
    for p, h in product(range(holes + 1), range(holes)):
        lines.append(f"prefer x: v{p} > v{(p + 1) % (holes + 1)} if h{h} = p{p}")
    return "\n".join(lines)


def feedback(variables):
    return labels(variables) + "case c\ncompare {l0} > {l1} in c\n"


def sparse_arff():
    header = "".join(f"@attribute a{i} numeric\n" for i in range(5000))
    return f"@relation 'r -C 1'\n{header}@data\n" + "{0 1}\n" * 50_000


def one_large_task():
    rows = (f"1,{row},{row % 2}" + ",a" * 99 for row in range(2100))
    return f"task,place,{names('a', 100, ',')}\n" + "\n".join(rows)


def freed_and_tested():
    def tag(name, content):
        return f"<{name}>{content}</{name}>"

    values = tag("DOMAIN-VALUE", 0) + tag("DOMAIN-VALUE", 1)
    variables = [tag("PREFERENCE-VARIABLE", tag("VARIABLE-NAME", i) + values) for i in range(40)]
    both = "".join(tag("CONDITION", f"{i}=0") + tag("REGARDLESS-OF", i) for i in range(1, 40))
    rule = tag("PREFERENCE-VARIABLE", 0) + tag("PREFERENCE", "0:1") + both
    return tag("PREFERENCE-SPECIFICATION", "".join(variables) + tag("PREFERENCE-STATEMENT", rule))


CASES = {
    "variables": ("check a.cpn", lambda: labels(50_001)),
    "values": ("check a.cpn", lambda: f"var x: {names('v', 1001)}"),
    "numbers": ("check a.cpn", lambda: "numbers x\nforbid x in {" + names("", 16_001) + "}"),
    "stated numbers": ("check a.cpn", lambda: "numbers x\nprefer x: " + names("", 101, " > ")),
    "units of a total": ("check a.cpn", lambda: "labels a\ntotal t: 1e14\ntotal t: 0.01"),
    "statement": ("check a.cpn", lambda: "var x: " + "a" * 6_000_000),
    "tangled rules": ("check a.cpn", lambda: pigeons(12)),
    "priority pairs": (
        "check a.cpn",
        lambda: labels(20_000) + f"priority {names('l', 20_000, ' > ')}",
    ),
    "priority rules": (
        "check a.cpn",
        lambda: labels(2) + "prefer l0: yes > no\n" * 1001 + "priority l0 > l1\n" * 1000,
    ),
    "XML elements": (
        "convert a.cpn b.xml",
        lambda: (
            f"var x: {names('v', 400)}, {names('w', 400)}\n"
            + f"prefer x: {{{names('v', 400)}}} > {{{names('w', 400)}}}\n" * 20
        ),
    ),
    "XML trade-offs": ("check a.xml", freed_and_tested),
    "a chain": ("check a.cpn", lambda: "labels a\ncompare " + " > ".join(["{a}"] * 20_000)),
    "comparisons": ("check a.cpn", lambda: labels(20_000) + "compare {} > {l0}\n" * 10_001),
    "queries": ("check a.cpn", lambda: labels(20_000) + "query {} > {l0}\n" * 1001),
    "solutions": ("check a.cpn", lambda: labels(20_000) + "solution {}\n" * 10_001),
    "outcomes": ("check a.cpn", lambda: labels(20_000) + names("outcome o", 10_002, " = {}\n")),
    "cases": (
        "check a.cpn",
        lambda: (
            "labels a\n"
            + names("feature f", 5001, ": number\n")
            + ": number\n"
            + names("case c", 40_001, "\n")
        ),
    ),
    "sparse rows": ("check a.arff", sparse_arff),
    "short rows": (
        "convert a.csv b.cpn",
        lambda: (names("c", 5000, ",") + "\n") * 201 + "1,2\n" * 40_000,
    ),
    "pairs of a task": ("convert a.csv b.cpn --rank place --task task", one_large_task),
    "XML statements": (
        "convert a.cpn b.xml",
        lambda: (
            "".join(f"var x{i}: a, b, c\n" for i in range(30))
            + "prefer x0: a > b if "
            + ", ".join(f"x{i} != a" for i in range(1, 30))
        ),
    ),
    "learned values": (
        "learn a.cpn -o b.cpn --method exact",
        lambda: f"var x: {names('v', 65)}\ncompare (v0) > (v1)",
    ),
    "coefficients": ("learn a.cpn -o b.cpn --method tradeoff", lambda: feedback(5000)),
    "enumerated": ("ideal a.cpn --search enumerate", lambda: feedback(40)),
    "voted": ("recommend a.cpn --distance jaccard", lambda: feedback(20)),
    "solutions as feedback": ("ideal a.cpn", lambda: labels(20_000) + "solution {}"),
    "boxes": ("draw a.cpn -o b.dot", lambda: labels(2001)),
    "a drawn order": ("draw a.cpn --order -o b.dot", lambda: labels(60)),
    "panels": (
        "draw a.cpn --utility -o b.png",
        lambda: labels(121) + names("utility l", 121, " = yes: 1\n") + " = yes: 1",
    ),
    "generated rules": ("generate -o a.cpn --variables 100 --max-parents 30", str),
    "generated pairs": ("generate -o a.cpn --comparisons 100000000", str),
}


def capped(command, folder):
    return subprocess.run(
        [*COMMAND, *command.split()],
        preexec_fn=limited(resource.RLIMIT_AS, MEMORY),
        env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},
        cwd=folder,
        **PIPES,
    )


pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the memory cap needs Linux")


@pytest.mark.parametrize("case", some_long(CASES, "tangled rules"))
def test_input_past_a_limit(case, write):
    command, text = CASES[case]
    path = write(re.search(r"a\.\w+", command)[0], text())
    run = capped(command, path.parent)
    assert (run.returncode, "the limit is" in run.stderr) == (2, True), run.stderr[:300]


@pytest.mark.parametrize(("name", "size"), [("a.cpn", 400_000_001), ("a.xml", 50_000_001)])
def test_a_file_past_the_limit(name, size, write):
    path = write(name, "")
    os.truncate(path, size)
    assert "bytes; the limit is" in capped(f"check {name}", path.parent).stderr


def test_a_proof_too_large_to_ground_is_not_checked(write):
    rule = f"prefer x: {{{names('v', 500)}}} > {{{names('w', 500)}}}"
    path = write("a.cpn", f"var x: {names('v', 500)}, {names('w', 500)}\n{rule}")
    proof = {"fixed": ["x"], "unreachable": []}
    answer = {"better": ["v0"], "worse": ["v1"], "verdict": "not_entailed", "proof": proof}
    write("a.jsonl", json.dumps(answer))
    run = capped("verify a.cpn a.jsonl", path.parent)
    assert (run.returncode, "the limit is" in run.stdout) == (3, True)


def test_the_limits_that_only_a_program_can_reach(monkeypatch):
    with pytest.raises(lp.LimitError, match="calls of your distance"):
        lp.ideal(lp.loads(feedback(21) + "solution {}"), search="enumerate", distance=lambda *_: 0)
    learned = lp.generate_comparisons(lp.generate_net(6, values=3), 300).data
    for name in ("TABLE_ROWS", "TABLE_CLAUSES"):
        with monkeypatch.context() as patch, pytest.raises(lp.LimitError):
            patch.setattr(limits, name, limits.Limit(2, "things"))
            lp.learn(learned, method="noisy")
    monkeypatch.setattr(limits, "EXACT_CHORDS", limits.Limit(1, "pieces"))
    with pytest.raises(lp.LimitError):
        lp.ideal(learned, search="cpsat")
