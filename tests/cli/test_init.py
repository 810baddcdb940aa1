"""`init` writes a model that works as it stands, and with any one of its offers taken up."""

import csv
import io
import re
import shlex

import pytest

import logicpref as lp

SHOP = """\
Brand,Model,Price,Storage,Weight (g),5G,Shop,Notes,Empty
Acme,One,$799,1 TB,158,Yes,here,{long},
Acme,Two,$499,512 GB,ask,no,here,fine,
Apex,Three,$299,256 GB,230,Y,here,fine,
Zenith,Four,$399,256 GB,201,,here,fine,
Apex,Five,$599,128 GB,,No,here,fine,
""".format(long="very " * 20)
OFFER = re.compile(r"^# (?=(?:prefer|require|forbid|priority) )", re.MULTILINE)
AWKWARD = ["if", "prefer", "to the rest", 'a "b"', "C#", "x # y", "two\nlines", "5", "in", "lower"]


def awkward_table():
    text = io.StringIO()
    rows = ([f"i{at}", *[AWKWARD[at % 10]] * 9, f"{at}.5 kg"] for at in range(20))
    csv.writer(text).writerows([["id", *AWKWARD], *rows])
    return text.getvalue()


def layers(cli, model, items):
    run = cli("rank", model, "--items", items, "--json")
    return {record["name"]: record["layer"] for record in run.records}


def test_it_declares_the_useful_columns_and_states_no_preference(cli, write, tmp_path):
    items, path = write("a b.csv", SHOP), tmp_path / "m.cpn"
    run = cli("init", "--items", items, "-o", path)
    model, text = lp.load(path), path.read_text("utf-8")
    assert list(model.variables) == ["Brand", "Price", "Storage", "Weight (g)", "5G"]
    assert model.units == {"Price": "$", "Storage": "GB", "Weight (g)": "g"}
    assert len(model.variables["5G"]) == 2
    assert {type(rule) for rule in model.rules} == {lp.Indifferent}
    assert re.findall(r"The column (\w+)", text) == ["Model", "Shop", "Notes", "Empty"]
    assert layers(cli, path, items) == dict.fromkeys(["One", "Two", "Three", "Four", "Five"], 1)
    assert cli(*shlex.split(run.err.splitlines()[-1])[1:]).status == 0
    assert cli("init", "--items", items).out == text


def test_only_the_columns_with_a_rule_count(cli, write):
    items = write("a.csv", SHOP)
    model = write("m.cpn", cli("init", "--items", items).out + "prefer Price: lower\n")
    assert layers(cli, model, items) == {"Three": 1, "Four": 2, "Two": 3, "Five": 4, "One": 5}


@pytest.mark.parametrize("table", [SHOP, awkward_table()], ids=["shop", "awkward"])
def test_each_offer_is_valid_by_itself_and_leaves_some_item(table, cli, write):
    items = write("a.csv", table)
    text = cli("init", "--items", items).out
    offers = list(OFFER.finditer(text))
    assert len(offers) > 20
    for offer in offers:
        model = lp.loads(text[: offer.start()] + text[offer.end() :])
        assert model != lp.loads(text)
        assert any(each.layer == 1 for each in lp.rank(model, lp.load_items(items, model)))


def test_users_text_stays_text(cli, write):
    model = lp.loads(cli("init", "--items", write("a.csv", awkward_table())).out)
    assert list(model.variables) == AWKWARD
    assert set(model.variables["if"]) == set(AWKWARD)


def test_many_names_and_clashing_units_leave_a_readable_file(cli, write):
    rows = (
        f"{at},town {at % 60},street {at % 1100},{at} {'USD' if at else 'EUR'}"
        for at in range(3000)
    )
    run = cli("init", "--items", write("a.csv", "\n".join(["n,town,street,fee", *rows])))
    assert {name: len(own) for name, own in lp.loads(run.out).variables.items()} == {"town": 60}
    assert max(map(len, run.out.splitlines())) <= 100
    assert "is in EUR, but other cells are in USD" in run.err


def test_it_replaces_no_file_and_writes_none_for_a_useless_table(cli, write, tmp_path):
    path = write("m.cpn", "# mine")
    assert "exists already" in cli("init", "--items", write("a.csv", SHOP), "-o", path).err
    assert path.read_text("utf-8") == "# mine"
    run = cli("init", "--items", write("b.csv", "id,x\na,5\nb,5"), "-o", tmp_path / "new.cpn")
    assert "no column tells the items apart" in run.err
    assert not (tmp_path / "new.cpn").exists()


def test_the_rest_is_what_no_statement_orders_or_tests():
    start = "var to: a, b\nlabels p, q, r, s\nprefer p: yes > no if q = yes\npriority p > r\n"
    model = lp.loads(start + "indifferent to\nindifferent to the rest")
    assert model == lp.loads(start + "indifferent to, r, s")


def test_an_interview_asks_about_the_rest_and_its_file_ranks_alike(cli, write, tmp_path):
    items = write("a.csv", "name,price,weight\nA,10,5\nB,20,1\nC,30,3\nD,15,4")
    model, answers = write("a.cpn", cli("init", "--items", items).out), tmp_path / "b.cpn"
    run = cli("ask", model, "--items", items, "-o", answers, "--questions", 2, typed="b\nb\n")
    saved = lp.load(answers)
    assert "Question 2" in run.out
    assert "indifferent" not in answers.read_text()
    assert f"1. {lp.rank(saved, lp.load_items(items, saved))[0].name}\n" in run.out


def test_an_interview_says_why_it_has_nothing_to_ask(cli, write, tmp_path):
    model = write("a.cpn", "numbers price\nindifferent price")
    items = write("a.csv", "name,price\nA,10\nB,20")
    run = cli("ask", model, "--items", items, "-o", tmp_path / "b.cpn")
    assert "To be asked about price, remove" in " ".join(run.out.split())
