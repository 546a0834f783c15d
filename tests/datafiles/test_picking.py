import json
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from evo import InputError
from evo.datafiles.document import Document
from evo.datafiles.names import Names
from evo.datafiles.picking import pick
from evo.problem.parameters import parse_parameter

ROSTER = """\
version: 3
units:
  - {id: 7, name: knight, hp: 90}
  - {id: 8, name: Fire Mage, hp: 60, iconIndex: 4}
waves: [{count: 3}, {count: 5}]
costs: [10, 15, 20]
xp: [10, 1000]
levels: {1: 5, '1': 6}
v1.2: {speed: 1.5}
odd: {a: '12', b: .inf, c: 010, d: &d 1, e: *d, f: 1, f: 2, g: true}
"""


def picked(text, **patterns):
    return pick(Document(Path("data.yaml"), text.encode()), **patterns)


def test_names_and_what_is_left_out():
    found = picked(ROSTER)
    assert list(found.parameters) == [
        *["units.knight.hp", "units.Fire Mage.hp", "waves[0].count", "waves[1].count"],
        *["costs", "xp[0]", "xp[1]", "levels[1]", 'levels["1"]', "v1.2.speed"],
    ]
    assert found.parameters["costs"]["default"] == [10, 15, 20]
    assert sum(map(len, found.left_out.values())) == 10


@pytest.mark.parametrize("name", ["units.knight.hp", "units[0].hp", "units.0.hp", "units.7.hp"])
def test_a_record_has_several_names(name):
    assert Names(Document(Path("a.yaml"), ROSTER.encode()).data).find(name) == ("units", 0, "hp")


@pytest.mark.parametrize(
    ("patterns", "names"),
    [
        ({"only": ["*.hp"], "skip": ["*Mage"]}, ["units.knight.hp"]),
        ({"only": ["waves[1]", "costs[2]"]}, ["waves[1].count", "costs[2]"]),
        ({"only": ["units.knight", "version"]}, ["version", "units.knight.hp"]),
    ],
)
def test_patterns(patterns, names):
    assert list(picked(ROSTER, **patterns).parameters) == names


def test_a_pattern_that_fits_nothing_and_too_many_numbers_are_refused():
    with pytest.raises(InputError, match="fits 'unit'"):
        picked(ROSTER, only=["unit"])
    with pytest.raises(InputError, match=r"2,000 numbers.*--only"):
        picked(json.dumps({"a": list(range(2001))}))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("hp: 90", (45, 180, None)),
        ("hp: 1", (1, 3, None)),
        ("gold: 1500", (750, 3000, 10)),
        ("armor: 0", (0, 5, None)),
        ("{armor: 0, b: {armor: 40}}", (0, 40, None)),
        ("bonus: -4", (-8, -2, None)),
        ("speed: 1.5", (0.75, 3, 0.01)),
        ("dodge: 0.8", (0.4, 1, 0.01)),
        ("dodge: 0.0", (0, 1, 0.01)),
        ("hitChance: 1.0", (0.5, 1, 0.01)),
        ("accuracy: 85", (42, 100, None)),
        ("third: 0.3333333333", (0.16, 0.67, None)),
    ],
)
def test_ranges(text, expected):
    first = next(iter(picked(text).parameters.values()))
    assert (first["low"], first["high"], first.get("step")) == expected


NUMBERS = (
    st.integers(-(10**14), 10**14)
    | st.floats(-1e14, 1e14).filter(lambda number: abs(number) >= 1e-14)
    | st.builds(round, st.floats(-200, 200), st.integers(0, 4))
)


@given(st.sampled_from(["hp", "chance"]), st.lists(NUMBERS, min_size=1, max_size=3))
def test_a_default_lies_on_its_steps_and_has_room_to_move(key, numbers):
    defaults = []
    for written in picked(json.dumps({key: numbers})).parameters.values():
        for each in parse_parameter(written).scalars():
            assert each.low < each.high
            defaults += each.decode(each.encode(np.array([each.default]))).tolist()
    assert list(map(type, defaults)) == list(map(type, numbers))
    assert defaults == numbers
