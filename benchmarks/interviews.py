"""Interviews: chosen questions against random ones, on simulated people and on real answers."""

import csv
from collections import Counter, defaultdict
from random import Random
from statistics import fmean, median

import numpy as np

import logicpref as lp
from benchmarks.measure import duration, table, timed
from benchmarks.surveys import survey_layouts
from logicpref.catalogue.without_model import catalogue_alone
from logicpref.solvers.jobs import run_jobs
from logicpref.tables.reader import read_table

NEEDS_DATA = True
PEOPLE = 300
SEEDS = 5


def catalogue(rng, items, attributes=8, values=4):
    codes = rng.integers(values, size=(items, attributes))
    model = lp.build({f"x{x}": [f"v{v}" for v in range(values)] for x in range(attributes)})
    return model, codes


def logit_answer(rng, worths, a, b):
    return "a" if worths[int(a)] - worths[int(b)] > rng.logistic() else "b"


def person_and_catalogue(rng, scale, items, attributes):
    """With the person's utility of each item."""
    model, codes = catalogue(rng, items, attributes)
    by_value = scale * rng.normal(size=(attributes, 4))
    return model, codes, by_value[np.arange(attributes), codes].sum(axis=1)


def claims(seed, scale):
    """Each confidence with its truth. Among hundreds of items, it is hardly ever high."""
    rng = np.random.default_rng(seed)
    model, codes, worths = person_and_catalogue(rng, scale, 15, 4)
    interview, found = lp.Interview(model, codes, seed=seed), []
    while interview.asked < 15:
        interview.answer(logit_answer(rng, worths, interview.question.a, interview.question.b))
        found.append((interview.confidence, worths[int(interview.pick)] == worths.max()))
    return found


def simulated(seed, scale):
    """The regrets after chosen and random questions."""
    rng = np.random.default_rng(seed)
    model, codes, worths = person_and_catalogue(rng, scale, 300, 8)

    def regret(interview):
        return (worths.max() - worths[int(interview.pick)]) / (worths.max() - worths.mean())

    interview = lp.Interview(model, codes, seed=seed)
    found = {}
    while interview.asked < 12 or "stops" not in found:
        interview.answer(logit_answer(rng, worths, interview.question.a, interview.question.b))
        found["chosen", interview.asked] = regret(interview)
        if interview.settled:
            found.setdefault("stops", (interview.asked, regret(interview)))
    pairs = (rng.choice(len(codes), 2, replace=False).astype(str).tolist() for _ in range(48))
    answers = [(a, b, logit_answer(rng, worths, a, b)) for a, b in pairs]
    for asked in (12, 24, 36, 48):
        found["random", asked] = regret(interview.with_answers(answers[:asked]))
    return found


def on_simulated_people():
    regrets, calibration = [], []
    for scale in (0.5, 1, 2):
        people = [(seed, scale) for seed in range(PEOPLE)]
        runs = list(run_jobs(simulated, people, 2))
        keys = [("chosen", 12), *(("random", asked) for asked in (12, 24, 36, 48))]
        means = [f"{fmean(found[key] for found in runs):.2f}" for key in keys]
        asked, regret = np.mean([found["stops"] for found in runs], axis=0)
        regrets.append([scale, *means, f"{regret:.2f} after {asked:.0f}"])
        said, is_right = np.concatenate(list(run_jobs(claims, people, 2))).T
        bands = [abs(said - middle) <= 0.1 for middle in (0.2, 0.4, 0.6, 0.8)]
        cells = (f"{said[b].mean():.0%}: {is_right[b].mean():.0%}" for b in bands)
        calibration.append([scale, *cells])
    header = ["firmness", "12 chosen", "12 random", "24", "36", "48", "when it stops by itself"]
    yield table(header, regrets)
    yield table(["firmness", "said: right, near 20%", "40%", "60%", "80%"], calibration)


def real_people(data):
    """Each person's answer to each pair that they were asked, and the cars that won most often."""
    path, _ = survey_layouts(data)["prefs1"]
    people = defaultdict(dict)
    for person, better, worse, is_control in list(csv.reader(path.read_text().splitlines()))[1:]:
        if is_control.strip() == "0":
            people[person][better, worse], people[person][worse, better] = "a", "b"
    return people


def replayed(data, person, answers, seeds):
    """Whether the pick is a top car after 5 and 8 questions: random, chosen, with a population."""
    wins = Counter(a for (a, _), answer in answers.items() if answer == "a")
    top = {car for car, times in wins.items() if times == max(wins.values())}
    model, items = catalogue_alone(read_table(data / "choices" / "items1.csv"), {})
    survey = lp.load_choices(*survey_layouts(data)["prefs1"], like=model)
    others = survey.with_choices(survey.choices[survey.choices.case != survey.cases.find(person)])
    found = []
    for seed in range(seeds):
        alone, informed = (
            lp.Interview(model, items, population=p, seed=seed) for p in (None, others)
        )
        pairs = Random(f"{seed} {person}").sample([p for p in answers if answers[p] == "a"], 8)
        row = [alone.with_answers((*pair, "a") for pair in pairs[:n]).pick in top for n in (5, 8)]
        for interview in (alone, informed):
            while interview.asked < 8:
                interview.answer(answers.get((interview.question.a, interview.question.b), "skip"))
                row += [interview.pick in top] * (interview.asked in (5, 8))
        found.append(row)
    return np.mean(found, axis=0)


def on_real_people(data):
    calls = [(data, person, answers, SEEDS) for person, answers in real_people(data).items()]
    shares = np.mean(list(run_jobs(replayed, calls, 2)), axis=0).reshape(3, 2).T
    rows = [[asked, *(f"{share:.0%}" for share in own)] for asked, own in zip((5, 8), shares)]
    return table(["questions", "random", "chosen", "chosen, with a population"], rows)


def speed(name, model, items):
    interview, setting_up = timed(lp.Interview, model, items)
    setting_up += timed(interview.to_json)[1]
    rng, seconds = Random(0), []
    while interview.asked < 15 and interview.question:
        answering = timed(interview.answer, rng.choice("ab"))[1]
        seconds.append(answering + timed(interview.to_json)[1])
    return [name, duration(setting_up), duration(median(seconds)), duration(max(seconds))]


def configurator(rules):
    """200 variables of three values under a budget. Some have rules that test the one before."""
    rng = Random(0)
    lines = [f"var x{x}: a, b, c" for x in range(200)]
    lines += [f"total cost: {rng.randint(1, 99)} if x{x} = {v}" for x in range(200) for v in "bc"]
    lines += ["forbid x{} = b, x{} = c".format(*rng.sample(range(200), 2)) for _ in range(100)]
    for x in range(1, rules + 1):
        lines += [f"prefer x{x}: c > b > a if x{x - 1} != a", f"prefer x{x}: b > c > a otherwise"]
    return lp.loads("\n".join([*lines, "require cost <= 5000"]))


def speeds():
    rng = np.random.default_rng(0)
    numbers = {
        f"i{at}": dict(zip("abcdefghij", row))
        for at, row in enumerate(rng.random((10_000, 10)).round(4).tolist())
    }
    orders = lp.loads(
        "numbers " + ", ".join("abcdefghij") + "".join(f"\nprefer {x}: lower" for x in "abcdefghij")
    )
    rows = [
        speed("10,000 items, 10 attributes of 5 values", *catalogue(rng, 10_000, 10, 5)),
        speed("10,000 items, 10 numbers with a rule each", orders, numbers),
        speed("200 variables, a budget, no rules", configurator(0), None),
        speed("the same, with rules on half of them", configurator(100), None),
    ]
    return table(["choosing from", "to the first question", "each next: median", "slowest"], rows)


def run(data):
    yield from on_simulated_people()
    yield on_real_people(data)
    yield speeds()
