"""The analysis of half-written files, compared with the reader's results on complete ones."""

import random
import re

import pytest

import logicpref as lp
from logicpref.base.problems import Place
from logicpref.editing.completion import complete
from logicpref.editing.descriptions import describe
from logicpref.editing.draft import Draft, Symbol, mentions_in
from logicpref.editing.reading import fix_for, read_draft
from logicpref.editing.renaming import rename
from logicpref.formats.cpn.source import KEYWORDS
from logicpref.model.domain.quoting import quote
from tests.conftest import ROOT

# Every kind of statement, and every spot in which a name can stand.
WHOLE = """\
var main: meat, fish  # main
var wine: red, "dry white"
var size: small, large
labels spicy,
       cold
numbers price
range price: 2 to 9
bins size: 10
distance wine: 2
feature season: summer, winter
feature hunger: low < high
feature guests: number
prefer main: meat > fish
prefer wine: red > "dry white" if main in {meat}, price < 5 regardless of size
prefer wine: "dry white" > {red} otherwise
prefer price: near 4
prefer (spicy = yes, size = small) > (spicy = no, size = large) if main != fish
priority main > {wine, price} if spicy = no
indifferent cold
total cost: 3 if main = meat
total cost: 1
forbid season = winter, cold = yes, wine not in {red}
require cost <= 9 if hunger >= high
require not spicy or (cold and wine = red), at most 1 of (cold, cost > 2) if guests > 1 or cold
forbid exactly 2 of (spicy, cold, at least 1 of (main = fish, not cold)) if not spicy
allow (main, wine): (meat, *),
  (fish, {red, "dry white"}), ( meat, red )
default var size: large
utility wine = red, main = fish: -1 error 0.5
utility price: -0.1 per unit from 1 to 8 if main = meat
utility none: -2
outcome usual = (meat, red, small, no, no, 3)
outcome hot = {spicy, main = fish, wine = red, size = large, price = 4}
query usual > usual with (main = fish) expect entailed
case monday (season = summer, guests = 2)
compare usual > hot ~ (fish, "dry white", large, yes, no, 5) weight 2 in monday
choose hot over usual, none in monday
solution hot in monday weight 3
"""
HEAD = WHOLE[: WHOLE.index("prefer")] + "total cost: 1\noutcome usual = hot\ncase monday\n"
VARIABLES = ["main", "wine", "size", "spicy", "cold", "price"]


def draft_of(text):
    return Draft({"f": text})


def reading_of(text):
    return read_draft(draft_of(text), lp.Deadline())


def applied(text, edits):
    lines = text.split("\n")
    for place, new in sorted(edits, reverse=True):
        line = lines[place.line - 1]
        lines[place.line - 1] = (
            line[: place.column - 1] + new + line[place.column - 1 + place.width :]
        )
    return "\n".join(lines)


OPERANDS = [*VARIABLES, "season", "hunger", "guests", "cost"]
OPERANDS += ["at least", "at most", "exactly", "not"]


def offered(text):
    """Return the completions at the cursor, which "|" marks in the text."""
    before = text[: text.index("|")].split("\n")
    at = Place("f", len(before), len(before[-1]) + 1)
    return [option.text for option in complete(draft_of(text.replace("|", "")), at).options]


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("|", sorted(each.replace("default", "default var") for each in KEYWORDS)),
        ("prefer wi|", VARIABLES),
        ("prefer wine: |", ["red", '"dry white"']),
        ('prefer wine: red > "dr|', ['"dry white"']),
        ("prefer price: |", ["higher", "lower", "near"]),
        ("prefer size: |", ["small", "large", "higher", "lower", "near"]),
        ("prefer main: meat > fish |", ["if", "otherwise", "regardless of"]),
        ("prefer main: meat > fish if wine = red,\n  |", ["size", "spicy", "cold", "price"]),
        ("prefer main: meat > fish if cold = |", ["no", "yes"]),
        (
            "prefer main: meat > fish if size = small regardless of cold, |",
            ["wine", "spicy", "price"],
        ),
        ("prefer (main = meat, cold = no) > (cold = yes, |", ["main"]),
        ("priority main > {wine, |}", ["size", "spicy", "cold", "price"]),
        ("forbid |", OPERANDS),
        ("require cold or not |", OPERANDS),
        ("require at most 1 of (cold, |", OPERANDS),
        ("require cold |", ["and", "if", "in", "not", "or"]),
        ("require exactly 2 |", ["of"]),
        ("require (cold or wine = |", ["red", '"dry white"']),
        ("allow (main, |", ["wine", "size", "spicy", "cold"]),
        ("allow (main, wine):\n  (meat, red),\n  (*, {red, |", ['"dry white"']),
        ("total |", ["cost"]),
        ("var |", []),
        ("range |", ["price"]),
        ("case friday (season = summer, |", ["hunger", "guests"]),
        ("query (meat, |", ["red", '"dry white"']),
        ("query (|", ["meat", "fish", *VARIABLES]),
        ("query (main = meat, wine = red, |", VARIABLES[2:]),
        ("query usual > |", ["usual"]),
        ("query usual > usual expect |", ["entailed", "not"]),
        ("compare usual > usual in |", ["monday"]),
        ("prefer main: meat # |", []),
        ("prefer main meat |", []),
    ],
)
def test_completion_offers_just_what_fits(line, expected):
    assert offered(HEAD + line) == expected
    assert offered(f"{line}\n{HEAD}") == expected


def test_each_word_of_a_whole_file_is_offered_where_it_stands():
    draft = draft_of(WHOLE)
    for place, kind in draft.highlights("f", range(100)):
        mention = draft.mention_at(place)
        if kind in ("number", "comment") or mention.role.declares:
            continue
        word = place.text[place.column - 1 :][: place.width]
        texts = [option.text for option in complete(draft, place).options]
        special = word in ("number", "none")  # the grammar takes these two as names
        assert special or word in texts or word in " ".join(texts).split(), place


def test_every_word_has_a_role():
    for text in (WHOLE, *(path.read_text("utf-8") for path in (ROOT / "examples").glob("*.cpn"))):
        found = draft_of(text).highlights("f", range(10_000))
        assert not re.search(r'[\w"#]', applied(text, [(place, "") for place, _ in found]))


@pytest.mark.parametrize(
    "new", ["a b", "\U00020bb7田", "x-", "lower", "in", "case", "number", "not"]
)
def test_a_rename_changes_the_name_and_nothing_else(new):
    draft, written = draft_of(WHOLE), lp.dumps(lp.loads(WHOLE))
    for symbol, declared in draft.declarations.items():
        for mention in draft.mentions_of(symbol)[-1:]:
            renamed = applied(WHOLE, rename(draft, mention.place, new))
            assert Symbol(symbol.kind, new, symbol.of) in draft_of(renamed).declarations
            assert reading_of(renamed).errors == (), (symbol, renamed)
            back = rename(draft_of(renamed), declared.place, quote(symbol.name))
            assert lp.dumps(lp.loads(applied(renamed, back))) == written


def test_a_long_table_is_analysed_only_where_it_is_needed():
    text = "var a: x, y\nvar b: u, v\nallow (a, b):\n" + "  (x, u),\n" * 2_500 + "  (y, {u, v})"
    draft = draft_of(text)
    assert [each.place[1:3] for each in draft.highlights("f", range(1_500, 1_501))] == [
        (1_500, 4),
        (1_500, 7),
    ]
    assert offered(text[:-2] + "|") == ["v"]
    assert applied(text, rename(draft, Place("f", 2_504, 8), "w")) == text.replace("u", "w")


def test_a_default_variable_comes_last_and_yields_its_values():
    draft = draft_of("default var a: x, z\ndefault var c: p\nvar b: x\nvar a: x, y")
    assert (draft.variables, draft.values_of("a")) == (["b", "a", "c"], ["x", "y"])


def test_values_of_two_variables_are_told_apart_by_position():
    text = "var a: x, y\nvar b: x, y\nquery (x, x) > (y, x) with (a = x)"
    renamed = applied(text, rename(draft_of(text), Place("f", 2, 8), "z"))
    assert renamed == "var a: x, y\nvar b: z, y\nquery (x, z) > (y, z) with (a = x)"


@pytest.mark.parametrize(
    ("text", "column", "new", "reason"),
    [
        ("var a: x, y", 8, "y", "declared already"),
        ("var a: x, y\ntotal t: 1", 5, "t", "declared already"),
        ("var a: yes, no\nrequire a", 8, "on", "alone means yes"),
        ("var a: 8, 16", 8, "x", "is a number"),
        ("var a: x, y", 8, "3", "is a number"),
        ("var a: x, y", 1, "b", "only a name"),
        ("var a: x, y", 5, " ", "empty"),
        ("var a: x, y\nforbid ? a = x", 5, "b", "line 2"),
        ("var a: x, y\nvra b: p, q", 8, "z", "positions are unsure"),
        ("outcome o = (x)\nvar a: x, y", 9, "None", "none of these"),
    ],
)
def test_a_rename_that_could_change_the_meaning_is_refused(text, column, new, reason):
    with pytest.raises(lp.InputError, match=reason):
        rename(draft_of(text), Place("f", 1, column), new)


def test_a_variable_is_described_by_its_values_parents_and_rules():
    draft = draft_of(WHOLE)
    assert describe(draft, draft.mention_at(Place("f", 14, 15))).splitlines() == [
        'wine: red, "dry white"',
        "Parents: main, price",
        "Rules:",
        f"  line 14: {WHOLE.splitlines()[13]}",
        f"  line 15: {WHOLE.splitlines()[14]}",
        "Also in:",
        f"  line 18: {WHOLE.splitlines()[17]}",
    ]


def test_all_errors_are_found_and_the_valid_lines_make_a_model():
    wrong = "".join(f"prefer a: x > z{number}\n" for number in range(30))
    text = f"var a: x, y\nvar b p, q\nprefer b: p > q\nprefer a: x > y\nprefer a: y > x\n{wrong}"
    reading = reading_of(text + "query (x, p) > (y, p)\nforbid a = y")
    lines = [each.place.line for each in reading.errors]
    assert lines == [2, 5, *range(6, 36)]  # what needs b is left out, and is no error
    assert lp.dumps(reading.model) == "var a: x, y\n\nprefer a: x > y\n\nforbid a = y\n"
    assert reading.is_partial
    assert not reading_of("var a: x, y\nquery (x) >").is_partial
    assert reading_of("var a: x, y\nquery (x) > (y\nprefr a: x > y").is_partial


def test_the_uses_of_a_broken_case_or_outcome_are_no_errors():
    text = "var a: x, y\ncase c (\noutcome o = (x\ncompare o > (y)\nsolution (x) in c\ncase d ()"
    assert [each.place.line for each in reading_of(text).errors] == [2, 3]


def test_each_typo_has_a_fix_that_mends_it():
    draft, fixed = draft_of(WHOLE), 0
    for source in draft.statements():
        for mention in mentions_in(source):
            word = mention.role.word
            if len(word) > 4 and word.isalpha() and not mention.role.declares and word != "number":
                typed = applied(WHOLE, [(mention.place, word[:2] + word[3:])])
                offers = filter(None, map(fix_for, reading_of(typed).errors))
                fixes = [fix for fix in offers if fix.place.line == mention.place.line]
                assert not fixes or applied(typed, fixes) == WHOLE, typed
                fixed += bool(fixes)
                assert fixes or mention.role.kind == "keyword", mention.place
    assert fixed > 40


@pytest.mark.parametrize("seed", range(2))
def test_randomly_damaged_text_gives_the_same_errors_as_the_reader(seed):
    rng = random.Random(seed)
    for _ in range(40):
        text = WHOLE
        for _ in range(rng.randint(1, 3)):
            at = rng.randrange(len(text))
            noise = rng.choice(["", "", *'(){},:>="#\n\r\\≤\U0001f600', " if ", " in "])
            text = text[:at] + noise + text[at + rng.choice([0, 1, 8, 60]) :]
        draft, reading = draft_of(text), reading_of(text)
        try:
            assert (reading.model, reading.errors) == (lp.loads(text), ())
        except lp.InputError as error:
            spans = [each.span for each in reading.errors]
            assert spans
            assert all(each.span in spans for each in error.problems if each.code != "unknown-name")
            assert reading.model is not None or "limit" in {each.code for each in reading.errors}
        draft.highlights("f", range(100))
        for _ in range(10):
            line = rng.randrange(len(draft.lines["f"]))
            at = Place("f", line + 1, rng.randint(0, len(draft.lines["f"][line])) + 1)
            assert complete(draft, at).place.column <= at.column
            if mention := draft.mention_at(at):
                describe(draft, mention)
