from pathlib import Path

import pytest

import logicpref as lp

STORED = Path(__file__).parents[1] / "stored" / "spreads.cpn"


def test_the_stored_sample_opens_and_is_written_back():
    model = lp.load(STORED)
    assert model.summary() == "3 variables, 4 utility terms, 9 spreads"
    assert lp.loads(lp.dumps(model)) == model


def test_xml_says_that_it_leaves_spreads_out(tmp_path):
    model = lp.loads("var a: x, y\nspread a = x: 1")
    assert "1 spread" in " ".join(lp.dump(model, tmp_path / "a.xml"))


@pytest.mark.parametrize(
    ("statement", "message"),
    [
        ("spread a = x: -1", "cannot be negative"),
        ("spread a: 1", "Write 'spread a: 1 per unit', or 'spread a = VALUE: 1'"),
        ("spread a = z: 1", "no value 'z'"),
        ("spread a = x 1", "Write 'spread brand = acme: 0.8'"),
    ],
)
def test_a_faulty_spread_is_explained(statement, message):
    with pytest.raises(lp.InputError, match=message):
        lp.loads(f"var a: x, y\n{statement}")


def test_the_new_words_are_still_names():
    model = lp.loads(
        "var spread: shift, with\noutcome spread = (shift)\nspread spread = shift: 1 with with\n"
        "choose (with) over spread,\n  spread weight 2"
    )
    assert model.spreads[0].taste == "with"
    assert lp.loads(lp.dumps(model)) == model
