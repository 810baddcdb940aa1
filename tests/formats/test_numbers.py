from pathlib import Path

import pytest

import logicpref as lp

STORED = Path(__file__).resolve().parent.parent / "stored"
START = "numbers price\nvar ram: 8, 16, 32\nvar cpu: slow, fast\nvar v: 1.1, 1.10\n"
PRICES = lp.loads("numbers price, weight\nprefer price: lower")


def test_every_statement_about_numbers_reads_back_equal():
    model = lp.load(STORED / "numbers.cpn")
    assert lp.loads(lp.dumps(model)) == model
    assert lp.diff(model, lp.build(model.variables, model.rules)).relation == "same"


def test_the_stored_proofs_still_hold(cli):
    assert cli("query", STORED / "numbers.cpn", "--verify").status == 0
    assert cli("verify", STORED / "numbers.cpn", STORED / "numbers.jsonl").status == 0


def test_the_new_keywords_are_still_names():
    text = "var total: lower, higher, near\nvar numbers: per, unit\nvar require: a, b\n"
    text += "prefer total: lower > higher > near if numbers = per,\n  require = a\n"
    assert lp.loads(text).rules[0].order == ("lower", "higher", "near")


@pytest.mark.parametrize(
    ("statement", "words"),
    [
        ("prefer cpu: higher", "its value 'slow' is not a number"),
        ("prefer v: lower", "1.1 and 1.10 are the same number"),
        ("forbid ram < many", "'many' is not a number"),
        ("prefer price: lowest", "'lower', 'higher' or 'near 14'"),
        ("prefer price: near 1\nprefer price: near 2 if cpu = fast", "just one centre"),
        ("prefer price: lower\nprefer price: higher if cpu = fast", "form a cycle when cpu = fast"),
        ("prefer price: lower\nindifferent price", "this rule orders them"),
        ("prefer price: 10 > 10.0", "listed twice"),
        ("forbid price > 1,299", "comma in a number"),
        ('forbid price > "1,299"', "may be 1299 or 1.299"),
        ("forbid price > 1e40", "past the limit"),
        ("total cost: 5\nprefer cost: lower", "require cost <="),
        ("total cost: 5\nprefer ram: higher if cost < 9", "cost is a total"),
        ("total cost: 5\ntotal tax: 1 if cost > 2", "cost is a total"),
        ("total cost: 5\nrequire cots < 9", "Did you mean 'cost'?"),
        ("total ram: 5", "already declared"),
        ("total cost: 1e-20\ntotal cost: 7", "Round its amounts"),
        ("utility price: -2", "per unit"),
        ("bins price: 3", "only a 'var'"),
    ],
)
def test_a_mistake_has_its_place_and_a_remedy(statement, words):
    with pytest.raises(lp.InputError) as caught:
        lp.loads(START + statement)
    (problem,) = caught.value.problems
    assert words in problem.message
    assert problem.place.line > START.count("\n")


def test_a_listed_value_is_matched_by_its_text_and_then_as_a_number():
    model = lp.loads(START + "outcome o = (5, 16.0, slow, 1.10)")
    assert model.outcomes["o"] == {"price": 5, "ram": "16", "cpu": "slow", "v": "1.10"}


@pytest.mark.parametrize(
    "text", ["1299", "1.299e3", "1,299.00", "1.299,00", "$1299", "$1,299", "1 299,00 €", "1'299"]
)
def test_a_number_is_read_alike_in_an_outcome_an_option_and_a_cell(text, cli, write):
    model = write("a.cpn", f'numbers price\noutcome o = ("{text}")')
    assert lp.load(model).outcomes["o"] == {"price": 1299}
    items = write("a.csv", f'id,price\nx,"{text}"\ny,1300\n')
    run = cli("rank", model, "--items", items, "--given", f'price <= "{text}"', "--json")
    assert [(r["outcome"]["price"], r["layer"]) for r in run.records] == [(1299, 1), (1300, None)]


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        ("1,299;1\n999.50;1", [1299, 999.5]),
        ("1.299;1\n999,50;1", [1299, 999.5]),
        ("1.299;1,5\n999;2", [1299, 999]),
        ("1.299;1.5\n999;2", "may be 1299 or 1.299"),
        ("1.299;1\n999;2", "may be 1299 or 1.299"),
        ("1.299;1\n2;2", "may be 1299 or 1.299"),
        ("1,299.00;1\n1.299,00;1", [1299, 1299]),
        ("1,299;1\n999;2", "may be 1299 or 1.299"),
        ("1.299 €;1\n999 €;2", "may be 1299 or 1.299"),
        ("1.299;1\n9,5;1\n9.5;1", "both . and ,"),
        ("$10;1\n10 €;1", "Convert them all to one"),
    ],
)
def test_other_cells_tell_how_to_read_a_price_or_it_is_refused(rows, expected, write):
    lines = (f"i{at};{row}" for at, row in enumerate(rows.split("\n")))
    path = write("a.csv", "\n".join(["id;price;weight", *lines]))
    if isinstance(expected, list):
        assert [item["price"] for item in lp.load_items(path, PRICES).values()] == expected
    else:
        with pytest.raises(lp.InputError, match=expected) as caught:
            lp.load_items(path, PRICES)
        assert caught.value.problems[0].place.line > 1


def test_bins_keep_their_meaning_and_are_compared_only_at_their_cuts():
    model = lp.loads("var price: low, mid, high\nbins price: 1000, 1500\nprefer price: higher")
    for given, best in [(1100, "mid"), ("1,100.00", "mid"), ("< 1000", "low"), ("< 1500", "mid")]:
        assert lp.best(model, given={"price": given}).optima[0].outcome == {"price": best}
    with pytest.raises(lp.InputError, match="at a cut: 1000, 1500"):
        lp.best(model, given={"price": "< 1100"})


@pytest.mark.parametrize(
    "call",
    [
        lp.best,
        lp.draw_order,
        lambda model: lp.generate_comparisons(model, 3),
        lambda model: lp.dump(model, "never.xml"),
    ],
)
def test_work_that_lists_values_says_so(call):
    with pytest.raises(lp.InputError, match="price can be any number"):
        call(lp.loads("numbers price\ncase c\ncompare (1) > (2) in c"))
