"""The commands `generate`, `learn` and `evaluate`, and the learnability study."""

import csv

import pytest


def test_generate_learn_evaluate(cli, tmp_path):
    train, test, net, learned = (tmp_path / f"{name}.cpn" for name in "abcd")
    assert cli("generate", "-o", train, "--target", net, "--noise", 0.05).status == 0
    assert cli("generate", "-o", test, "--from", net, "--seed", 1).status == 0
    refused = cli("learn", train, "-o", learned, "--method", "exact")
    assert (refused.status, learned.exists()) == (1, False)
    assert "a.cpn, lines " in refused.err
    (record,) = cli("learn", train, "-o", learned, "--json").records
    assert record["method"] == "noisy"
    assert len(record["error_lines"]) == record["contradicted"]
    assert cli("evaluate", learned, test, "--json").records[0]["entailed"] == 1000
    assert "best net found so far" in cli("learn", train, "-o", learned, "--timeout", 0).err


def test_an_output_never_replaces_an_input(cli, write):
    path = write("a.cpn", "var x: a, b\ncompare (a) > (b)")
    assert cli("learn", path, "-o", path).status == 2
    assert "compare" in path.read_text()


@pytest.mark.long
def test_the_learnability_study_repeats_by_seed_with_any_jobs(cli, tmp_path):
    command = "experiment", "learnability", "--setting", "S1", "--repeats", 1, "--json"
    (row,) = cli(*command, "-o", tmp_path / "one").records
    assert row["examples_for_90"] <= 200
    assert cli(*command, "-o", tmp_path / "two", "--jobs", 2).records == [row]
    with (tmp_path / "one" / "learnability-curves.csv").open() as stream:
        curves = list(csv.DictReader(stream))
    for point in curves:
        assert abs(sum(map(float, list(point.values())[2:])) - 2) < 1e-4
        assert float(point["ordering_right"]) >= float(point["reason_right"])
    assert len(list((tmp_path / "two").glob("*.png"))) == 5
