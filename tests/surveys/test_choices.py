import pytest

import logicpref as lp
from logicpref.cli.output import with_flags

LONG = """person,task,chosen,size,roast,price
p1,1,1,small,dark,2.5
p1,1,0,large,None,3
p1,2,0,small,None,2.5
p1,2,1,large,dark,3
p2,1,1,small,None,3
p2,1,0,large,None,3
"""
CPN = """var size: large, small
var roast: dark, None
numbers price
case p1
case p2
compare (small, dark, 2.5) > (large, None, 3) in p1
compare (large, dark, 3) > (small, None, 2.5) in p1
compare (small, None, 3) > (large, None, 3) in p2
"""
LAYOUT = lp.Layout(choice="chosen", task="task", person="person")


@pytest.mark.parametrize(
    "text",
    [
        LONG,
        "\ufeff" + LONG.replace("\n", "\r\n"),
        LONG.replace("\n", "\r"),
        LONG.replace(",", "\t"),
        LONG.replace(",", ";").replace("2.5", "2,50"),
        LONG.replace("2.5", '"2,5"'),
        LONG.replace(",2.5", ",$2.50").replace(",3", ",$\uff13"),
        "a, title, that, is, as, wide\n" + LONG,
        "sep=;\n" + LONG.replace(",", ";"),
        "Coffee, spring\n\n" + LONG.replace("\np2", "\n,,,,,\n\np2"),
        "Coffee,,,,,\n" + LONG.replace("\n", ",,\n"),
        LONG.replace(",", " , ")
        .replace("person", "PERSON")
        .replace("p1 , 2 , 0 , small", "P1,2.0,,Small"),
        LONG.replace(",1,s", ",TRUE,s").replace(",0,", ",false,"),
        "".join(f"{at or ''},{line}\n" for at, line in enumerate(LONG.splitlines())),
    ],
)
def test_a_file_as_people_save_it(write, text):
    unit = "\nunit price: $" if "$" in text else ""
    assert lp.load_choices(write("a.csv", text), LAYOUT) == lp.loads(CPN + unit)


def test_the_other_layouts(write):
    pairs = "who,better_size,better_roast,better_price,Worse_Size,worse_price,worse_roast\n"
    pairs += "p1,small,dark,2.5,large,3,None\np1,large,dark,3,small,2.5,None\n"
    pairs += "p2,small,None,3,large,3,None"
    assert lp.load_choices(write("a.csv", pairs), lp.Layout(person="who")) == lp.loads(CPN)
    items = "id,size,roast,price\n1,small,dark,2.5\n2,large,None,3\n3,large,dark,3\n"
    items += "4,small,None,2.5\n5,small,None,3"
    by_id = lp.Layout(better="a", worse="b", items=write("items.csv", items), person="who")
    assert lp.load_choices(write("b.csv", "who,a,b\np1,1,2\np1,3,4\np2,5,2"), by_id) == lp.loads(
        CPN
    )
    with pytest.raises(lp.InputError, match=r"b\.csv:2: column b: there is no item '9'"):
        lp.load_choices(write("b.csv", "who,a,b\np1,1,9"), by_id)


def test_ranks_counts_one_hots_and_people(write):
    text = "who,t,place,w,red,blue\nann,1,2,2,1,0\nann,1,1,2,0,1\nann,1,2,2,0,0\nann,1,,2,1,0"
    people = write("people.csv", "id,age,zip,diet\nbob,50,1,any\nAnn,31,2,")
    layout = lp.Layout(
        rank="place",
        task="t",
        person="who",
        count="w",
        people=people,
        nominal="zip",
        one_hot={"colour": ["red", "blue"]},
    )
    model = lp.load_choices(write("a.csv", text), layout)
    assert lp.dumps(model).splitlines()[-5:] == [
        "case ann (age = 31, zip = 2)",
        "",
        "choose (blue) over (red), (none), (red) in ann weight 2",
        "compare (red) ~ (none) in ann weight 2",
        "compare (none) > (red) in ann weight 2",
    ]
    assert [feature.kind for feature in model.cases.features] == ["number", "nominal", "nominal"]
    assert "1 alternative with no rank" in model.notes[0]


def test_whatever_is_set_aside_is_counted(write):
    extra = "p3,1,0,small,dark,3\np3,1,0,large,dark,3\np4,1,1,small,,3\np4,1,0,large,dark,3\n"
    extra += "p5,1,1,small,dark,3\np5,1,0,small,dark,3\n"
    assert lp.load_choices(write("a.csv", LONG + extra), LAYOUT).notes == (
        "Set aside: 1 task with no choice, the first on line 8.",
        "Set aside: 1 pair with a missing cell, the first on line 10.",
        "Set aside: 1 pair of identical outcomes, the first on line 12.",
    )


def test_tasks_that_were_merged_by_mistake_are_pointed_out(write):
    model = lp.load_choices(write("a.csv", LONG), lp.Layout(choice="chosen", task="task"))
    assert "add `person`" in model.notes[0]


def test_stray_cells_are_pointed_out(write):
    rows = "".join(f"p3,{t},1,large.,dark,ask\np3,{t},0,small,dark,{t}\n" for t in range(4))
    alike, mixed = lp.load_choices(write("a.csv", LONG + rows), LAYOUT).notes
    assert "'large', 'large.' in size" in alike
    assert "price is read as names, and not as numbers, because of 'ask'" in mixed


def test_new_data_is_read_through_a_models_bins(write):
    model = lp.loads("var price: low, high\nbins price: 10\nvar x: a\nprefer price: lower")
    header = "better_price,worse_price,better_x,worse_x\n"
    fresh = lp.load_choices(write("b.csv", header + "-5,1000.5,a,A\n0,70,a,z\n"), like=model)
    fit = lp.evaluate(model, fresh)
    assert (fit.comparisons, fit.entailed, fit.unseen) == (1, 1, 1)
    other = lp.loads("var price: low, high\nbins price: 20\nvar x: a\ncompare (low, a) > (high, a)")
    with pytest.raises(lp.InputError, match="different bins"):
        lp.evaluate(model, other)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (LONG.replace("p1,2,1", "p1,2,maybe"), "a.csv:5: column chosen: 'maybe' is not"),
        (LONG.replace("p1,2,1", "p1,,1"), "a.csv:5: column task: this cell is empty"),
        (LONG.replace("p1,2,1,large,dark,3", "p1,2,1,large,dark,3,5"), "a.csv:5: this row has 7"),
        (LONG.replace("p1,2,1,large", 'p1,2,1,"large'), "a.csv:5: a quote"),
        (LONG.replace("roast", "size"), "two columns are called 'size'"),
        (LONG.replace("chosen", "choosen"), "Did you mean 'choosen'"),
        (LONG.splitlines()[0], "no rows"),
        ("", "expected a header"),
        (
            LONG.replace("2.5", "2")
            + "".join(f'q,{t},1,small,dark,"1,{t}00"\nq,{t},0,large,dark,{t}\n' for t in range(10)),
            "may be 1000 or 1",
        ),
    ],
)
def test_errors_name_the_cause(write, text, message):
    with pytest.raises(lp.InputError, match=message):
        lp.load_choices(write("a.csv", text), LAYOUT)


def test_without_options_it_suggests_them(write):
    with pytest.raises(lp.InputError, match=r"`choice=.chosen.` `task=.task.` `person="):
        lp.load(write("a.csv", LONG))
    dummies = "t,c,a,b,d\n1,1,1,0,0\n1,0,0,1,0\n1,0,0,0,1"
    (hint,) = lp.load_choices(write("b.csv", dummies), lp.Layout(choice="c", task="t")).notes
    assert with_flags(hint).endswith("--one-hot NAME=a,b,d")


def test_reference_files(data):
    clean, table, uneven = (
        lp.load_choices(data / "forms" / f"long_{name}.csv", LAYOUT)
        for name in ("clean", "spreadsheet", "uneven_tasks")
    )
    assert (table.comparisons, len(clean.comparisons)) == (clean.comparisons, 3)
    assert list(table.variables.values()) == list(clean.variables.values())
    assert len(uneven.comparisons) == 4
    assert "1 task with no choice" in uneven.notes[0]
