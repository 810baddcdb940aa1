import pytest

import logicpref as lp
from logicpref.reasoning.validation import warnings

HEAD = "var a: x, y, z\nvar b: p, q\nprefer a: x > y > z\n"


@pytest.mark.parametrize(
    ("rules", "expected"),
    [
        ("", ["no rule orders b,"]),
        ("prefer b: p > q if a = x", ["no rule orders b when a = y or z (2 of 3 contexts)"]),
        ("prefer b: p > q\nprefer b: q > p otherwise", ["5:1: this rule can never apply"]),
        ("prefer b: p > q\nprefer b: q > p if a = x, a = y", ["never apply", "never changes"]),
        ("prefer b: p > q if a = x\nprefer b: p > q otherwise", ["a never changes the order of b"]),
        ("prefer b: p > q\nforbid b = p, b != p", ["forbids nothing"]),
        ("prefer b: p > q\ncompare (x, p) > (x, p)", ["beat itself"]),
        ("prefer b: p > q if a = x\nprefer b: q > p otherwise", []),
    ],
)
def test_likely_slips(rules, expected):
    found = [str(warning) for warning in warnings(lp.loads(HEAD + rules))]
    assert len(found) == len(expected)
    assert all(part in text for part, text in zip(expected, found))
