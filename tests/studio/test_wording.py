"""The page leaves out advice about options that it does not have."""

import pytest

import logicpref as lp
from logicpref.studio.wording import worded, worded_error
from logicpref.views.answers import WHY_NO_PROOF


def test_only_the_advice_is_left_out(write):
    assert worded(WHY_NO_PROOF["timeout"]) == "Time ran out."
    assert worded("A name with --flag.  It stays.") == "A name with --flag.  It stays."
    with pytest.raises(lp.InputError) as caught:
        lp.best(lp.loads("numbers price\nprefer price: lower"))
    message = worded_error(caught.value)
    assert "no best outcome to list. If the number follows" in message
    assert "pass it with the field Given." in message
    with pytest.raises(lp.InputError) as caught:
        lp.load_items(write("a.csv", "id;price\na;1,299\n"), lp.loads("numbers price"))
    assert "Write 1299 or 1.2990." in worded_error(caught.value)
