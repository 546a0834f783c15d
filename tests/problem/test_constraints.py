import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from evo.core.arrays import rows
from evo.problem.constraints import ConstrainedSpace, ConstraintError
from evo.problem.space import Space

REAL, WHOLE = {"type": "float", "low": 0, "high": 10}, {"type": "int", "low": 0, "high": 10}
PARAMETERS = {
    "a": REAL,
    "b": REAL,
    "i": WHOLE,
    "j": WHOLE,
    "rate": {"type": "float", "low": 1e-4, "high": 1, "log": True},
    "knight.hp": {"type": "int", "low": 40, "high": 180, "step": 5},
    "fire-ball cost": {"type": "float", "low": 0, "high": 1, "step": 0.1},
    "w": {"type": "float", "low": 0, "high": 1, "size": 12},
    "n": WHOLE | {"size": 6},
    "p": {"type": "float", "low": 0, "high": 1, "step": 0.05, "size": 4},
    "flags": {"type": "bool", "size": 5},
    "cheat": {"type": "bool"},
    "mode": {"type": "choice", "values": ["easy", "hard", "mad"]},
    "batch": {"type": "choice", "values": [32, 8, 16]},
    "depth": WHOLE | {"when": {"mode": "hard"}},
}
FIXED = {"cap": 12, "costs": [1, 2, 3, 4, 5, 6]}
CASES = {
    "a + b <= 10": lambda v: v["a"] + v["b"] <= 10,
    "a < b": lambda v: v["a"] < v["b"],
    "a <= b and b <= a": lambda v: v["a"] == v["b"],
    "2 <= a - b <= 2.001": lambda v: 2 <= v["a"] - v["b"] <= 2.001,
    "a ** 2 + b^2 ≤ 4": lambda v: v["a"] ** 2 + v["b"] ** 2 <= 4,
    "a * b >= 90": lambda v: v["a"] * v["b"] >= 90,
    "i / j >= 2": lambda v: v["i"] / v["j"] >= 2,
    "a <= 1 OR b >= 9": lambda v: v["a"] <= 1 or v["b"] >= 9,
    "a < -1 or b > 9": lambda v: v["b"] > 9,
    "not (a > 3 and i > 3)": lambda v: not (v["a"] > 3 and v["i"] > 3),
    "i != j": lambda v: v["i"] != v["j"],
    "3*i + 5*j = 47": lambda v: 3 * v["i"] + 5 * v["j"] == 47,
    "i % 2 == 0": lambda v: v["i"] % 2 == 0,
    "i + a == cap": lambda v: math.isclose(v["i"] + v["a"], 12),
    "abs(a - b) >= 8": lambda v: abs(v["a"] - v["b"]) >= 8,
    "rate * i <= 1e-3": lambda v: v["rate"] * v["i"] <= 1e-3,
    "knight.hp * fire-ball cost <= 30": lambda v: v["knight.hp"] * v["fire-ball cost"] < 30.001,
    "sum(w) == 1": lambda v: math.isclose(sum(v["w"]), 1, rel_tol=1e-11),
    "SUM(p) == 1": lambda v: math.isclose(sum(v["p"]), 1),
    "mean(w[:4]) >= 0.9": lambda v: sum(v["w"][:4]) >= 3.6,
    "max(w) - min(w) <= 0.2": lambda v: max(v["w"]) - min(v["w"]) <= 0.2,
    "w[:-1] <= w[1:]": lambda v: v["w"] == sorted(v["w"]),
    "n[:-1] < n[1:]": lambda v: v["n"] == sorted(set(v["n"])),
    "sum(n) == 25 and n[0] >= n[-1]": lambda v: sum(v["n"]) == 25 and v["n"][0] >= v["n"][-1],
    "sum(costs * n) <= 40": lambda v: np.dot(FIXED["costs"], v["n"]) <= 40,
    "sum(flags) == 2": lambda v: sum(v["flags"]) == 2,
    "not cheat or mode == 'easy'": lambda v: not v["cheat"] or v["mode"] == "easy",
    'mode not in ["easy", "mad"] or batch * i <= 20': lambda v: (
        v["mode"] == "hard" or v["batch"] * v["i"] <= 20
    ),
    "depth + i <= 4": lambda v: "depth" not in v or v["depth"] + v["i"] <= 4,
}
TOKENS = "a i w mode cheat cap 0 9e999 .5 'hard' + - * / ** % ( ) [ ] : , < == != in not or sum abs"
PLAIN = Space.of(PARAMETERS)


def space_of(*texts):
    return ConstrainedSpace(PLAIN.parameters, texts, FIXED)


def drawn(count, seed=0):
    return np.random.default_rng(seed).uniform(-0.1, 1.1, (count, PLAIN.dimensions))


@pytest.mark.parametrize("text", CASES)
def test_every_point_stands_for_a_legal_setting_and_a_legal_one_for_itself(text):
    space, points = space_of(text), drawn(200)
    settings = rows(space.decode(points))
    assert all(map(CASES[text], settings))
    assert len({repr(each) for each in settings}) == len(points)
    assert rows(space.decode(space.snap(points))) == settings
    assert space.legal(points[7:8])[0] == pytest.approx(space.legal(points)[7])
    plain = PLAIN.decode(points)
    for before, broken, after in zip(rows(plain), space.broken(plain), settings, strict=True):
        assert (before == after) == (broken is None)


@settings(max_examples=15, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(list(CASES)), min_size=2, max_size=5, unique=True))
def test_constraints_together_are_obeyed_or_refused(texts):
    space = space_of(*texts)
    try:
        space.check()
    except ConstraintError as error:
        named = [text for text in texts if repr(text) in str(error)]
        assert len(named) > 1
        settings = rows(space_of(named[0]).decode(drawn(300)))
        assert not any(
            all(CASES[text](v) for text in named[1:] if "/" not in text) for v in settings
        )
    else:
        assert all(CASES[text](v) for v in rows(space.decode(drawn(30))) for text in texts)


@pytest.mark.parametrize(
    ("text", "start", "nearest"),
    [
        ("a + b <= 10", {"a": 9, "b": 5}, {"a": 7, "b": 3}),
        ("a + b <= 2", {"a": 9, "b": 1}, {"a": 2, "b": 0}),
        ("a**2 + b**2 <= 25", {"a": 6, "b": 8}, {"a": 3, "b": 4}),
        ("a <= 1 or b <= 1", {"a": 9, "b": 2}, {"a": 9, "b": 1}),
        ("i + j <= 10", {"i": 9, "j": 5}, {"i": 7, "j": 3}),
    ],
)
def test_a_point_goes_to_the_nearest_on_the_boundary(text, start, nearest):
    found = space_of(text).values(PLAIN.point(start))
    assert {name: found[name] for name in start} == pytest.approx(nearest, abs=1e-6)


def test_decimal_steps_add_up_as_on_paper():
    columns = PLAIN.columns([{"p": [0.1, 0.2, 0, 0]}, {"p": [0.15, 0.2, 0, 0]}])
    assert space_of("p[0] + p[1] <= 0.3").broken(columns) == [None, "p[0] + p[1] <= 0.3"]
    assert all(space_of("p[0] + p[1] < 0.3").broken(columns))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a + c <= 1", "no parameter 'c'"),
        ("knight.hq <= 1", "knight.hp"),
        ("fireball cost <= 1", "no parameter 'fireball cost'.*fire-ball cost"),
        ("__import__('os').system('x')", "no function '__import__'"),
        ("a.real <= 1", "no parameter 'a.real'"),
        ("(a).real <= 1", "no parameter 'real'"),
        ("a + b", "cannot be read"),
        ("a", "cannot be read"),
        ("", "cannot be read"),
        ("a <= 1,5", "cannot be read"),
        ("(" * 500 + "a" + ")" * 500 + " <= 1", "cannot be read"),
        ("1 < 2", "names no parameter"),
        ("mode == hard", "in quotes"),
        ("mode == 'hrad'", "never hrad"),
        ("mode < 'hard'", "only be compared"),
        ("a == 'hard'", "only be compared"),
        ("w[12] <= 1", "from 0 to 11"),
        ("w <= n", "12 and 6 items"),
        (" and ".join(["w <= 1"] * 20), "limit of 200"),
    ],
    ids=lambda text: text[:30],
)
def test_a_bad_constraint_is_named(text, message):
    with pytest.raises(ConstraintError, match=message) as caught:
        space_of("a <= 9", text)
    assert caught.value.index == 1


@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(TOKENS.split()), max_size=7))
def test_any_text_is_read_or_refused(tokens):
    try:
        space = space_of(" ".join(tokens))
        space.check()
    except ConstraintError:
        return
    assert not any(space.broken(space.decode(drawn(5))))


def test_an_impossible_set_names_just_those_that_conflict():
    with pytest.raises(ConstraintError) as caught:
        space_of("i < j", "a + b <= 4", "sum(w) == 1", "a >= 5").check()
    assert "'a + b <= 4' together with 'a >= 5';" in str(caught.value)
