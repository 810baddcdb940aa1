"""The agents on public multi-label data sets."""

import logicpref as lp
from benchmarks.case_spaces import label_loss
from benchmarks.measure import duration, table, timed
from logicpref.experiments.cbr import SETTINGS, Plan, Run, cbr_study, one_pass
from logicpref.experiments.episodes import Episodes

NEEDS_DATA = True
REPEATS = {"emotions": 20, "flags": 5, "birds": 3, "yeast": 1, "medical": 1}


def run(data):
    rows, known = [], []
    for name, repeats in REPEATS.items():
        model = lp.load(data / "multilabel" / f"{name}.arff")
        summary = cbr_study(model, Plan(["supervised", "hill", "vote", "ask"]), repeats, 0, 2)[
            "summary"
        ]
        loss = {(row["agent"], row["pairs"], row["k"]): row["hamming_loss"] for row in summary}
        best = min((key for key in loss if key[0] == "supervised"), key=loss.get)
        agents = [
            " / ".join(f"{loss[agent, pairs, k]:.3f}" for pairs, _ in SETTINGS)
            for agent, k in [("hill", 3), ("hill", 15), ("vote", None), ("ask", None)]
        ]
        baselines = f"{loss['supervised', None, 3]:.3f}", f"{loss[best]:.3f} (k = {best[2]})"
        rows.append([name, repeats, f"{summary[0]['no_label_loss']:.3f}", *baselines, *agents])
        known.append(f"{label_loss(model):.3f} on {name}")
    header = ["data", "orders", "no label", "supervised, k = 3", "supervised, best k"]
    yield table([*header, "`hill`, k = 3", "`hill`, k = 15", "`vote`", "`ask`"], rows)
    yield f"From known solutions, in five folds, `recommend` has a loss of {', '.join(known)}."
    emotions = lp.load(data / "multilabel" / "emotions.arff")
    episodes = Episodes.of(emotions, 0, scale=True)
    hill, vote = (
        timed(one_pass, episodes, Run(agent, 30, 20, k), 0, Plan())[1]
        for agent, k in [("hill", 3), ("vote", None)]
    )
    yield f"A pass over emotions at 30 pairs: `hill` {duration(hill)}, `vote` {duration(vote)}."
