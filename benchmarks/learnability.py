"""The learnability study, beside Table 1 of Michael and Papageorgiou (2013)."""

from benchmarks.measure import table
from logicpref.experiments.learnability import SETTINGS, learnability
from logicpref.experiments.lexicographic import KINDS, VARIABLES

PAPER = {
    "u1": ("U1", ".2f", [0.96, 0.99, 0.93, 0.99, 0.99]),
    "u2": ("U2", ".2f", [0.90, 0.99, 0.80, 0.99, 0.99]),
    "transparent": ("transparent share", ".3f", [0.983, 0.942, 0.866, 0.887, 0.978]),
    "test_size": ("test pairs", ".0f", [295, 2829, 260, 2662, 2935]),
    "examples_for_90": ("examples for 90%", "", [100, 200, 100, 200, 200]),
    "examples_for_100": ("examples for 100%", "", [400, 700, 200, 400, 800]),
}


def run(data):
    study = learnability(list(SETTINGS), 5, 0, 2)
    summary = study["summary"]
    rows = [
        [title, *(f"{ours[key]:{form}} ({theirs:{form}})" for ours, theirs in zip(summary, paper))]
        for key, (title, form, paper) in PAPER.items()
    ]
    yield table(["ours (the paper's)", *SETTINGS], rows)
    needed = [
        [kind, *(row["pairs"] for row in study["priorities"] if row["chooser"] == kind)]
        for kind in KINDS
    ]
    yield table(["pairs for 95%, by variables", *VARIABLES], needed)
