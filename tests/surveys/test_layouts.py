"""Each kind of table of choices, against the same choices as `.cpn` text."""

import pandas
import pytest

import logicpref as lp
from tests.conftest import ROOT

TRIPS = """numbers cost
var seat: hard, soft
choose (3, soft) over (5, hard), (4, hard)
choose (6, soft) over (2, hard), (4, soft)
"""
WIDE = "3,5,4,soft,hard,hard,{0}\n2,6,4,hard,soft,soft,{1}\n"


def choices_in(model):
    return [line for line in lp.dumps(model).splitlines() if line.startswith(("choose", "compare"))]


@pytest.fixture
def read(write):
    return lambda text, **layout: lp.load_choices(write("a.csv", text), lp.Layout(**layout))


@pytest.mark.parametrize(
    ("mark", "suffixes", "picked"),
    [("_", "ABC", "AB"), (".", "ABC", "ab"), ("", "123", ["1.0", "2.0"]), (" ", "123", "12")],
)
def test_a_row_per_task(mark, suffixes, picked, read):
    header = ",".join(f"{stub}{mark}{suffix}" for stub in ("cost", "seat") for suffix in suffixes)
    assert read(f"{header},pick\n" + WIDE.format(*picked), choice="pick") == lp.loads(TRIPS)


def test_named_alternatives_become_a_variable_and_other_columns_describe_the_task(read):
    text = "age,cost.bus,cost.car,wait.bus,av.bus,av.car,mode\n"
    text += "30,2,5,9,1,1,car\n40,3,6,4,1,1,bus\n50,2,7,9,1,0,bus"
    model = read(text, choice="mode", available="av")
    assert choices_in(model) == [
        "compare (car, 5, 0) > (bus, 2, 9)",
        "compare (bus, 3, 4) > (car, 6, 0)",
    ]
    assert any("age" in note for note in model.notes)


@pytest.mark.parametrize(
    ("form", "picked"),
    [("{1}_{0}", "AB"), ("alt{1}.{0}", "AB"), ("{0}_{1}", ["Option A", "Option B"])],
)
def test_other_ways_to_name_an_alternative(form, picked, read):
    header = ",".join(form.format(stub, suffix) for stub in ("cost", "seat") for suffix in "ABC")
    assert read(f"{header},pick\n" + WIDE.format(*picked), choice="pick") == lp.loads(TRIPS)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("x_1,x_2,c\n5,6,0\n7,3,1", "counts from 0"),
        ("x_1,x_2,c\n5,6,3\n7,3,1\n4,3,2", "a.csv:2: .* add `none=.3.`"),
        ("price_A,prce_B,price_C,x_A,x_B,x_C,c\n1,2,3,u,v,u,A\n3,2,1,u,v,v,C", "If that is prce_B"),
    ],
)
def test_a_doubtful_wide_file_is_refused(text, message, read):
    with pytest.raises(lp.InputError, match=message):
        read(text, choice="c")


def test_a_choice_may_stand_for_none_and_what_has_no_column_is_on_offer(read):
    text = "x_car,x_bus,bus_av,air_av,x_air,c\n5,6,1,0,9,9\n7,3,0,1,8,car\n7,3,1,0,8,bus"
    assert choices_in(read(text + "\n7,3,0,1,8,air", choice="c", none="9", available="av"))[:2] == [
        "choose none over (car, 5), (bus, 6)",
        "choose (car, 7) over (air, 8), none",
    ]


@pytest.mark.parametrize("code", [0, -99])
def test_a_code_for_no_rank_is_not_taken_for_the_best(code, read):
    with pytest.raises(lp.InputError, match=r"a\.csv:3: .* would rank above 1"):
        read(f"t,x,r\n1,a,1\n1,b,{code}\n1,c,{code}", rank="r", task="t")


def test_a_wide_file_is_suggested(read):
    with pytest.raises(lp.InputError, match=r"Try adding: `choice=.pick.`"):
        read("cost_A,cost_B,pick\n1,2,A\n3,1,B")


def test_what_was_not_on_offer_lost_nothing(read):
    text = "t,mode,offered,c\n1,train,1,1\n1,bus,1,0\n2,train,0,0\n2,bus,1,1\n2,bike,1,0"
    model = read(text, choice="c", task="t", available="offered")
    assert choices_in(model) == ["compare (train) > (bus)", "compare (bus) > (bike)"]
    assert "available='offered'" in read(text, choice="c", task="t").notes[0].replace('"', "'")
    with pytest.raises(lp.InputError, match=r"a\.csv:2: .* not on offer, yet"):
        read(text.replace("train,1,1", "train,0,1"), choice="c", task="t", available="offered")


@pytest.mark.parametrize(
    ("cells", "options"),
    [(",,1", {}), ("NA,NA,1", {}), ("0,0,1", {"none": "out"}), ("oak,10,yes", {"none": "out"})],
)
def test_none_of_these(cells, options, read):
    text = f"t,c,wood,price,out\n1,1,oak,10,0\n1,0,pine,20,0\n1,0,{cells}\n"
    text += f"2,0,oak,30,0\n2,1,{cells}"
    model = read(text, choice="c", task="t", **options)
    assert choices_in(model) == [
        "choose (oak, 10) over (pine, 20), none",
        "choose none over (oak, 30)",
    ]
    assert lp.loads(lp.dumps(model)) == model


@pytest.mark.parametrize("blank", ["", "NA", "n/a"])
def test_the_unranked_are_below_the_ranked_and_not_ordered(blank, read):
    model = read(f"t,x,r\n1,c,{blank}\n1,b,2\n1,a,1\n1,d,{blank}", rank="r", task="t")
    assert choices_in(model) == ["choose (a) over (c), (b), (d)", "choose (b) over (c), (d)"]


def test_best_and_worst(read):
    model = read("t,x,p\n1,a,0\n1,b,-1\n1,c,1\n1,d,0", choice="p", task="t")
    learned = lp.learn(model, guess=False).model
    assert "prefer x: c > {a, d} > b\n" in lp.dumps(learned)


@pytest.mark.parametrize(
    "extra", ["Task,Colour,Chosen?\n", 'Task,Colour,Chosen?\n"{""ImportId"":""t""}",a,b\n']
)
def test_a_survey_tools_extra_header_rows(extra, read):
    rows = "1,red,1\n1,blue,0\n2,red,0\n2,green,1"
    clean = read(f"t,x,c\n{rows}", choice="c", task="t")
    assert read(f"t,x,c\n{extra}{rows}", choice="c", task="t") == clean


def test_a_row_that_is_set_aside_adds_no_value(read):
    model = read("better_x,better_y,worse_x,worse_y\na,u,b,u\na,u,a,v\nTotal,,,")
    assert model.variables == {"x": ("a", "b"), "y": ("u", "v")}


def test_a_very_long_cell(read):
    assert len(read(f"better_x,worse_x,remark\na,b,{'word ' * 100_000}").comparisons) == 1


def test_a_data_frame():
    frame = pandas.DataFrame(
        {
            "task": [1, 1, 1, 2, 2, 2],
            "cost": [3.0, 5, 4, 2, 6, 4],
            "seat": pandas.Categorical(["soft", "hard", "hard", "hard", "soft", "soft"]),
            "chosen": [True, False, False, False, True, False],
        }
    )
    layout = lp.Layout(choice="chosen", task="task")
    assert lp.load_choices(frame, layout) == lp.loads(TRIPS)
    assert lp.load_choices(frame.set_index(["task", "cost"]), layout) == lp.loads(TRIPS)
    coded = lp.load_choices(frame.astype({"cost": "category"}), layout)
    assert "var cost: 2" in lp.dumps(coded)


PREFLIB = "".join(f"# ALTERNATIVE NAME {n}: {name}\n" for n, name in enumerate("abcd", 1))


def test_preflib_rankings(write):
    model = lp.load(write("a.toi", PREFLIB + "2: 2, {1,3}\n1: 4\n"))
    fit = lp.evaluate(
        lp.loads("var alternative: a, b, c, d\nprefer alternative: b > {a, c} > d"), model
    )
    assert (fit.tasks, fit.entailed, fit.contradicted, fit.ties) == (3, 10, 3, 2)


@pytest.mark.parametrize(
    ("line", "message"),
    [("1: 1,1", "ranked twice"), ("1: 1,9", "no line names"), ("1, 2, 3", "expected a number")],
)
def test_a_wrong_ranking(line, message, write):
    with pytest.raises(lp.InputError, match=rf"a\.soc:5:.*{message}"):
        lp.load(write("a.soc", PREFLIB + line))


def test_preflib_categories_are_tiers_and_what_has_none_is_not_compared(write):
    model = lp.load(write("a.cat", PREFLIB + "2: {1,2}, {}, 3\n1: {}, 4, 1\n1: {}, {}, {}\n1: 2"))
    twice = ["compare (a) ~ (b)", "compare (a) > (c)", "compare (b) > (c)"] * 2
    assert choices_in(model) == [*twice, "compare (d) > (a)"]
    with pytest.raises(lp.InputError, match="no line here compares"):
        lp.load(write("a.cat", PREFLIB + "3: 1, {}"))


@pytest.mark.parametrize("kind", ["wmd", "tog", "mjg", "wmg", "pwg"])
def test_preflibs_graphs_are_refused_by_name(kind, write):
    with pytest.raises(lp.InputError, match=rf"PrefLib's \.{kind} files hold a .*graph"):
        lp.load(write(f"a.{kind}", PREFLIB + "1, 2, 1.0"))


def test_the_stored_choices_still_open_whole():
    model = lp.load(ROOT / "tests" / "stored" / "choices.cpn")
    assert lp.loads(lp.dumps(model)) == model
    assert "error 0.02" in lp.dumps(model)
    fit = lp.evaluate(model, model)
    assert (fit.tasks, fit.comparisons, fit.entailed) == (3, 6, 2)
    assert fit.log_likelihood == pytest.approx(-2 * 0.4267 - 0.9391 - 0.3133, abs=1e-3)
    assert lp.best(model).optima[0].outcome == {"price": 10, "wood": "oak"}


@pytest.mark.parametrize(
    ("file", "layout", "rule"),
    [
        ("avail.csv", {"choice": "chosen", "task": "trip", "available": "available"}, "train > "),
        ("dnf.csv", {"rank": "place", "task": "race"}, "ash > elm > {fir, yew}\n"),
        ("heats.csv", {"choice": "won", "task": "heat", "ignore": "lane"}, "lower\n"),
        ("bestworst.csv", {"choice": "pick", "task": "set"}, "fresh > {cheap, local} > large\n"),
    ],
)
def test_reference_files(file, layout, rule, data):
    learned = lp.learn(lp.load_choices(data / "forms" / file, lp.Layout(**layout)), guess=False)
    assert f": {rule}" in lp.dumps(learned.model)
