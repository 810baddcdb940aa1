import json
import pickle
import random
from itertools import combinations

import numpy as np
import pandas as pd
import pytest

import logicpref as lp
from logicpref.elicitation import proposals
from logicpref.elicitation.posterior import _SCALE_CHANCES, _SCALES, Answers, posterior_of
from logicpref.elicitation.prior import Prior
from tests.against_oracle import undominated
from tests.conftest import ROOT, some_long
from tests.oracle import Oracle
from tests.theories import EVERY_KIND, random_model

FLATS = {
    f"flat{at}": {"rent": rent, "rooms": rooms, "area": area}
    for at, (rent, rooms, area) in enumerate(
        [(700, 3, "north"), (950, 4, "centre"), (620, 5, "south"), (810, 4, "north"),
         (1200, 6, "centre"), (540, 3, "south"), (880, 5, "docks"), (760, 3, "centre")]
    )
}  # fmt: skip


def laptops(**options):
    model = lp.load(ROOT / "examples" / "laptops.cpn")
    return lp.Interview(model, lp.load_items(ROOT / "examples" / "laptops.csv", model), **options)


def answer_by(interview, worth, questions):
    for _ in range(questions):
        if question := interview.question:
            interview.answer("a" if worth(question.first) > worth(question.second) else "b")
    return interview


def cheaper(outcome):
    return -outcome["rent"]


@pytest.mark.parametrize("seed", range(4))
def test_the_posterior_is_near_that_of_importance_sampling(seed):
    rng = np.random.default_rng(seed)
    prior = Prior(None, rng.normal(size=3) / 2, rng.normal(size=(3, 3)) / 2)
    answers = Answers(rng.normal(size=(6, 3)), np.arange(6) == 0, np.ones(6))
    scales = rng.choice(_SCALES, 200_000, p=_SCALE_CHANCES)[:, np.newaxis]
    coefficients = scales * (prior.mean + rng.normal(size=(len(scales), 3)) @ prior.factors.T)
    wins = 1 / (1 + np.exp(-coefficients @ answers.margins.T))
    weights = np.where(answers.ties, wins * (1 - wins), wins).prod(axis=1)
    mean = np.average(coefficients, axis=0, weights=weights)
    spread = np.sqrt(np.average((coefficients - mean) ** 2, axis=0, weights=weights))

    found = posterior_of(prior, answers, 20_000, rng)
    assert (np.abs(found.mean - mean) < 0.1 * spread).all()
    assert found.draws.std(axis=0) == pytest.approx(spread, rel=0.1)


@pytest.mark.parametrize("source", ["catalogue", "listed", "solver"])
@pytest.mark.parametrize("kind", some_long(EVERY_KIND, "cyclic", "partial"))
def test_it_asks_nothing_entailed_and_picks_nothing_dominated(kind, source, monkeypatch):
    if source == "solver":
        monkeypatch.setattr(proposals, "_MOST_LISTED_OUTCOMES", 0)
    for seed in range(2):
        rng = random.Random(seed)
        oracle = Oracle(random_model(seed, constraints=1, budget=seed % 2, **EVERY_KIND[kind]))
        space, points, items = oracle.model.space, oracle.points, None
        if source == "catalogue":
            points = rng.sample(points, min(12, len(points)))
            items = {f"item{at}": space.decode(point) for at, point in enumerate(points)}
        feasible = set(filter(oracle.feasible, points))
        if not feasible:
            with pytest.raises(lp.InfeasibleError):
                lp.Interview(oracle.model, items)
            continue
        interview, best = lp.Interview(oracle.model, items), undominated(oracle, feasible)
        for _ in range(3):
            assert {space.point(each.outcome) for each in interview.short_list(2)} <= best
            if question := interview.question:
                a, b = space.point(question.first), space.point(question.second)
                assert {a, b} <= feasible
                assert oracle.plain(a) != oracle.plain(b)
                assert not oracle.entails(a, b)
                assert not oracle.entails(b, a)
                interview.answer(rng.choice(["a", "b", "=", "skip"]))


def test_it_finds_what_a_person_wants():
    assert answer_by(lp.Interview(items=FLATS), cheaper, 6).pick == "flat5"
    assert answer_by(lp.Interview(items=FLATS), lambda flat: flat["rooms"], 6).pick == "flat4"


def test_no_pair_comes_twice_and_every_pair_comes():
    interview = answer_by(lp.Interview(items=FLATS), cheaper, 40)
    assert interview.question is None
    assert interview.settled
    assert sorted(sorted(reply[:2]) for reply in interview.answers) == sorted(
        map(sorted, combinations(FLATS, 2))
    )
    with pytest.raises(lp.InputError, match="no question left"):
        interview.answer("a")


def test_it_is_rebuilt_from_its_answers_and_undo_goes_back():
    interview, states = laptops(), []
    for answer in ("a", "skip", "b", "="):
        states.append(interview.to_json())
        interview.answer(answer)
    for answers in (interview.answers, interview.answers_by_outcome):
        assert laptops(answers=json.loads(json.dumps(answers))).to_json() == interview.to_json()
    assert interview.with_answers(interview.answers[:2]).to_json() == states[2]
    for state in reversed(states):
        interview.undo()
        assert interview.to_json() == state
    with pytest.raises(lp.InputError, match="no answer"):
        interview.undo()


def test_contradictions_are_noise():
    circle = [("flat0", "flat1", "a"), ("flat1", "flat2", "a"), ("flat2", "flat0", "a")]
    interview = lp.Interview(items=FLATS, answers=[*circle, ("flat0", "flat1", "b")])
    assert 0 < interview.confidence < 0.6


def test_skips_do_not_settle_it():
    model = lp.loads("var a: x, y, z, w\nutility a = x: 9")
    interview = lp.Interview(model)
    for _ in range(3):
        interview.answer("skip")
    assert interview.confidence > 0.9
    assert not interview.settled


def test_a_number_with_few_values_may_depart_from_its_slope():
    items = {f"size{size}": {"size": size} for size in (10, 20, 30, 40, 50)}
    interview = answer_by(lp.Interview(items=items), lambda item: -abs(item["size"] - 31), 10)
    assert interview.pick == "size30"


def test_it_obeys_what_is_given():
    interview = laptops(given={"weight": "< 1.5"})
    for _ in range(4):
        assert max(interview.question.first["weight"], interview.question.second["weight"]) < 1.5
        interview.answer("b")


def test_it_starts_from_what_others_chose():
    header = "var area: north, south, docks\n"
    for liked, others in (("docks", ("north", "south")), ("south", ("north", "docks"))):
        people = (
            f"case p{at}\n" + "".join(f"compare ({liked}) > ({o}) in p{at}\n" for o in others)
            for at in range(8)
        )
        interview = lp.Interview(lp.loads(header), population=lp.loads(header + "".join(people)))
        assert interview.pick == {"area": liked}
        assert interview.confidence > 0.7


def test_it_starts_from_the_nearest_cases():
    text = "labels hot, cold\nfeature season: winter, summer\nfeature day: number\n"
    for day in range(20):
        season, liked, other = ("winter", "hot", "cold") if day % 2 else ("summer", "cold", "hot")
        text += f"case c{day} (season = {season}, day = {day})\n"
        for worse in (f"{{{other}}}", "{}", "{hot, cold}"):
            text += f"compare {{{liked}}} > {worse} in c{day}\n"
    model = lp.loads(text)
    assert lp.Interview(model, problem={"season": "winter"}).pick == {"hot": "yes", "cold": "no"}
    summer = lp.Interview(model, problem={"day": 9}, given={"season": "summer"})
    assert summer.pick == {"hot": "no", "cold": "yes"}


def test_it_proposes_within_a_budget_among_200_variables():
    names = [f"x{at}" for at in range(200)]
    costs = "".join(f"total cost: {1 + at % 7} if {name} = yes\n" for at, name in enumerate(names))
    interview = lp.Interview(lp.loads(f"labels {', '.join(names)}\n{costs}require cost <= 60"))
    for _ in range(3):
        question = interview.question
        assert max(totals["cost"] for totals in question.totals) <= 60
        assert 0 < sum(question.first[name] != question.second[name] for name in names) <= 8
        interview.answer("a")


def test_a_free_number_needs_a_range():
    with pytest.raises(lp.InputError, match="add 'range size"):
        lp.Interview(lp.loads("numbers size"))
    assert 2 <= lp.Interview(lp.loads("numbers size\nrange size: 2 to 8")).pick["size"] <= 8


def test_answers_outlast_an_item_whose_value_is_gone():
    answers = [(FLATS["flat6"], FLATS["flat0"], "a")]
    others = {name: flat for name, flat in FLATS.items() if flat["area"] != "docks"}
    assert lp.Interview(items=others, answers=answers).asked == 1


def test_a_data_frame_with_numbers_for_ids_and_a_blank():
    frame = pd.DataFrame({"id": [1, 2, 3, 4], "rent": [500, 600, None, 800]})
    interview = lp.Interview(items=frame, answers=[(1, 4, "a")])
    assert interview.pick == "1"
    assert list(interview.set_aside) == ["3"]
    assert interview.short_list().to_frame()["name"].tolist() == ["1", "2", "4"]


def answered(interview, answers):
    interview = interview.with_answers([])
    for answer in answers:
        if interview.question:
            interview.answer(answer)
    return interview


@pytest.mark.parametrize("answers", ["bbaba", "ababa", "aabab", "aaaaa"])
def test_reasons_and_the_utility_never_contradict_the_rules(examples, answers):
    model = lp.load(examples / "laptops.cpn")
    items = lp.load_items(examples / "laptops.csv", model)
    interview = answered(lp.Interview(model, items), answers)
    pick, *others = interview.short_list(5)
    for own, other in [(pick, others[0]), *((each, pick) for each in others)]:
        by_rules = lp.why(model, own.name, other.name, items=items, timeout=5)
        assert (set(own.pros), set(own.cons)) == (set(by_rules.pros), set(by_rules.cons))
    learned = interview.model
    assert not lp.check(learned).warnings
    for name, worse in {"price": 1499, "weight": 2.2, "screen": 16, "battery": 1}.items():
        assert learned.chance(items["Kestrel 14"], items["Kestrel 14"] | {name: worse}) > 0.5


def test_an_interview_goes_on_the_same_after_pickling(examples):
    laptops = lp.load(examples / "laptops.cpn")
    labels = ", ".join(f"y{at}" for at in range(14))
    for interview in (
        lp.Interview(laptops, lp.load_items(examples / "laptops.csv", laptops)),
        lp.Interview(lp.load(examples / "desktop.cpn"), given={"cost": "< 1200"}),
        lp.Interview(lp.loads(f"labels {labels}\nprefer y0: yes > no\nforbid y0 = yes, y1 = yes")),
    ):
        interview.answer("a")
        twin = pickle.loads(pickle.dumps(interview))
        assert twin.answers == interview.answers
        for each in (interview, twin):
            each.answer("b")
        assert twin.to_json() == interview.to_json()
