import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from evo.problem.space import Space, rows

KINDS = {
    "int": {"type": "int", "low": -3, "high": 4},
    "stepped int": {"type": "int", "low": 1, "high": 10, "step": 4},
    "log int": {"type": "int", "low": 1, "high": 1000, "log": True},
    "float": {"type": "float", "low": -1e-3, "high": 0.7},
    "stepped": {"type": "float", "low": 0, "high": 0.3, "step": 0.1},
    "log": {"type": "float", "low": 1e-4, "high": 1, "log": True},
    "one": {"type": "float", "low": 2, "high": 2},
    "choice": {"type": "choice", "values": ["on", 3, 0.5]},
    "bool": {"type": "bool"},
    "child": {"type": "int", "low": 1, "high": 3, "when": {"choice": ["on", 3], "bool": True}},
    "grandchild": {"type": "float", "low": 0, "high": 1, "when": {"child": [2]}},
}
SPACE = Space.of(KINDS)
POINTS = st.lists(st.floats(-0.2, 1.2), min_size=len(KINDS), max_size=len(KINDS)).map(np.array)


@given(POINTS)
def test_values_are_plain_and_in_range(point):
    for name, value in SPACE.values(point).items():
        kinds = {"int": (int,), "float": (float,), "bool": (bool,), "choice": (str, int, float)}
        assert type(value) in kinds[KINDS[name]["type"]]
        assert SPACE.parameters[name].allows(value)


@given(POINTS)
def test_inactive_parameters_are_left_out(point):
    values = SPACE.values(point)
    assert ("child" in values) == (values["choice"] in ("on", 3) and values["bool"])
    assert ("grandchild" in values) == (values.get("child") == 2)


@given(POINTS)
def test_snapping_and_encoding_keep_the_values(point):
    values = SPACE.values(point)
    assert SPACE.values(SPACE.snap(point[np.newaxis])[0]) == values
    assert SPACE.values(SPACE.point(values)) == pytest.approx(values)


def test_every_step_is_reached_equally_often_and_is_a_clean_number():
    points = np.tile((np.arange(240) + 0.5)[:, np.newaxis] / 240, len(KINDS))
    drawn = rows(SPACE.decode(points))
    for name, steps in [("stepped", [0, 0.1, 0.2, 0.3]), ("stepped int", [1, 5, 9])]:
        assert [row[name] for row in drawn] == np.repeat(steps, 240 // len(steps)).tolist()
    assert np.median([row["log"] for row in drawn]) == pytest.approx(0.01, rel=0.01)
