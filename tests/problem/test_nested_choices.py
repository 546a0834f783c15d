"""Choices that are lists, mappings or null, in a config and in a space."""

import pickle

import numpy as np
import pytest

from evo.config import Source, build_config, load_config, yaml_text
from evo.core.arrays import rows
from evo.core.errors import InputError
from evo.panel.draft import Draft
from evo.problem.table import Games, Request
from evo.storage.lines import LineReader, fields_of, line
from evo.study.plan import default_values
from evo.study.text import values_text

VALUES = [[1, 2], [3, 4], {"a": 1, "b": [None]}, None, "fast", [], {"choice": 1}]
SHAPE = {"type": "choice", "values": VALUES}
DEPTH = {"type": "int", "low": 1, "high": 3}
POINTS = np.random.default_rng(0).random((200, 4))


def config_of(tmp_path, constraints=(), **parameters):
    written = {"parameters": parameters, "constraints": list(constraints), "budget": 10}
    return build_config(written, Source("test"), tmp_path)


@pytest.fixture
def space(tmp_path):
    depth = DEPTH | {"when": {"shape": [None, [1, 2]]}}
    pair = SHAPE | {"size": 2, "when": {"shape": {"b": [None], "a": 1}}}
    return config_of(tmp_path, shape=SHAPE, depth=depth, pair=pair).make_space()


def test_null_is_a_value_and_not_an_inactive_parameter(space):
    settings = rows(space.decode(POINTS))
    assert {repr(each["shape"]) for each in settings} == set(map(repr, VALUES))
    for each in settings:
        assert ("depth" in each) == (each["shape"] in (None, [1, 2]))
        assert ("pair" in each) == (each["shape"] == VALUES[2])
    assert any(each.get("pair", [0])[0] is None for each in settings)
    assert np.array_equal(space.encode(space.columns(settings)), space.snap(POINTS))


def test_the_log_and_a_pickle_give_the_same_games_back(space, tmp_path):
    request = Request("search", 0, space.decode(POINTS), np.arange(200).reshape(-1, 1))
    (log := tmp_path / "log").write_bytes(line(fields_of(Games(request))))
    (block,) = LineReader(log).read()
    for other in (block.request, pickle.loads(pickle.dumps(request))):
        assert other.matches(request)
        assert repr(other.settings()) == repr(request.settings())
    (fields,) = LineReader(log).read(dict)
    logged = [each if each == "fast" else {"choice": each} for each in VALUES]
    assert set(map(repr, fields["values"]["shape"])) == set(map(repr, logged))


@pytest.mark.parametrize("default", VALUES)
def test_a_default_survives_the_written_config(tmp_path, default):
    config = config_of(tmp_path, shape=SHAPE | {"default": default})
    (tmp_path / "c.yaml").write_text(yaml_text.dump(config.written()))
    assert load_config(tmp_path / "c.yaml").defaults == {"shape": default}


def test_null_is_no_default_unless_it_is_written_and_listed(tmp_path):
    words = {"type": "choice", "values": ["a", "b"], "default": None}
    assert config_of(tmp_path, shape=SHAPE, words=words).defaults == {}


@pytest.mark.parametrize(
    ("default", "meant"),
    [(None, [None, None]), ([1, 2], [[1, 2], [1, 2]]), ([None, [3, 4]], [None, [3, 4]])],
)
def test_a_vector_takes_one_default_or_one_for_each_item(tmp_path, default, meant):
    config = config_of(tmp_path, pair=SHAPE | {"size": 2, "default": default})
    assert config.defaults == {"pair": meant}
    assert len(config.make_space().scalars) == 2


@pytest.mark.parametrize(
    ("given", "meant"), [(None, None), ((1, 2), [1, 2]), (np.array([1, 2]), [1, 2])]
)
def test_the_games_own_default_is_read_as_plain_data(tmp_path, given, meant):
    depth = DEPTH | {"default": 2, "when": {"shape": [None, [1, 2]]}}
    config = config_of(tmp_path, shape=SHAPE, depth=depth)
    assert default_values(config, {"shape": given}) == {"shape": meant, "depth": 2}
    with pytest.raises(InputError, match="shape: this has no value"):
        default_values(config, {})


@pytest.mark.parametrize(
    ("shape", "when", "problem"),
    [
        ({"values": [{"a": 1, "b": 2}, {"b": 2, "a": 1}]}, {}, "listed twice"),
        ({"values": [[1, float("nan")]]}, {}, "out of range"),
        ({"values": [{1: 2}]}, {}, "keys must be text"),
        ({"values": [[{1}]]}, {}, "a list or a mapping, got"),
        ({"default": [2, 1]}, {}, r"\[2, 1\] is not among"),
        ({}, {"shape": [1, 2]}, r"write \[\[1, 2\]\]"),
        ({"values": ["a"]}, {"shape": None}, "shape is never null"),
    ],
)
def test_mistakes_are_refused(tmp_path, shape, when, problem):
    with pytest.raises(InputError, match=problem):
        config_of(tmp_path, shape=SHAPE | shape, depth=DEPTH | {"when": when})


@pytest.mark.parametrize(
    ("text", "holds"),
    [
        ("shape != null", lambda s: s["shape"] is not None),
        ("shape == null or depth < 2", lambda s: s["shape"] is None or s["depth"] < 2),
        ("shape in [null, 'fast']", lambda s: s["shape"] in (None, "fast")),
        ("shape == other", lambda s: s["shape"] == s["other"]),
    ],
)
def test_constraints_are_obeyed(tmp_path, text, holds):
    space = config_of(tmp_path, [text], shape=SHAPE, other=SHAPE, depth=DEPTH).make_space()
    space.check()
    assert all(map(holds, rows(space.decode(POINTS[:, :3]))))


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("shape == [1, 2]", "cannot name a value that is a list"),
        ("shape != {'a': 1}", "cannot be read"),
        ("sum(shape) < 4", "can only be compared"),
        ("depth != null", "null can only be compared"),
    ],
)
def test_other_constraints_are_refused(tmp_path, text, problem):
    with pytest.raises(InputError, match=problem):
        config_of(tmp_path, [text], shape=SHAPE, depth=DEPTH).make_space()


def test_values_are_shown_as_they_are_written():
    assert values_text({"a": None, "b": {"c": [True, None]}}) == "a=null, b={c: [true, null]}"


def test_the_panel_tells_null_from_an_empty_field(tmp_path):
    config = config_of(tmp_path, shape=SHAPE | {"default": None})
    (tmp_path / "c.yaml").write_text(yaml_text.dump(config.written()))
    draft = Draft(tmp_path / "c.yaml", "c.yaml")
    values, default = draft.parameter_fields()["shape"]
    assert default.text == "null"
    draft.type(values, values.text)
    for text, meant in (("[3, 4]", {"shape": [3, 4]}), ("null", {"shape": None}), ("", {})):
        draft.type(default, text)
        saved = load_config(draft.save("mine"))
        assert (saved.defaults, saved.parameters["shape"].values) == (meant, VALUES)
