import numpy as np
import pytest

from game.core.values import Choice, Number, Values, seed_array

VALUES = Values(
    {"lives": Number(3, 1, 9), "luck": Number(0.5, 0, 1), "mode": Choice("easy", ("easy", "hard"))},
    others={"map": "cave"},
)


def test_defaults_fill_what_is_not_given():
    assert dict(VALUES.defaults) == {"lives": 3, "luck": 0.5, "mode": "easy", "map": "cave"}
    assert VALUES.table({"lives": 9.0, "map": "other"}, 2).tolist() == [(9, 0.5, 0)] * 2


@pytest.mark.parametrize("dtype", [None, object])
def test_any_value_can_differ_from_game_to_game(dtype):
    given = {"lives": [1, 2], "luck": [1, 0.25], "mode": ["HARD", "easy"]}
    params = {name: np.array(column, dtype) for name, column in given.items()}
    assert VALUES.table(params, 2).tolist() == [(1, 1.0, 1), (2, 0.25, 0)]


@pytest.mark.parametrize(
    ("name", "given", "mend"),
    [
        *[("lives", bad, "whole number from 1 to 9") for bad in (0, 10**30, 2.5, True, "3", None)],
        *[("luck", bad, "a number from 0 to 1") for bad in (np.nan, np.inf, -0.1, [0.5])],
        ("lives", np.array([1, 2.5, 3]), "not 2.5"),
        ("lives", np.array([1, 10, 3]), "not 10"),
        ("lives", np.array([True] * 3), "not True"),
        ("lives", np.array([1, 2]), "one value a seed"),
        ("luck", np.array([0, np.nan, 1]), "not nan"),
        ("mode", "harder", "easy, hard"),
        ("mode", np.array(["easy", "x", "hard"]), "not 'x'"),
        ("Livse", 1, "did you mean lives"),
        ("speed", 1, "lives, luck, mode, map"),
    ],
)
def test_a_bad_value_is_named_with_its_mend(name, given, mend):
    with pytest.raises(ValueError, match=f"^{name}: .*{mend}"):
        VALUES.table({name: given}, 3)


@pytest.mark.parametrize("seeds", [[1.5], [[1]], 1, [2**70]])
def test_seeds_must_be_a_list_of_whole_numbers(seeds):
    with pytest.raises(ValueError, match=r"^seeds: "):
        seed_array(seeds)
