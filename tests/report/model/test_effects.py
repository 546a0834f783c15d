"""The verdicts, on searches whose truth is known."""

import numpy as np
import pytest
from threadpoolctl import threadpool_limits

import evo
from evo.problem.space import Space
from evo.report.model.effects import Effects, Verdict
from evo.report.model.observations import Observations
from evo.report.model.surface import Surface
from evo.report.search_log import Sample, SearchLog
from game.treasure_hunt import play_batch

FLOAT = {"type": "float", "low": 0, "high": 1}


@pytest.fixture(autouse=True)
def one_thread():
    with threadpool_limits(1):
        yield


def effects_of(points, scores, held, seeds=None, space=None):
    count = len(points)
    space = space or Space.of({f"x{axis}": FLOAT for axis in range(points.shape[1])})
    seeds = np.arange(count) if seeds is None else seeds
    sample = Sample(points, scores[:, None], np.ones(count), seeds, seeds, np.arange(count))
    held = np.array(held)
    effects = Effects.of(Surface.fit(space, Observations.of(sample), 0, held), held)
    each = sorted(effects.each, key=lambda effect: effect.axis)
    return each, [effects.verdict(effect) for effect in each]


def test_a_passenger_is_not_credited_with_the_drivers_effect():
    rng = np.random.default_rng(0)
    driver = rng.random(4000)
    passenger = np.clip(driver + rng.normal(0, 0.2, 4000), 0, 1)
    scores = 5 * driver + rng.normal(0, 1, 4000)
    assert scores[passenger > 0.8].mean() - scores[passenger < 0.2].mean() > 3
    each, verdicts = effects_of(np.column_stack([driver, passenger]), scores, [0.5, 0.5])
    assert verdicts[0] == Verdict.MATTERS != verdicts[1]
    assert np.allclose(each[0].change, 5 * (each[0].places - 0.5), atol=0.4)
    assert each[1].size < 0.4


@pytest.mark.parametrize(("games", "verdict"), [(40, Verdict.UNKNOWN), (8000, Verdict.NEGLIGIBLE)])
def test_no_effect_is_told_from_too_few_games(games, verdict):
    rng = np.random.default_rng(1)
    points = rng.random((games, 2))
    scores = 8 * points[:, 0] + rng.normal(0, 1, games)
    assert effects_of(points, scores, [0.9, 0.5])[1] == [Verdict.MATTERS, verdict]


def test_a_range_that_was_not_tried_is_not_cleared():
    rng = np.random.default_rng(2)
    points = rng.random((500, 2)) * [1, 0.6]
    assert effects_of(points, points[:, 0], [0.9, 0.3])[1] == [Verdict.MATTERS, Verdict.UNKNOWN]


def test_the_luck_of_shared_seeds_is_not_taken_for_an_effect():
    for seed in range(5):
        rng, batch = np.random.default_rng(seed), np.repeat(np.arange(10), 100)
        drifting = np.clip(batch / 9 + rng.normal(0, 0.05, 1000), 0, 1)
        scores = rng.normal(0, 3, 10)[batch] + rng.normal(0, 1, 1000)
        assert effects_of(drifting[:, None], scores, [1.0], seeds=batch)[1] != [Verdict.MATTERS]


def test_an_effect_is_that_at_the_held_values_of_the_others():
    rng = np.random.default_rng(3)
    points = rng.random((2000, 2))
    scores = 20 * (points - 0.5).prod(axis=1) + rng.normal(0, 1, 2000)
    for held, slope in ((0.1, -8), (0.9, 8)):
        effect = effects_of(points, scores, [0.5, held])[0][0]
        assert np.allclose(effect.change, slope * (effect.places - 0.5), atol=0.6)


def test_a_conditional_parameter_is_judged_where_it_is_active():
    space = Space.of({"on": {"type": "bool"}, "x": FLOAT | {"when": {"on": True}}})
    rng = np.random.default_rng(4)
    points = space.snap(rng.random((1000, 2)))
    scores = (points[:, 0] > 0.5) * 6 * points[:, 1] + rng.normal(0, 1, 1000)
    (switch, x), _ = effects_of(points, scores, [0.75, 1.0], space=space)
    assert (switch.change[0], x.change[0]) == pytest.approx((-6, -6), abs=0.6)
    assert len(effects_of(points, scores, [0.25, 0.5], space=space)[0]) == 1


def test_bands_hold_the_truth_and_false_alarms_are_rare():
    inside, alarms = [], 0
    for seed in range(20):
        rng = np.random.default_rng(seed)
        points = rng.random((300, 3))
        scores = np.sin(5 * points[:, 0]) + rng.normal(0, 1, 300)
        (effect, *_), verdicts = effects_of(points, scores, [0.3] * 3)
        truth = np.sin(5 * effect.places) - np.sin(1.5)
        inside.append(np.abs(effect.change - truth) <= 1.96 * effect.error)
        alarms += verdicts[1:].count(Verdict.MATTERS)
    assert np.mean(inside) > 0.88
    assert alarms <= 2


def test_two_of_thirty_parameters_are_picked_out():
    rng = np.random.default_rng(5)
    points = rng.random((1500, 30))
    scores = 3 * points[:, 7] - 12 * (points[:, 21] - 0.5) ** 2 + rng.normal(0, 1, 1500)
    verdicts = effects_of(points, scores, [0.5] * 30)[1]
    assert [axis for axis in range(30) if verdicts[axis] == Verdict.MATTERS] == [7, 21]


def test_a_narrow_peak_is_not_smoothed_away_after_real_searches(project):
    inside = []
    for tuner in ("ga", "cma_es", "ntbea"):
        run = evo.run_config("ambush", {"tuner": tuner, "test_games": 2}, workers=1)
        held, seen = run.space.point(run.best), Observations.of(SearchLog.read(run).sample)
        effects = Effects.of(Surface.fit(run.space, seen, 0, held), held)
        for effect in effects.each:
            points = np.tile(held, (6, 1))
            points[1:, effect.axis] = effect.places[::8]
            settings = [run.space.values(point) | run.config.fixed for point in points]
            true = np.array([play_batch(s, np.arange(1500))["health"].mean() for s in settings])
            change = true[1:] - true[0]
            inside += list(abs(change - effect.change[::8]) <= 2 * np.hypot(effect.error[::8], 1))
            if abs(change).max() > 1.2 * effects.margin:
                assert effects.verdict(effect) != Verdict.NEGLIGIBLE
    assert np.mean(inside) > 0.75
