"""A number in a model or a condition is held against a column in the right unit, or refused."""

import re

import pandas as pd
import pytest

import logicpref as lp

COLUMNS = {
    "g": ["900 g", "1400 g", "1600 g"],
    "kg": ["0.9 kg", "1.4 kg", "1.6 kg"],
    "mixed": ["900 g", "1.4 kg", "1.6kg"],
    "bare": ["0.9", "1.4", "1.6"],
}
LIGHT = "numbers w, p\nprefer w: lower\nprefer p: lower\n"


@pytest.fixture
def items(write):
    def items(kind):
        rows = (f"{name},{w},{p}" for name, w, p in zip("abc", COLUMNS[kind], (9, 7, 5)))
        return write(f"{kind}.csv", "\n".join(["id,w,p", *rows]))

    return items


def placed(run):
    assert run.status == 0, run.err
    return {each["name"]: each["outcome"].get("w") for each in run.records if each["layer"]}


@pytest.mark.parametrize("condition", ["< 1.5kg", "< 1.5 kg", "<= 1400 g", "< 3.3 lb"])
@pytest.mark.parametrize("kind", ["g", "kg", "mixed"])
def test_a_condition_with_a_unit_needs_no_statement(condition, kind, items, cli, write):
    path, plain = items(kind), write("plain.cpn", LIGHT)
    strict = write("strict.cpn", f"{LIGHT}require w {condition}")
    expected = {"a": 900, "b": 1400} if kind == "g" else {"a": 0.9, "b": 1.4}
    given = "--given", f"w {condition}"
    assert placed(cli("rank", strict, "--items", path, "--json")) == expected
    assert placed(cli("rank", plain, "--items", path, *given, "--json")) == expected
    other = write("other.cpn", "numbers p\nprefer p: lower")
    assert set(placed(cli("rank", other, "--items", path, *given, "--json"))) == {"a", "b"}
    for file, conditions in ((strict, None), (plain, {"w": condition})):
        model = lp.load(file)
        for source in (lp.load_items(path, model), pd.read_csv(path)):
            ranking = lp.rank(model, source, given=conditions)
            assert {each.name for each in ranking if each.layer} == {"a", "b"}


@pytest.mark.parametrize(
    ("statements", "given", "kind"),
    [
        ("require w < 1.5", "", "mixed"),
        ("", "w < 1.5", "mixed"),
        ("require w < 1.5kg", "", "bare"),
        ("", "w < 1.5kg", "bare"),
        ("require w < 1.5kg, w > 0.5", "", "g"),
        ("require w < 1.5kg\nutility w: -1 per unit", "", "g"),
        ("require w < 1.5\nutility w: -1 per unit", "", "mixed"),
    ],
)
def test_a_doubtful_number_is_refused_with_advice_that_works(
    statements, given, kind, items, cli, write
):
    def rank(text):
        return cli("rank", write("m.cpn", text), "--items", items(kind), "--given", given, "--json")

    run = rank(LIGHT + statements)
    assert not run.out
    advice, *_ = re.findall(r"'(unit w: \w+)'", run.err)
    assert set(placed(rank(f"{LIGHT}{statements}\n{advice}"))) == {"a", "b"}


def test_a_bare_number_is_in_the_only_unit_of_its_column(items, cli, write):
    model = write("m.cpn", LIGHT + "require w < 1500")
    assert set(placed(cli("rank", model, "--items", items("g"), "--json"))) == {"a", "b"}


def test_a_centre_a_query_and_why_follow_the_column(items, cli, write):
    text = "numbers w\nprefer w: near 1.45 kg\noutcome x = (1.5kg)\nquery x > a expect entailed"
    model = write("m.cpn", text)
    assert cli("query", model, "--items", items("g"), "--verify").status == 0
    out = cli("why", model, "b", "c", "--items", items("g")).out
    assert out.startswith("b is better")
    assert "from 1400 g to 1600 g" in out


def test_loaded_items_suit_the_model_that_they_were_loaded_for(items):
    model = lp.loads("numbers w\nprefer w: near 1.45 kg")
    loaded = lp.load_items(items("g"), model)
    assert lp.entails(model, loaded["b"], loaded["c"]).verdict == "entailed"
    with pytest.raises(lp.InputError, match="Load them again"):
        lp.rank(lp.loads("numbers w\nunit w: lb"), loaded)


def test_the_limit_that_would_let_an_item_in_has_its_unit(items, cli, write):
    run = cli("rank", write("m.cpn", LIGHT), "--items", items("mixed"), "--given", "w < 500 g")
    assert "the given w < 500 g to w <= 0.9 kg" in run.out


def test_two_currencies_are_named(write):
    with pytest.raises(lp.InputError, match=r"in \$ and the table has it in EUR"):
        lp.load_items(write("a.csv", "id,p\na,5 EUR"), lp.loads("numbers p\nrequire p < $9"))


def test_a_listed_value_stays_text(write):
    model = lp.loads("var ram: 8, 16\nprefer ram: higher")
    loaded = lp.load_items(write("a.csv", "id,ram\na,8GB\nb,16 GB"), model)
    ranking = lp.rank(model, loaded, given={"ram": ">= 16GB"})
    assert [(each.outcome["ram"], each.layer) for each in ranking] == [("16", 1), ("8", None)]


def test_an_interview_keeps_its_unit_for_a_catalogue_in_another(items, cli, write, tmp_path):
    answers = tmp_path / "answers.cpn"
    run = cli("ask", "--items", items("kg"), "-o", answers, "--questions", 1, typed="a\n")
    assert " kg" in run.out
    assert "unit w: kg" in answers.read_text("utf-8").splitlines()
    run = cli("ask", "--items", items("g"), "-o", answers, "--questions", 0)
    assert (run.status, lp.load(answers).units) == (0, {"w": "kg"})
    run = cli("ask", write("m.cpn", "numbers w, p"), "--items", items("g"), "-o", answers)
    assert "'unit w: kg'" in run.err


def test_the_model_of_an_interview_ranks_its_own_mixed_column(items):
    frame = pd.read_csv(items("mixed"))
    interview = lp.Interview(None, frame)
    interview.answer("a")
    assert len(lp.rank(interview.model, frame)) == 3
