import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from game.ant_hunter.compass import DX, DY, EAST, Body
from game.ant_hunter.pheromones import (
    choose_direction,
    fade,
    lay,
    lay_rays,
    new_pheromones,
    node_of,
)
from game.core.compiled import kernel
from game.core.records import records
from game.core.streams import Stream


def at(x, y):
    bodies = records(Body, 1)
    bodies[0] = x, y
    return bodies


@kernel
def node_under(pheromones, bodies):
    return node_of(pheromones, bodies[0])


@kernel
def rays_from(pheromones, bodies, length, strength):
    lay_rays(pheromones, bodies[0], length, strength)


@kernel
def count_choices(pheromones, streams, counts, draws):
    for _ in range(draws):
        counts[choose_direction(pheromones, 0, streams[0])] += 1


@pytest.mark.parametrize("scale", [4, 7, 20, 49, 400])
def test_a_position_maps_to_a_node_by_integer_division(scale):
    pheromones = new_pheromones(300, scale)
    for pixel in range(300):
        row, column = divmod(node_under(pheromones, at(pixel, 299 - pixel)), pheromones.side)
        assert (column, row) == (pixel // scale, (299 - pixel) // scale)
    assert node_under(pheromones, at(299, 299)) == pheromones.side**2 - 1


def test_a_position_between_pixels_belongs_to_the_lower_one():
    assert node_under(new_pheromones(100, 10), at(19.99, 9.99)) == 1


@given(st.integers(0, 119), st.integers(0, 119), st.integers(0, 15))
def test_eight_rays_point_at_their_centre_and_stop_at_the_edges(x, y, length):
    pheromones = new_pheromones(120, 10)
    rays_from(pheromones, at(x, y), length, 9.0)
    rows, columns = np.indices((12, 12))
    dx, dy = x // 10 - columns, y // 10 - rows
    distance = np.maximum(abs(dx), abs(dy))
    on_ray = ((dx == 0) | (dy == 0) | (abs(dx) == abs(dy))) & (distance > 0) & (distance <= length)
    assert np.array_equal(pheromones.strengths(), 9 * on_ray)
    assert np.array_equal(DX[pheromones.directions()][on_ray], np.sign(dx)[on_ray])
    assert np.array_equal(DY[pheromones.directions()][on_ray], np.sign(dy)[on_ray])


@pytest.mark.parametrize(
    ("strength", "follows"), [(0, 0), (1, 0), (2, 0.1), (5, 0.4), (8.5, 0.8), (9, 0.8), (10, 0.9)]
)
def test_a_trail_is_followed_when_r_is_under_its_strength(strength, follows):
    pheromones, counts = new_pheromones(10, 10), np.zeros(8)
    lay(pheromones, 0, 3, float(strength))
    count_choices(pheromones, records(Stream, 1), counts, 200_000)
    expected = (1 - follows) / 8 + follows * (np.arange(8) == 3)
    assert counts / 200_000 == pytest.approx(expected, abs=0.004)


def test_trails_fade_to_nothing_unless_laid_again():
    pheromones = new_pheromones(2, 1)
    lay(pheromones, 0, EAST, 9.0)
    lay(pheromones, 1, EAST, 9.0)
    fade(pheromones, 4.0)
    assert list(pheromones.strengths()[0]) == [5, 5]
    lay(pheromones, 1, EAST, 9.0)
    fade(pheromones, 6.0)
    assert list(pheromones.strengths()[0]) == [0, 3]
