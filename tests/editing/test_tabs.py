"""What the studio's tabs show and do, without a browser."""

import pytest

import logicpref as lp
from logicpref.editing.configuring import click, controls, given_in, unheeded
from logicpref.editing.effects import effect_of
from logicpref.formats.interviews import answer_statements
from logicpref.solvers.deadline import Allowance
from logicpref.views.interviews import InterviewView
from logicpref.views.rankings import ranking_table, rows_called
from logicpref.views.report.front import front_report
from logicpref.views.text import clipped_apart

CAR = lp.loads("""
var engine: petrol, electric
var gearbox: manual, auto
labels towbar
prefer towbar: yes > no
allow (engine, gearbox): (petrol, *), (electric, auto)
forbid towbar and engine = electric
total cost: 900 if gearbox = auto
""")
SHOP = lp.Configurator(CAR)


def states(*givens):
    now = SHOP.options(given_in(CAR, givens))
    return {
        each["name"]: [own["state"] + "*" * bool(own["advice"]) for own in each["buttons"]]
        for each in controls(SHOP, CAR, givens, now, lp.Deadline())
    }


def test_each_value_is_chosen_forced_open_or_closed():
    assert states()["towbar"] == ["open", "open*"]
    assert states("engine = electric", "brand = other") == {
        "engine": ["open", "chosen"],
        "gearbox": ["closed", "forced"],
        "towbar": ["forced", "closed"],
    }
    assert states("engine = petrol", "cost < 500")["engine"] == ["chosen", "closed"]


def test_a_condition_that_the_configurator_leaves_out_is_named():
    (warning,) = unheeded(CAR, ["cost < 500", "engin = electric", "towbar = yes"])
    assert warning.startswith("The given engin = electric is left out")


def test_a_click_chooses_switches_takes_back_or_tells_what_to_give_up():
    def clicked(givens, *choice):
        return click(SHOP, CAR, givens, choice, lp.Deadline())

    assert clicked(["cost < 1000"], "engine", "petrol") == ["cost < 1000", "engine = petrol"]
    assert clicked(["engine = petrol"], "engine", "electric") == ["engine = electric"]
    assert clicked(["engine = petrol"], "engine", "petrol") == []
    refusal = clicked(["gearbox = auto", "towbar = yes"], "engine", "electric")
    assert "forbid towbar and engine = electric" in refusal.message
    assert refusal.repairs == [(["towbar = yes"], ["gearbox = auto", "engine = electric"])]


@pytest.fixture
def laptops(examples):
    model = lp.load(examples / "laptops.cpn")
    return model, lp.load_items(examples / "laptops.csv", model)


def test_an_offer_tells_what_adding_it_does(laptops):
    model, items = laptops
    ranking, names = lp.rank(model, items).rows, ["Kestrel 14", "Osprey Air"]
    rows = {ranking.catalogue.row_of(name): name for name in names}
    for statement in lp.why(model, *names, items=items).settle:
        after = {e.name: e.layer for e in lp.rank(lp.loads(lp.dumps(model) + statement), items)}
        effect = effect_of(statement, ranking, rows, lp.Deadline())
        for name in names:
            verb = "stays in" if after[name] == 1 else "drops to"
            assert f"{name} {verb} layer {after[name]}." in effect
    assert effect_of("priority nonsense", ranking, rows, lp.Deadline()) == ""


def test_a_search_goes_by_names_alone_and_finds_what_is_left_out():
    model = lp.loads("numbers price\nprefer price: lower\nrequire price < 50")
    items = {"Red Fox": [1], "Owl": [2], "Arctic fox": [99], "Fox cub": [None], "Grey Fox": [3]}
    ranking = lp.rank(model, items, top=1).rows
    rows = ranking_table(ranking, rows_called(ranking, " FOX")).rows
    assert [row[-1].split()[:2] for row in rows] == [
        ["the", "best"],
        ["in", "a"],
        ["ruled", "out"],
        ["set", "aside:"],
    ]


@pytest.mark.parametrize("end", ["", " with a long description that both of them have"])
def test_long_names_keep_the_part_that_differs(end):
    start = "Lenovo ThinkPad X1 Carbon Generation 11 Business Laptop"
    one, other = clipped_apart(f"{start} 16GB{end}", f"{start} 32GB{end}", 40)
    assert ("16GB" in one, "32GB" in other, len(one) <= 40) == (True, True, True)
    assert clipped_apart("Kestrel 14", "Kestrel 14 Pro", 40) == ("Kestrel 14", "Kestrel 14 Pro")


@pytest.mark.parametrize("answers", ["abab", "bb", "a=ba"])
def test_answers_that_are_kept_in_the_model_keep_the_pick_and_are_not_asked_again(answers, laptops):
    model, items = laptops
    interview, asked = lp.Interview(model, items), []
    for answer in answers:
        asked.append({interview.question.a, interview.question.b})
        interview.answer(answer)
    kept = lp.Interview(
        lp.loads("\n".join([lp.dumps(model), *answer_statements(interview)])), items
    )
    assert (kept.pick, kept.answered) == (interview.pick, len(answers))
    assert kept.confidence == pytest.approx(interview.confidence)
    ending = InterviewView(kept.model, 80).ending(kept, kept.short_list())
    assert "By the comparisons in the model:" in list(ending)
    while kept.question and kept.asked < 12:
        assert {kept.question.a, kept.question.b} not in asked
        kept.answer("skip")


def test_a_report_on_configurations_claims_no_more_than_is_known():
    some, every = (front_report(CAR, {}, lp.best(CAR, top=top), Allowance(None)) for top in (1, 9))
    assert "There may be more such options." in some.summary
    assert "There may be more such options." not in every.summary
    assert sorted(each.name for each in every.entries) == ["Option 1", "Option 2", "Option 3"]
