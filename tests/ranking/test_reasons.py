"""What an item is said to be there for is true, and follows the utility if there is one."""

import logicpref as lp

NUMBERS = "numbers price, weight\n"
BY_UTILITY = lp.loads(NUMBERS + "utility price: -0.1 per unit\nutility weight: -1 per unit")


def reasons(model, items):
    return [(each.name, each.reason) for each in lp.rank(model, items)]


def test_a_utility_gives_the_reasons_and_ties_go_by_id():
    items = {"F": [1, None], "E": [2, None], "D": [0, 5], "C": [2, 2], "B": [2, 2], "A": [1, 1]}
    assert reasons(BY_UTILITY, items) == [
        ("A", "the highest score"),
        ("B", "next by score, after A"),
        ("C", "the same score as B"),
        ("D", "next by score, with lower price than C"),
        ("E", "no score, for want of its weight"),
        ("F", "no score, for want of its weight"),
    ]
    assert lp.rank(BY_UTILITY, items).crowding is None


def test_a_beaten_item_may_have_the_highest_score():
    model = lp.loads("numbers price\nprefer price: lower\nutility price: 1 per unit")
    (_, reason), _ = reasons(model, {"A": [1], "B": [2]})
    assert reason == "the highest score of those that nothing beats"


def test_a_number_without_a_rule_is_higher_or_lower():
    (first, _), (second, reason) = reasons(lp.loads("numbers price"), {"A": [1], "B": [2]})
    assert reason == f"{'lower' if second == 'A' else 'higher'} price than {first}"


def test_items_with_blanks_are_not_called_equally_good():
    model = lp.loads(NUMBERS + "prefer price: lower\nprefer weight: lower")
    found = dict(reasons(model, {"A": [1, 3], "B": [3, 1], "D": [2, None], "E": [2, None]}))
    assert found["E"] == "as far as is known, level with D"


def test_a_price_without_a_currency_shows_both_decimals(cli, write, tmp_path):
    items = write("a.csv", "id,price,weight\nA,514.2,1.5\nB,600.25,1.25")
    run = cli("rank", write("a.cpn", NUMBERS), "--items", items, "-o", tmp_path / "a.md")
    for text in (run.out, (tmp_path / "a.md").read_text()):
        assert ("514.20" in text, "1.50" in text) == (True, False)
