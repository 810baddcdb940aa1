"""What a program and the command line see: odd models, histories, threads, time and errors."""

import json
import pickle
import re
from concurrent.futures import ThreadPoolExecutor
from math import comb

import pandas as pd
import pytest
import xlsxwriter

import logicpref as lp
from logicpref.configuring import by_circuit, reasons
from logicpref.configuring.compiling import dpll, join_tree, sums
from tests.conftest import ROOT

ELECTRIC = {"engine": "electric"}
SHELF = """
numbers width
var wood: pine, oak
labels brace
require brace = yes if width > 80
forbid wood = pine, width >= 120
"""


@pytest.fixture
def van(examples):
    return lp.load(examples / "van.cpn")


def test_a_model_without_constraints():
    shop = lp.Configurator(lp.build({"size": ["s", "m", "l"]}, labels=["gift"]))
    now = shop.options()
    assert now.possible == {"size": ("s", "m", "l"), "gift": ("no", "yes")}
    assert (now.count, now.totals, now.chances) == (6, {}, {"size": {}, "gift": {}})
    assert now.suggested == {"size": None, "gift": None}
    assert shop.complete({"size": "l"}) == {"size": "l", "gift": "no"}
    reason = shop.why_not({"size": "s"}, {"size": "l", "gift": "yes"})
    assert (reason.given, reason.rules, reason.repairs) == ({"size": "l"}, (), ({"size": "l"},))


def test_an_infeasible_model_blames_no_choice():
    shop = lp.Configurator(lp.loads("labels a, b\nforbid a = yes\nforbid a = no"))
    with pytest.raises(lp.InfeasibleError, match="whatever is chosen") as caught:
        shop.options({"b": "yes"})
    error = pickle.loads(pickle.dumps(caught.value))
    assert (error.given, error.repairs, [at.line for at in error.places]) == ({}, (), [2, 3])


def test_a_value_that_nothing_has_and_one_that_is_possible():
    shop = lp.Configurator(lp.loads("labels a, b\nforbid a = yes"))
    never, fine = (shop.why_not({"a": value}, {"b": "yes"}) for value in ("yes", "no"))
    assert (never.possible, never.given, never.repairs) == (False, {}, ())
    assert str(never).startswith("no feasible outcome has a = yes.")
    assert (fine.possible, fine.rules, str(fine)) == (True, (), "a = no is possible.")


def test_only_the_smallest_repairs_are_listed_and_at_most_a_hundred():
    names = [(f"a{at}", f"b{at}") for at in range(7)]
    forbid = [{a: "yes", b: "yes"} for a, b in names]
    model = lp.build(labels=[name for pair in names for name in pair], forbid=forbid)
    with pytest.raises(lp.InfeasibleError) as caught:
        lp.Configurator(model).options(dict.fromkeys(model.variables, "yes"))
    assert len({frozenset(each) for each in caught.value.repairs}) == 100
    assert set(map(len, caught.value.repairs)) == {7}


def test_numbers_that_the_model_does_not_name():
    shop = lp.Configurator(lp.loads(SHELF))
    assert shop.options().possible == {"wood": ("pine", "oak"), "brace": ("no", "yes")}
    assert shop.options({"width": "> 130.5"}).possible == {"wood": ("oak",), "brace": ("yes",)}
    counts = [shop.options({"width": own}).count for own in (50, 100, [50, 100], "< 50")]
    assert counts == [4, 2, 6, None]
    assert 90 < shop.complete({"width": "> 90, < 91"})["width"] < 91
    assert shop.complete({"width": 95.5})["width"] == 95.5
    assert shop.why_not({"width": "> 100"}, {"width": "< 90"}).given == {"width": "< 90"}
    assert shop.why_not({"width": 100}, {"brace": "no", "wood": "oak"}).given == {"brace": "no"}


def test_a_range_holds_unless_one_number_outside_it_is_given():
    model = lp.loads(
        SHELF + "range width: 90 to 150\nprefer width: higher\nprefer wood: pine > oak"
    )
    shop = lp.Configurator(model)
    assert shop.options().possible["brace"] == ("yes",)
    assert shop.why_not({"brace": "no"}).rules[-1] == "the range of width (90 to 150)"
    assert shop.options({"width": 40}).possible["brace"] == ("no", "yes")
    assert shop.complete() in [each.outcome for each in lp.best(model).optima]


def test_a_number_without_a_range_does_not_stop_suggestions():
    shop = lp.Configurator(lp.loads(SHELF + "prefer wood: oak > pine"))
    assert shop.options().suggested == {"wood": "oak", "brace": None}


def test_features_switch_constraints_on_and_are_no_choices():
    shop = lp.Configurator(lp.loads("labels a, b\nfeature age: number\nforbid a = yes, age < 18"))
    assert [shop.options(own).count for own in ({}, {"age": 12}, {"age": 30})] == [4, 2, 4]
    assert shop.why_not({"a": "yes"}, {"age": 12, "b": "no"}).given == {}


def test_suggestions_are_only_where_something_speaks_for_them():
    text = "labels fan, gpu, lamp\nprefer gpu: yes > no\nrequire fan = yes if gpu = yes"
    suggested = lp.Configurator(lp.loads(text)).options().suggested
    assert suggested == {"fan": "yes", "gpu": "yes", "lamp": None}


def test_a_completion_adds_nothing_that_the_utility_does_not_ask_for():
    model = lp.loads("labels a, b\nvar c: x, y, z, w, v, u\nutility a = yes: 1")
    assert lp.Configurator(model).complete() == {"a": "yes", "b": "no", "c": "x"}


def test_a_long_order_of_priorities_under_a_budget():
    names = [f"x{at}" for at in range(70)]
    rules = [*(lp.Prefer(name, ["yes", "no"]) for name in names), lp.Priority(names)]
    prices = [(1 + at % 7, {name: "yes"}) for at, name in enumerate(names)]
    model = lp.build(labels=names, rules=rules, totals={"cost": prices})
    left, greedy = 236, {}
    for (price, _), name in zip(prices, names):
        greedy[name], left = ("yes", left - price) if price <= left else ("no", left)
    assert lp.Configurator(model).options({"cost": "<= 236"}).suggested == greedy


@pytest.mark.parametrize(
    ("words", "size", "numbers"),
    [("exactly 5", 30, [5]), ("at most 2", 200, [0, 1, 2]), ("at least 198", 200, [198, 199, 200])],
)
def test_long_counts_are_counted(words, size, numbers):
    names = ", ".join(f"x{at}" for at in range(size))
    shop = lp.Configurator(lp.loads(f"labels {names}\nrequire {words} of ({names})"))
    assert shop.options().count == sum(comb(size, number) for number in numbers)


def test_a_history_in_each_form(van, examples):
    path = examples / "van_sales.csv"
    frame = pd.read_csv(path)
    forms = path, frame, frame.to_dict("records")
    first, *others = (lp.Configurator(van, own).options(ELECTRIC) for own in forms)
    assert all(other.chances == first.chances for other in others)
    for name, chances in first.chances.items():
        assert tuple(chances) == first.possible[name]
        assert sum(chances.values()) == pytest.approx(1)
        assert chances[first.suggested[name]] == max(chances.values())


def test_an_untidy_history_and_the_preferences_beside_it():
    model = lp.loads("var a: x, y, z\nlabels b, c\nforbid a = x\nprefer c: yes > no")
    rows = [{"a": "x"}] * 9 + [{"a": "z", "b": None}] * 5 + [{"a": "gone", "other": 1}]
    shop = lp.Configurator(model, rows)
    assert shop.options().suggested == {"a": "z", "b": None, "c": "yes"}
    assert shop.complete() == {"a": "z", "b": "no", "c": "yes"}
    assert "'gone'" in shop.notes[-1]


@pytest.mark.parametrize(
    "call",
    [
        lambda van: lp.Configurator("van.cpn"),
        lambda van: lp.Configurator(van, 5),
        lambda van: lp.Configurator(van, []),
        lambda van: lp.Configurator(van, ["diesel"]),
        lambda van: lp.Configurator(van, [{"colour": "red"}]),
        lambda van: lp.Configurator(van, "no such file.csv"),
        lambda van: lp.Configurator(van).options("engine=diesel"),
        lambda van: lp.Configurator(van).options({"motor": "diesel"}),
        lambda van: lp.Configurator(van).options({"engine": "steam"}),
        lambda van: lp.Configurator(van).options({"price": "<= cheap"}),
        lambda van: lp.Configurator(van).complete(timeout=-1),
        lambda van: lp.Configurator(van).why_not(None),
        lambda van: lp.Configurator(van).why_not({}),
    ],
)
def test_bad_arguments_are_refused(van, call):
    with pytest.raises(lp.InputError):
        call(van)


@pytest.mark.parametrize("is_compiled", [True, False])
def test_threads_and_a_pickled_copy_agree(van, examples, monkeypatch, is_compiled):
    if not is_compiled:
        monkeypatch.setattr(by_circuit, "compiled", lambda *_: None)
    shop = lp.Configurator(van, examples / "van_sales.csv")
    givens = [{name: value} for name, values in van.variables.items() for value in values]
    expected = [shop.options(given).records() for given in givens]
    copy = pickle.loads(pickle.dumps(shop))
    with ThreadPoolExecutor(6) as pool:
        assert list(pool.map(lambda own: copy.options(own).records(), givens * 4)) == expected * 4
    assert pickle.loads(pickle.dumps(shop.options(givens[0]))).records() == expected[0]


def test_a_product_that_is_too_large_is_counted_once_choices_shrink_it(van, monkeypatch):
    given = dict(list(lp.Configurator(van).complete().items())[:8])
    expected = lp.Configurator(van).options(given)
    monkeypatch.setattr(dpll, "_MOST_STEPS", 500)
    monkeypatch.setattr(join_tree, "_MOST_CELLS", 0)
    shop = lp.Configurator(van)
    assert shop.options().count is None
    assert shop.options(given).to_json() == expected.to_json()


def test_too_many_sums_leave_the_count_unknown(van, monkeypatch):
    monkeypatch.setattr(sums, "_MOST_STEPS", 10)
    shop = lp.Configurator(van)
    assert shop.options({"price": "<= 58000"}).count is None
    assert shop.options({"price": "<= 99000"}).count == shop.options().count


def test_running_out_of_time_is_never_a_verdict(examples):
    model = lp.load(examples / "desktop.cpn")
    shop, deadline = lp.Configurator(model), lp.Deadline()
    now = shop.options(timeout=deadline)
    deadline.cancel()
    assert (now.count, set(now.suggested.values())) == (None, {None})
    for call in (
        lambda: now.totals,
        lambda: lp.Configurator(model, timeout=deadline),
        lambda: shop.options(timeout=deadline),
        lambda: shop.complete(timeout=deadline),
        lambda: shop.why_not({"ram": 8}, timeout=deadline),
    ):
        with pytest.raises(lp.UndecidedError):
            call()


def test_a_reason_does_not_wait_for_its_rules(van, monkeypatch):
    monkeypatch.setattr(reasons, "_RULES_SECONDS", 0)
    reason = lp.Configurator(van).why_not({"towbar": "yes"}, ELECTRIC)
    assert reason.repairs == (ELECTRIC,)
    assert set(reason.places) == {each.place for each in van.constraints}
    assert "too long" in reason.message


def test_a_formula_that_tests_a_feature_among_other_things():
    shop = lp.Configurator(
        lp.loads("labels a, b\nfeature age: number\nrequire a or (b and age > 17)")
    )
    assert [shop.options(own).count for own in ({}, {"age": 12}, {"age": 30})] == [4, 2, 3]


def test_the_json_of_the_command(cli, van, examples):
    command = "options", examples / "van.cpn", "--json", "--given"
    *lines, last = cli(*command, "engine=electric").records
    assert lp.Configurator(van).options(ELECTRIC).to_json() == {"variables": lines, **last}
    assert lines[2] == {
        "variable": "gearbox",
        "possible": ["auto"],
        "suggested": "auto",
        "chances": {},
    }
    (reason,) = cli(*command, "engine=electric", "--why-not", "towbar=yes").records
    assert (reason["given"], reason["repairs"]) == (ELECTRIC, [ELECTRIC])
    clash = cli(*command, "engine=electric, towbar=yes")
    assert clash.status == 1
    assert (clash.records[0]["feasible"], clash.records[0]["rules"]) == (False, reason["rules"])


def test_a_history_has_a_sheet_and_a_decimal_mark(cli, write, tmp_path):
    model = write("model.cpn", "var load: 1.2, 1200\nvar wood: pine, oak")

    def suggested(*more):
        return cli("options", model, "--json", "--history", *more).records[0]["suggested"]

    with xlsxwriter.Workbook(tmp_path / "sales.xlsx") as book:
        for name, load in [("old", 1.2), ("new", 1200)]:
            sheet = book.add_worksheet(name)
            sheet.write_row(0, 0, ["load", "wood"])
            sheet.write_row(1, 0, [load, "oak"])
    assert suggested(tmp_path / "sales.xlsx") == "1.2"
    assert suggested(tmp_path / "sales.xlsx", "--sheet", "new") == "1200"
    sales = write("sales.csv", "load;wood\n1.200;oak\n")
    assert suggested(sales, "--decimal", "point") == "1.2"
    assert suggested(sales, "--decimal", "comma") == "1200"
    assert "only with --history" in cli("options", model, "--sheet", "new").err


def test_very_many_labels_fit_a_screen_and_are_counted_exactly(cli, write):
    path = write("wide.cpn", "labels " + ", ".join(f"x{at}" for at in range(15_000)))
    text = cli("options", path).out
    assert len(text.splitlines()) < 10
    assert "and 14,975 more" in text
    assert json.loads(cli("options", path, "--json").out.splitlines()[-1])["count"] == 2**15_000


def test_the_recipe_for_a_web_server(monkeypatch):
    testclient = pytest.importorskip("fastapi.testclient")
    monkeypatch.chdir(ROOT)
    page, names = (ROOT / "docs" / "configuring.md").read_text("utf-8"), {}
    exec(re.search(r"```python\n(from fastapi.*?)```", page, re.DOTALL)[1], names)
    post = testclient.TestClient(names["app"]).post
    assert post("/options", json=ELECTRIC | {"price": "<= 58000"}).json()["count"] == 24
    asked = {"choice": {"towbar": "yes"}, "given": ELECTRIC}
    assert post("/why-not", json=asked).json()["repairs"] == [ELECTRIC]
    clash = post("/options", json=ELECTRIC | {"towbar": "yes"})
    assert (clash.status_code, len(clash.json()["repairs"])) == (409, 2)
    for nonsense in ("steam", None, {"a": [1]}, [[1]]):
        assert post("/options", json={"engine": nonsense}).status_code == 422


@pytest.mark.parametrize(
    ("file", "count"),
    [
        ("renault_medium.cpn", 278_744),
        ("pc.dimacs", 3_326_549_945_784_326_553_600),
        pytest.param("finance.uvl", 97_451_212_554_676, marks=pytest.mark.long),
        pytest.param("renault_big.cpn", 24_566_537_954_855_761_920_000, marks=pytest.mark.long),
    ],
)
def test_the_counts_of_real_products(data, file, count):
    assert lp.Configurator(lp.load(data / "products" / file)).options().count == count


def test_true_and_false_choose_a_label():
    shop = lp.Configurator(lp.loads("labels gps, map\nrequire map if gps"))
    assert shop.options({"gps": True}).possible["map"] == ("yes",)
    assert shop.options({"map": False}).possible["gps"] == ("no",)


def test_a_bare_label_is_told_how_to_be_given(cli, write):
    assert "'gps = yes'" in cli("options", write("a.cpn", "labels gps"), "--why-not", "gps").err


def test_a_clash_names_the_features_under_which_it_holds():
    model = lp.loads("labels a\nfeature t: number\nrequire a\nforbid a and t > 3")
    with pytest.raises(lp.InfeasibleError, match="That is so where t = 4"):
        lp.Configurator(model).options({"t": 4})
