import csv
import operator
import random

import pandas as pd
import pytest

import logicpref as lp

SHOP = "numbers price, weight\nvar ram: 8, 16, 32\n"
SHOP += "prefer price: lower\nprefer weight: lower\nprefer ram: higher\n"


def shop(size):
    rng = random.Random(size)
    return [
        (rng.randrange(300) / 4, rng.randrange(9) / 10, rng.choice([8, 16, 32]))
        for _ in range(size)
    ]


def layers(model, items):
    return [each.layer for each in sorted(lp.rank(model, items), key=lambda each: int(each.name))]


def test_three_orders_give_just_the_pareto_layers(monkeypatch):
    monkeypatch.setattr("logicpref.ranking.dominance._PREFILTERED_BYTES", 5_000)
    monkeypatch.setattr("logicpref.ranking.dominance_matrix._UNPACKED_ROWS", 7)
    items = shop(300)
    costs = [(price, weight, -ram) for price, weight, ram in items]
    expected = {}
    for own in sorted(costs):
        above = (
            n for other, n in expected.items() if other != own and all(map(operator.le, other, own))
        )
        expected[own] = 1 + max(above, default=0)
    assert layers(lp.loads(SHOP), items) == [expected[own] for own in costs]


def test_a_priority_gives_the_sorted_order():
    items = shop(300)
    keys = [(-ram, price, weight) for price, weight, ram in items]
    found = layers(lp.loads(SHOP + "priority ram > price > weight"), items)
    assert found == [sorted(set(keys)).index(key) + 1 for key in keys]


def test_the_example_leaves_a_short_list(examples):
    model = lp.load(examples / "laptops.cpn")
    ranking = lp.rank(model, lp.load_items(examples / "laptops.csv", model))
    assert (len(ranking), ranking.crowding) == (40, None)
    assert 1 < sum(each.layer == 1 for each in ranking) <= 5


def test_an_item_that_cannot_be_read_is_set_aside_and_named(cli, write):
    model = write("a.cpn", SHOP + "var use: office, video\nvar make: acme, apex\nindifferent make")
    rows = ["ok,10,1,16,Acme", "any make,9,2,16,acmee", "typo,9,1,1b,acme", "units,9,2 sacks,24,"]
    items = write("a.csv", "\n".join(["Name,Price,Weight,RAM,Make", *rows]))
    assert "--given" in cli("rank", model, "--items", items).err
    run = cli("rank", model, "--items", items, "--given", "use=video", "--json")
    assert (run.status, [record["layer"] for record in run.records]) == (0, [1, 1, None, None])
    assert run.records[0]["outcome"]["use"] == "video"
    typo, units = run.err.splitlines()
    assert "typo: on line 4, its ram is '1b', which the model does not have." in typo
    assert "'2 sacks', which is not a number" in units
    assert "'numbers ram'" in units
    assert run.records[-1]["set_aside"] in units
    why = cli("why", model, "ok", "typo", "--items", items, "--given", "use=video")
    assert (why.status, "typo was set aside" in why.err) == (2, True)


@pytest.mark.parametrize(
    ("given", "kept"),
    [
        ("ram<16", "a"),
        ("price=1100", "b"),
        ("price >= 1010, price < $1490", "ab"),
        ("ram in {8, 32}, weight != 2.0", "a"),
    ],
)
def test_what_is_given_keeps_just_the_items_that_meet_it(given, kept, cli, write):
    items = write("a.csv", "id,price,weight,ram\na,1010,1,8\nb,1100.00,1,16\nc,1490,2,32")
    run = cli("rank", write("a.cpn", SHOP), "--items", items, "--given", given, "--json")
    assert "".join(record["name"] for record in run.records if record["layer"]) == kept


def test_when_no_item_is_feasible_the_nearest_limit_is_named():
    items = [(900, 1, 8), (1200.5, 1, 16), (1300, 1, 32)]
    ranking = lp.rank(lp.loads(SHOP + "require ram >= 16"), items, given={"price": "<= 1000"})
    assert ranking.budgets == {"price": 1200.5}


def test_a_short_list_and_a_file_in_which_text_stays_text(cli, write, tmp_path):
    names = ["=1+1", "@home", "-x", "007", 'a,"b"']
    rows = [[name, at - 2, 1, 8] for at, name in enumerate(names)]
    with (tmp_path / "a.csv").open("w", newline="") as stream:
        csv.writer(stream).writerows([["id", "price", "weight", "ram"], *rows])
    arguments = "rank", write("a.cpn", SHOP + "total vat: 2.50"), "--items", tmp_path / "a.csv"
    run = cli(*arguments, "--top", 2, "-o", tmp_path / "out.csv")
    assert ("@home" in run.out, "007" in run.out, "3 more" in run.out) == (True, False, True)
    written = list(csv.DictReader((tmp_path / "out.csv").read_text("utf-8-sig").splitlines()))
    assert [row["name"] for row in written] == ["'=1+1", "'@home", "'-x", "007", 'a,"b"']
    assert [written[1][key] for key in ("layer", "beaten_by", "price", "vat")] == [
        "2",
        "'=1+1",
        "-1",
        "2.5",
    ]
    assert len(cli(*arguments, "--top", 2, "--json").records) == 2
    assert cli(*arguments, "-o", tmp_path / "a.csv").status == 2


def test_a_long_ranking_is_printed_whole(cli, write):
    items = "id,price,weight,ram\n" + "".join(f"i{at},{at},1,8\n" for at in range(250))
    lines = cli("rank", write("a.cpn", SHOP), "--items", write("a.csv", items)).out.splitlines()
    assert (len(lines), " ".join(lines[-1].split())) == (252, "250 i249 249 1 8 beaten by i248")


def test_a_query_names_items_by_id(cli, write, examples):
    asks = write("asks.cpn", 'query "kestrel 14" > "Osprey 14" expect entailed')
    arguments = "query", examples / "laptops.cpn", asks, "--items", examples / "laptops.csv"
    assert cli(*arguments, "--verify").out.startswith('"kestrel 14" > "Osprey 14": entailed, check')
    dearer = cli(*arguments, "-q", '"Kestrel 14" with (price = 1200) > "Osprey 14"', "--json")
    assert dearer.records[0]["verdict"] == "not_entailed"
    assert "Did you mean 'Osprey Air'" in cli(*arguments, "-q", 'OspreyAir > "Osprey 14"').err


def test_a_data_frame_goes_in_and_comes_out():
    model = lp.loads(SHOP + "require price < 100")
    cells = {
        "Price": [1.299, 2, None, 500],
        "weight": ["1,5", "2", "1", "1"],
        "ram": [16.0, 8, 8, 8],
    }
    frame = pd.DataFrame(cells, index=list("abcd"))
    ranking = lp.rank(model, frame)
    assert ranking == lp.rank(model, frame.reset_index(names="sku"))
    assert list(ranking.set_aside) == ["c"]
    table = ranking.to_frame()
    assert table["name"].tolist() == ["a", "b", "d", "c"]
    assert table["layer"].tolist() == [1, 2, pd.NA, pd.NA]
    assert table["price"].tolist()[:3] == [1.299, 2, 500]
    assert lp.rank(model, frame.reset_index(drop=True))[0].name == "0"
    assert lp.why(model, "b", "a", items=frame).to_frame()["speaks_for"].tolist() == ["second"] * 3


def test_a_crowded_first_layer_gets_the_priority_that_parts_it_most(cli, write):
    rows = "".join(f"i{at},{at // 2},{-at},8,{'ab'[at % 2]}\n" for at in range(12))
    model, items = (
        write("a.cpn", SHOP + "var make: a, b\n"),
        write("a.csv", "id,price,weight,ram,make\n" + rows),
    )
    out = cli("rank", model, "--items", items).out
    assert "12 of 12 items" in out
    assert "No rule orders make" in out
    assert out.splitlines()[-1].strip() == "priority weight > {price, make}"
    again = cli("rank", model, write("b.cpn", out.splitlines()[-1]), "--items", items, "--json")
    assert [record["layer"] for record in again.records] == list(range(1, 13))


def test_results_show_as_tables_in_a_notebook_and_names_stay_text():
    name = "<script>"
    rules = [lp.Prefer(name, ["<b>", "&"])]
    model = lp.build({name: ["<b>", "&"]}, rules, better=[["<b>"]], worse=[["&"]])
    items = {"<i>": ["<b>"], "x": ["&"]}
    results = [lp.best(model), lp.rank(model, items), lp.why(model, "<i>", "x", items=items)]
    for result in [*results, lp.learn(model)]:
        html = result._repr_html_()
        assert "<table>" in html
        assert "&lt;script&gt;" in html
        assert name not in html
        assert "<i>" not in html
        assert len(result.to_frame())
