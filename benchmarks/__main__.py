"""python -m benchmarks [SECTION...] [--data FOLDER] [--write]"""

import argparse
import re
from importlib import import_module
from pathlib import Path

SECTIONS = [
    "entailment",
    "families",
    "throughput",
    "deciding",
    "learning",
    "learnability",
    "ideal",
    "recommender",
    "surveys",
    "large_survey",
]
PAGE = Path(__file__).resolve().parent.parent / "docs" / "figures.md"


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
        text = "\n\n".join(module.run(arguments.data))
        print(f"## {name}\n\n{text}\n", flush=True)
        if arguments.write:
            block = re.compile(rf"(?<=<!-- {name} -->\n).*?(?=<!-- end -->)", re.DOTALL)
            PAGE.write_text(block.sub(f"\n{text}\n\n", PAGE.read_text("utf-8")), "utf-8")


if __name__ == "__main__":
    main()
