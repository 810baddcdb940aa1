import shlex

import pytest

import logicpref as lp

CHOICE = lp.Layout(choice="winner")


def read(write, text, layout=CHOICE, **options):
    """The model, and its comparisons as text."""
    model = lp.load_choices(write("a.csv", text.replace(";", "\n")), layout, **options)
    (names,), rows = model.variables.values(), model.choices
    found = zip(rows.better[:, 0], rows.tie, rows.worse[:, 0])
    return model, " ".join(f"{names[a]}{'=' if tie else '>'}{names[b]}" for a, tie, b in found)


@pytest.mark.parametrize(
    "text",
    [
        "model_a,model_b,winner;7,30,model_a;7,5,MODEL_B;30,5,tie (bothbad)",
        "model_a,model_b,winner;7,30,a;7,5,B;30,5,Draw",
        "model_b,model_a,winner;30,7,a;5,7,b;30,5,TIE",
        "a_side,b_side,winner;7,30,a;7,5,b;30,5,tie",
        "left,right,winner;7,30,a;7,5,b;30,5,tie",
        "a,b,winner;7,30,a;7,5,b;30,5,tie",
        "p1,p2,winner;7,30,1;7,5,2;30,5,tie",
        "p1,p2,winner;7,30,7;7,5,5.0;30,5,tie",
        "round,home,away,winner;5,7,30,7;6,7,5,5;7,30,5,draw",
        "date,winner,home,away;May,home,7,30;May,away,7,5;June,draw,30,5",
        "model_a,model_b,text_a,text_b,winner;7,30,u,v,model_a;7,5,w,x,model_b;30,5,y,z,tie",
        "home,away,winner;7,30,home;5,7,home;30,5,tie",
        "home,away,winner;7,30,7;7,5,5;7,5,;5,,5;30,5,tie",
    ],
)
def test_each_way_to_name_the_winner(text, write):
    model, pairs = read(write, text)
    assert pairs.replace("5=30", "30=5") == "7>30 5>7 30=5"
    assert set(model.outcomes) == {"5", "7", "30"}


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ("loser,winner,day;30,7,1;7,5,2", {"better": "winner", "worse": "loser"}),
        ("better_ID,worse_ID,day;7,30,1;5,7,2", {}),
        ("better_name,worse_name,better_n,worse_n;7,30,1,2;5,7,3,4", {"ignore": "n"}),
        ("player_a,player_b,winner;7,30,a;7,5,b", {"choice": "winner"}),
        ("x_a,x_b,winner;7,30,a;7,5,b", {"choice": "winner", "nominal": "x"}),
        ("id_a,id_b,n_a,n_b,winner;7,30,1,2,a;7,5,3,4,b", {"choice": "winner", "ignore": "n"}),
    ],
)
def test_ids_are_names_and_the_only_attribute(text, options, write):
    model, pairs = read(write, text, lp.Layout(**options))
    assert pairs == "7>30 5>7"
    assert [each.item for each in lp.learn(model).ranking] == ["5", "7", "30"]


def test_what_is_left_out_is_said(write):
    model, _ = read(write, "judge,home,away,winner;Al,p,NA,p;Bo,r,p,")
    assert "only the ids are compared: judge." in model.notes[1]
    assert "1 pair with no winner, the first on line 3" in model.notes[2]
    assert "Read as an id: NA." in model.notes[3]


def test_a_row_per_task_stays_one(write):
    def load(text):
        return lp.load_choices(write("a.csv", text), CHOICE)

    prices = load("price_a,price_b,winner\n7,30,a\n7,5,b")
    assert prices.space.numeric_domains
    assert "If the numbers of price are ids" in prices.notes[1]
    assert list(load("brand_a,brand_b,winner\np,q,a\np,r,b").variables) == ["brand"]
    assert list(load("id_a,id_b,n_a,n_b,winner\np,q,1,2,a\np,r,3,4,b").variables) == ["n", "id"]
    assert load("item_a,item_b,winner\np,q,a\np,r,none").with_none


def test_codes_that_equal_the_choices_are_no_ids(write):
    long = write("a.csv", "t,u,v,winner\n1,1,0,1\n1,0,1,0\n1,1,-1,-1")
    assert list(lp.load_choices(long, lp.Layout(choice="winner", task="t")).variables) == ["u", "v"]
    with pytest.raises(lp.InputError, match="none of these"):
        read(write, "u_1,u_2,v_1,v_2,winner;1,2,2,2,1;1,2,1,1,2;2,1,1,2,skip")


def test_an_item_called_draw_wins(write):
    assert read(write, "one,two,winner;draw,paint,draw;ink,paint,draw")[1] == "draw>paint ink=paint"


def test_two_readings_are_never_settled_silently(write):
    for text in ("left,right,winner;b,a,a;c,b,b", "round,home,away,winner;7,7,30,7;8,7,5,5"):
        with pytest.raises(lp.InputError, match="in two ways"):
            read(write, text)
    model, pairs = read(write, "team1,team2,winner;2,1,1;3,2,2")
    assert pairs == "2>1 2>3"
    assert "rename the columns of ids to first and second" in model.notes[1]
    assert read(write, "first,second,winner;2,1,1;3,2,2")[1] == "1>2 2>3"


@pytest.mark.parametrize("cells", [("p", "r", "s"), ("a", "b", "c"), ("x_a", "x_b", "x_c")])
def test_a_winner_that_is_neither_side_is_an_error_at_its_line(cells, write):
    with pytest.raises(lp.InputError, match=rf"a.csv:5: column winner: '{cells[2]}' names neither"):
        read(write, "x_a,x_b,winner;p,q,{};q,r,{};p,q,tie;p,r,{}".format(*cells))


def test_ids_are_read_as_the_values_of_a_model(write):
    like = lp.loads("var team: p, q")
    model, pairs = read(write, "one,two,winner;p,q,q;p,r,p", like=like)
    assert (model.variables, pairs) == ({"team": ("p", "q", "r")}, "q>p p>r")
    with pytest.raises(lp.InputError, match="bare ids have no attributes"):
        read(write, "w,l;p,q", lp.Layout(better="w", worse="l"), like=lp.loads("labels u, v"))


def test_too_many_ids_are_refused(write):
    rows = ";".join(f"{at},{at + 1}" for at in range(1_000))
    with pytest.raises(lp.LimitError, match="1,001 different ids"):
        read(write, f"w,l;{rows}", lp.Layout(better="w", worse="l"))


@pytest.mark.parametrize(
    "text",
    [
        "Loser,Winner\nq,p\nr,s",
        "date,winner,loser\n1,p,q\n1,q,r",
        "model_a,model_b,winner\np,q,model_a\nr,q,model_b\np,r,tie",
        "home,away,result\np,q,p\nr,q,q\np,r,draw",
    ],
)
def test_the_advice_for_no_options_works(text, cli, write, tmp_path):
    command = "learn", write("a.csv", text), "-o", tmp_path / "a.cpn", "--json"
    advice = shlex.split(cli(*command).err.split("Try adding:")[1])
    ranks = {each["item"]: each["rank"] for each in cli(*command, *advice).records[0]["ranking"]}
    assert ranks["p"] == 1 < ranks["q"]
