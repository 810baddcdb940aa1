"""The commands `check`, `query` and `verify`: their output and their exit statuses."""

import pytest

import logicpref as lp
from benchmarks.nets import lexicographic
from tests.conftest import BUYER, ROOT

KEYS = ["better", "worse", "verdict", "transparent", "method", "seconds", "proof", "verified"]


@pytest.mark.parametrize("name", ["dinner", "paper", "bike"])
def test_an_example_is_its_own_test(cli, examples, name):
    run = cli("query", examples / f"{name}.cpn", "--verify", "--json")
    assert run.status == 0
    assert [list(record) for record in run.records] == [KEYS] * 3
    assert all(record["verified"] for record in run.records)
    assert cli("check", examples / f"{name}.cpn", "--json").records[0]["warnings"] == []


def test_answers_for_people(cli, examples):
    out = cli("query", examples / "dinner.cpn", "--verify").out
    assert "usual > (fish, white, rice): entailed, checked by clingo" in out
    assert "line 8: red > white if main = meat" in out
    assert "No flips take main from fish to meat.\n  The reverse holds" in out
    assert "the two are incomparable" in out


def test_exit_statuses(cli, examples):
    dinner = examples / "dinner.cpn"
    assert cli("query", dinner, "-q", "usual > usual").status == 0
    failed = cli("query", dinner, "-q", "usual > usual expect entailed")
    assert (failed.status, failed.err) == (1, "expected entailed, but it is not entailed.\n")
    bad = cli("query", dinner, "-q", "usual > usul")
    assert bad.status == 2
    assert "-q:1:9: there is no outcome 'usul'. Did you mean 'usual'?" in bad.err
    assert cli("query", dinner, "--timeout", "nan").status == 2
    assert cli("query", dinner, "--engine", "reason").status == 3


def test_saved_answers_verify_until_tampered_with(cli, examples, write):
    dinner = examples / "dinner.cpn"
    saved = cli("query", dinner, "--json").out
    assert cli("verify", dinner, write("a.jsonl", saved)).status == 0
    tampered = write("b.jsonl", saved.replace('["wine", "white"], ', ""))
    run = cli("verify", dinner, tampered, "--json")
    assert (run.status, [r["verified"] for r in run.records]) == (1, [False, True, True])
    for broken in ["", "{", "[]", saved.replace('"meat"', '"tofu"')]:
        assert cli("verify", dinner, write("c.jsonl", broken)).status == 2


def test_names_cannot_drive_the_terminal(cli, write):
    text = 'var "\\u001b[2J": a, b\nvar "[red]": a, b\nprefer "[red]": a > b\nquery (a, a) > (a, b)'
    path = write("a.cpn", text)
    out = cli("query", path).out + cli("check", path).out
    assert "\x1b" not in out
    assert '"[red]": a -> b' in out


def test_stored_proofs_still_verify(cli):
    stored = ROOT / "tests" / "stored"
    assert (
        "6 of 6 answers verified" in cli("verify", stored / "paper.cpn", stored / "paper.jsonl").out
    )


def test_stored_proofs_with_priorities_still_verify(cli):
    stored = ROOT / "tests" / "stored"
    run = cli("verify", stored / "priorities.cpn", stored / "priorities.jsonl")
    assert "5 of 5 answers verified" in run.out
    assert cli("query", stored / "priorities.cpn", "--verify").status == 0


def test_stored_proofs_by_counts_and_walks_still_verify(cli):
    stored = ROOT / "tests" / "stored"
    assert (
        "2 of 2 answers verified"
        in cli("verify", stored / "counts.cpn", stored / "counts.jsonl").out
    )


def test_each_step_names_the_statements_that_allow_it(cli, examples):
    out = cli("query", BUYER).out
    assert "1. ram: 32 -> 16, screen: 13 -> 15   line 18: (ram = 32, screen = 13) > " in out
    assert "line 11: low > mid > high; line 17: priority price > {ram, screen} > brand\n" in out
    assert "     regardless of ram: 8 -> 32\n" in out
    assert "They are equivalent" in out
    assert "colour: silver and black are equally good   line 20: indifferent colour" in out


def test_check_shows_a_shortest_cycle_and_the_lines_to_blame(cli, examples, write):
    extra = write("extra.cpn", "priority motor > finish\npriority finish > motor")
    (record,) = cli("check", examples / "bike.cpn", extra, "--json").records
    assert len(record["proof"]["moves"]) == 2
    assert {f"{extra}:1", f"{extra}:2"} < set(record["blamed"])
    out = cli("check", examples / "bike.cpn", extra).out
    assert "these moves lead from any outcome with " in out
    assert "Narrow or remove one of the statements on " in out


def test_other_commands_say_that_a_model_contradicts_itself(cli, examples, write):
    good = BUYER
    bad = write("a.cpn", good.read_text())
    assert "contradicts itself" in cli("retain", bad, "--add", "priority ram > price").err
    for command in ("query", "best", "rank"):
        assert "contradicts itself" in cli(command, bad).err
        assert cli(command, good).err == ""
    assert "a.cpn contradicts itself" in cli("diff", good, bad).err


def test_a_long_chain_of_priorities_needs_no_search():
    model = lexicographic(100)
    better, worse = [*"b" * 60, "a", *"c" * 39], [*"b" * 61, *"a" * 39]
    yes, no = (lp.entails(model, *pair, verify=True) for pair in [(better, worse), (worse, better)])
    assert (yes.method, len(yes.proof.moves), yes.verified) == ("greedy", 1, True)
    assert (no.method, no.verified) == ("stuck", True)
