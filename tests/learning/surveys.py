"""Simulated surveys whose true utility is known."""

import numpy as np
import pandas

import logicpref as lp

BRANDS = np.array([0, 0.5, 1, 1.5])
LAYOUT = lp.Layout(choice="chosen", task="task", person="person")


def survey_frame(
    people, tasks, *, of_price=lambda p: -0.03 * p, prices=range(10, 100), spread=0.0, seed=0
):
    """Each task has three alternatives. Only the worths of brands vary among people."""
    rng = np.random.default_rng(seed)
    shape = (people, tasks, 3)
    person, task, _ = np.indices(shape)
    brand, big, price = (rng.integers(*ends, shape) for ends in [(0, 4), (0, 2), (10, 100)])
    price = np.array(prices)[price % len(prices)]
    own = BRANDS + spread * rng.normal(size=(people, 4))
    worth = own[person, brand] + 0.5 * big + of_price(price) + rng.gumbel(size=shape)
    columns = {"person": person, "task": task, "brand": np.array(list("abcd"))[brand]}
    columns |= {"big": big, "price": price, "chosen": worth == worth.max(axis=2, keepdims=True)}
    return pandas.DataFrame({name: cells.ravel() for name, cells in columns.items()})


def survey(*arguments, **options):
    return lp.load_choices(survey_frame(*arguments, **options), LAYOUT)


def worths_of(learned):
    return {(each.variable, each.value): each for each in learned.worths}
