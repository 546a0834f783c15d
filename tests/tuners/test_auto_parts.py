"""The mathematics inside the default tuner."""

import numpy as np
import pytest

from evo.problem.objective import Objective
from evo.problem.space import Space
from evo.tuners.auto import kernel
from evo.tuners.auto.acquisition import most_informative
from evo.tuners.auto.cliffs import Terrain
from evo.tuners.auto.geometry import Geometry
from evo.tuners.auto.hyperparameters import NAMES, WHOLE_SPACE, Hyperparameters
from evo.tuners.auto.model import Model
from evo.tuners.auto.rows import Rows
from evo.tuners.auto.scales import Graded, Odds, scale_for

STEP = 1e-6


@pytest.fixture
def rng():
    return np.random.default_rng(3)


def rows_of(points, scores):
    """In groups of eight that share their seeds."""
    games = scores.shape[1]
    seeds = np.arange(len(points))[:, np.newaxis] // 8 * games + np.arange(games)
    return Rows.of(points, seeds, scores[..., np.newaxis].astype(float))


def test_the_kernels_gradient_matches_finite_differences(rng):
    places, slope = rng.normal(0, 0.3, (20, 3)), rng.normal(size=(20, 20))
    slope += slope.T

    def total(stretch=1.0, changed=None):
        priors = {
            name: prior._replace(usual=prior.usual + STEP * (name == changed))
            for name, prior in WHOLE_SPACE.items()
        }
        stretched = places * stretch
        return np.vdot(slope, kernel.covariance(Hyperparameters(priors, 3), stretched, stretched))

    named, by_column = kernel.gradient(Hyperparameters(WHOLE_SPACE, 3), places, slope)
    expected = {name: (total(changed=name) - total()) / STEP for name in NAMES[:7]}
    assert named == pytest.approx(expected, abs=1e-3)
    expected = [(total(np.exp(STEP * axis)) - total()) / STEP for axis in np.eye(3)]
    assert by_column == pytest.approx(expected, abs=1e-3)


@pytest.mark.parametrize("shared", [0.0, 0.6, 1.0])
def test_the_correlation_of_shared_seeds_is_measured(rng, shared):
    common = np.repeat(rng.normal(size=(40, 10)), 8, axis=0)
    scores = np.sqrt(shared) * common + np.sqrt(1 - shared) * rng.normal(size=common.shape)
    scale = Graded(rows_of(rng.random((320, 2)), scores), knee=10)
    scale.read(np.zeros((320, 1)))
    assert scale.correlation == pytest.approx(shared, abs=0.08)


def test_log_odds_are_for_games_of_chance_and_not_for_a_sure_zero(rng):
    points, objective = rng.random((80, 1)), Objective.of({"maximize": "score"})
    won = rng.random((80, 6)) < points
    steady = np.where(points < 0.5, 0.0, rng.normal(100, 1, (80, 6)))
    assert type(scale_for(rows_of(points, won), objective, np.ones(1), 10)) is Odds
    assert type(scale_for(rows_of(points, steady), objective, np.ones(1), 10)) is Graded


def test_rows_beyond_a_cliff_do_not_drag_down_the_ground_before_it(rng):
    points = rng.random((200, 2))
    scores = np.where(points.sum(axis=1, keepdims=True) < 1.3, 100, 0) + rng.normal(0, 5, (200, 4))
    space = Space.of({name: {"type": "float", "low": 0, "high": 1} for name in "xy"})
    rows = rows_of(points, scores)
    model = Model(rows, Graded(rows, 10), Geometry(space, rng), Hyperparameters(WHOLE_SPACE, 2))
    probes = np.array([[0.6, 0.6], [0.72, 0.72]])
    top, bottom = model.scale.plain(Terrain(model).mean(probes))
    assert top == pytest.approx(100, abs=2)
    assert bottom < model.scale.plain(model.mean(probes))[0] < top - 2


def test_a_slope_is_measured_from_both_far_ends():
    places = np.linspace(-1, 1, 9)
    question = np.eye(9)[[5]] - np.eye(9)[[4]]
    chosen = most_informative(1 + np.outer(places, places), np.ones(9), question, 4)
    assert sorted(chosen) == [0, 0, 8, 8]
