import numpy as np
import orjson
from hypothesis import given
from hypothesis import strategies as st

from evo.api.dataframe import dataframe
from evo.problem.table import DONE, Games, Request, Table
from evo.storage.lines import block_from, fields_of, line


def request(rows, width, phase="search"):
    seeds = np.arange(rows * width).reshape(rows, width)
    values, second = {"x": np.arange(rows) / 7}, {"x": np.array([None] * rows)}
    scenarios = np.array(["cave", "town"], dtype=object)[seeds % 2]
    return Request(phase, 0, values, seeds, {"map": "a"}, second, scenarios)


@given(st.integers(1, 6), st.integers(1, 6), st.data())
def test_spans_cover_any_stretch_of_games_in_order(rows, width, data):
    whole = request(rows, width)
    start = data.draw(st.integers(0, rows * width - 1))
    stop = data.draw(st.integers(start + 1, rows * width))
    while start < stop:
        part = whole.span(start, stop)
        games = np.arange(part.seeds.size)
        assert part.take(games).matches(whole.take(start + games))
        start += len(games)
    assert start == stop


@given(st.integers(1, 4), st.integers(1, 4), st.data())
def test_a_block_comes_back_from_its_line(rows, width, data):
    block = Games(request(rows, width), id=9, unseen=[3], restart=True)
    done = np.array(data.draw(st.lists(st.integers(0, len(block) - 1), min_size=1, unique=True)))
    block.enter(done, {"score": done / 3, "won": done % 2})
    block.failed[int(done[0])] = "it broke"
    again = block_from(orjson.loads(text := line(fields_of(block))))
    assert again.request.matches(block.request)
    assert line(fields_of(again)) == text
    table = dataframe([again])
    assert table.id.tolist() == sorted(9 + done)
    assert (table.score == table.seed / 3).all()
    assert (table.scenario == np.where(table.seed % 2, "town", "cave")).all()
    assert "opponent.x" in table


def test_a_longer_test_keeps_the_games_of_the_shorter_one():
    table = Table()
    short = table.provide(request(1, 4, "test"))
    short.enter(np.array([0, 2]), {"score": np.array([5.0, 7.0])})
    assert table.provide(request(1, 4, "test")) is short
    longer = table.provide(request(1, 6, "test"))
    assert table.open == [longer]
    assert longer.metrics["score"][0, longer.status == DONE].tolist() == [5, 7]
