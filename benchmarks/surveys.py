"""The learners on public choice data."""

import logicpref as lp
from benchmarks.measure import duration, table
from logicpref.experiments.choices import choices_study

NEEDS_DATA = True


def survey_layouts(data):
    folder = data / "choices"
    engines = ["hev", "phev10", "phev20", "phev40", "bev75", "bev100", "bev150"]
    groups = {"type": engines, "brand": ["american", "japanese", "chinese", "skorean"]}
    extras = ["ethnocentrism", "profile", "LangPos", "PriorPos"]
    return {
        "immigration": (
            folder / "immigration.csv",
            lp.Layout(choice="ChosenImmigrant", task="contest_no", person="CaseID", ignore=extras),
        ),
        "cars_us": (
            folder / "cars_us.csv",
            lp.Layout(
                choice="choice", task="obsnum", person="id", ignore="weights", one_hot=groups
            ),
        ),
        "camera": (folder / "camera_pairs.csv", lp.Layout(person="respondent")),
        "prefs1": (
            folder / "prefs1.csv",
            lp.Layout(
                better="Item1 ID", worse="Item2 ID", items=folder / "items1.csv", person="User ID"
            ),
        ),
    }


def run(data):
    rows = []
    for name, arguments in survey_layouts(data).items():
        survey = lp.load_choices(*arguments)
        summary = choices_study(survey, ["logit", "tradeoff", "personal"], 60, 0, 2)["summary"]
        found = {(row["split"].split()[0], row["method"]): row for row in summary}
        keys = [("new", "logit"), ("new", "tradeoff"), ("known", "logit"), ("known", "personal")]
        accuracies = [f"{found[key]['accuracy']:.3f}" for key in keys]
        net = [f"{found['new', 'tradeoff'][key]:.1%}" for key in ("decided", "decided_right")]
        seconds = duration(lp.learn(survey, method="tradeoff").seconds)
        rows.append([name, *accuracies[:2], *net, *accuracies[2:], seconds])
    header = ["data", "new people: logit", "`tradeoff`", "net decides", "and is right"]
    yield table([*header, "known people: logit", "personal", "learning time"], rows)
