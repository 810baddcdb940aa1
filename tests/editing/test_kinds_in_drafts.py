"""Ordered variables and kinds in the editors."""

import pytest

import logicpref as lp
from logicpref.base.problems import Place
from logicpref.editing.completion import complete
from logicpref.editing.conditions import offers, with_typed
from logicpref.editing.descriptions import describe
from logicpref.editing.draft import Draft
from logicpref.editing.renaming import rename

TEXT = """\
labels feta, brie, vegan
var size: small < large
var cuisine: roman, thai
kind cheese: feta, brie
kind italian of cuisine: roman
forbid cheese, cuisine = italian, size > small
allow (cuisine, feta): (italian, *), (thai, no)
"""
DRAFT = Draft({"f": TEXT})


def place_of(word):
    line, text = next((n, text) for n, text in enumerate(TEXT.splitlines(), 1) if word in text)
    return Place("f", line, text.index(word) + 1)


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("kind plain: ", ["feta", "brie", "vegan", "cheese"]),
        ("kind plain of ", ["size", "cuisine"]),
        ("forbid cuisine = ", ["roman", "thai", "italian"]),
        ("forbid cheese = ", ["no", "yes"]),
        ("outcome o = {cuisine = ", ["roman", "thai"]),
        ("prefer size: ", ["small", "large", "higher", "lower"]),
    ],
)
def test_completion(typed, expected):
    found = complete(Draft({"f": TEXT + typed}), Place("f", 8, len(typed) + 1))
    assert [option.text for option in found.options] == expected


@pytest.mark.parametrize("word", ["cheese", "italian", "feta", "roman", "cuisine", "small"])
def test_a_rename_reaches_every_use(word):
    lines = TEXT.splitlines()
    for place, text in reversed(rename(DRAFT, place_of(word), "new")):
        line, start = lines[place.line - 1], place.column - 1
        lines[place.line - 1] = line[:start] + text + line[start + place.width :]
    assert lines == TEXT.replace(word, "new").splitlines()


@pytest.mark.parametrize(
    ("word", "shown"),
    [
        ("cheese", "line 4: kind cheese: feta, brie"),
        ("italian", "line 5: kind italian of cuisine: roman"),
        ("feta", "line 4: kind cheese"),
        ("cuisine", "cuisine: roman, thai\n"),
        ("size", "small, large (ordered"),
    ],
)
def test_hover(word, shown):
    assert shown in describe(DRAFT, DRAFT.mention_at(place_of(word)))


def test_the_field_given_takes_them():
    model = lp.loads(TEXT)
    assert offers(model, "chee") == ["cheese = no", "cheese = yes"]
    assert with_typed([], "italian", model) == ["cuisine = italian"]
    assert with_typed([], "size < large", model) == ["size < large"]
