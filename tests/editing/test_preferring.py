"""Writing a clicked order into the text."""

import pytest

import logicpref as lp
from logicpref.editing.draft import Draft
from logicpref.editing.preferring import direction_near, order_of, with_order

HEAD = "var a: x, y, z\nvar b: p, q\n"
RULE = "prefer a: z > {x, y}"


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("", f"{RULE}\n"),
        ("prefer b: p > q", f"prefer b: p > q\n{RULE}\n"),
        ("# prefer a: x > y\n\n# end\n", f"# prefer a: x > y\n{RULE}\n\n# end\n"),
        ("prefer a: x > {y,\n  z}  # why\n", f"{RULE}  # why\n"),
        ("prefer a: x > y\nprefer a: x > z", f"{RULE}\n# prefer a: x > z"),
        ("prefer a: x > y regardless of b\n", f"{RULE} regardless of b\n"),
        ("prefer a: x > y if b = p\n", f"prefer a: x > y if b = p\n{RULE} otherwise\n"),
        ("prefer b: p > q if a = x\n", f"prefer b: p > q if a = x\n{RULE}\n"),
        ("indifferent a, b\n", f"indifferent b\n{RULE}\n"),
        ("indifferent a: x,\n  z\n", f"# indifferent a: x,\n#   z\n{RULE}\n"),
    ],
)
def test_an_order_replaces_what_would_contradict_it(before, after):
    first = with_order(Draft({"f": HEAD + before}), "a", "x > y > z", "f")
    texts, _, line = with_order(Draft(first.texts), "a", order_of(["z"], "xyz"), "f")
    assert texts == {"f": HEAD + after}
    assert texts["f"].split("\n")[line - 1].startswith(RULE)
    assert lp.check(lp.loads(texts["f"])).consistent


def test_a_rule_is_replaced_in_the_file_that_has_it():
    draft = Draft({"f": HEAD, "g": "prefer b: p > q\n"})
    assert with_order(draft, "b", "q > p", "f") == ({"f": HEAD, "g": "prefer b: q > p\n"}, "g", 1)


def test_names_are_quoted_and_a_centre_is_converted():
    assert order_of(["light blue"], ["a#", "light blue"]) == '"light blue" > "a#"'
    weight = lp.loads("numbers weight\nunit weight: kg").space[0]
    assert direction_near(weight, " 1500 g") == "near 1.5"
    with pytest.raises(lp.InputError, match="type the number"):
        direction_near(weight, "")
