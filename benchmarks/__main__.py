"""python -m benchmarks [SECTION...] [--data FOLDER] [--write]"""

import argparse
import shutil
from importlib import import_module
from pathlib import Path

from benchmarks.model_checker import PROGRAM

SECTIONS = [
    "entailment",
    "families",
    "priorities",
    "throughput",
    "deciding",
    "catalogues",
    "short_lists",
    "large_catalogues",
    "groups",
    "configuring",
    "suggestions",
    "learning",
    "many_values",
    "learnability",
    "priority_learning",
    "ideal",
    "recommender",
    "case_spaces",
    "interviews",
    "surveys",
    "large_survey",
    "spreads",
    "bare_ids",
]
PAGE = Path(__file__).resolve().parent.parent / "docs" / "figures.md"


def rewritten(page, section, text):
    """The page with this text between one section's marks."""
    before, opening, rest = page.partition(f"<!-- {section} -->\n")
    _, closing, after = rest.partition("<!-- end -->")
    if not closing:
        raise SystemExit(f"{PAGE.name} has no marks for the section {section}.")
    return f"{before}{opening}\n{text}\n\n{closing}{after}"


def main():
    parser = argparse.ArgumentParser(prog="python -m benchmarks")
    parser.add_argument("sections", nargs="*", default=SECTIONS, help=", ".join(SECTIONS))
    parser.add_argument("--data", type=Path, help="the folder of data sets; see docs/figures.md")
    parser.add_argument("--write", action="store_true", help="put the results in docs/figures.md")
    arguments = parser.parse_args()
    for name in arguments.sections:
        module = import_module(f"benchmarks.{name}")
        if getattr(module, "NEEDS_DATA", False) and not arguments.data:
            print(f"{name}: skipped, as it needs --data")
            continue
        if getattr(module, "NEEDS_ABC", False) and not shutil.which(PROGRAM):
            print(f"{name}: skipped, as it needs the program {PROGRAM}")
            continue
        text = "\n\n".join(module.run(arguments.data))
        print(f"## {name}\n\n{text}\n", flush=True)
        if arguments.write:
            PAGE.write_text(rewritten(PAGE.read_text("utf-8"), name, text), "utf-8")


if __name__ == "__main__":
    main()
