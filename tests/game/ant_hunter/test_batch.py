import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from game import ant_hunter
from game.ant_hunter import Trial, calibration, foraging, per_minute, play, play_batch
from game.ant_hunter.values import VALUES, Setting

MODULES = [ant_hunter, foraging, calibration]


def test_the_setting_has_every_value_with_its_type():
    assert Setting.__annotations__ == {name: type(v) for name, v in VALUES.defaults.items()}


def test_a_batch_gives_what_its_games_give_alone_and_on_threads():
    lengths, seeds = [0, 5, 30, 5], [7, 7, 8, 2**31 - 1]
    batch = play_batch({"trail_length": np.array(lengths), "enemies": 9}, seeds)
    with ThreadPoolExecutor(4) as pool:
        alone = list(pool.map(play, [{"trail_length": n, "enemies": 9} for n in lengths], seeds))
    assert {name: [game[name] for game in alone] for name in batch} == {
        name: list(values) for name, values in batch.items()
    }
    assert len(set(batch["kills"])) > 1
    assert np.array_equal(batch["kills"] + batch["deaths"], batch["encounters"])


@pytest.mark.parametrize("ticks", [7, 7200, 10**30])
def test_a_stepped_game_ends_with_the_batchs_score(ticks):
    params = {"skill": 0.6, "stress": 0.2, "integral_gain": 2.0, "minutes": 2}
    trial = Trial(params, 5)
    while not trial.over:
        trial.advance(ticks)
    trial.advance(100)
    assert trial.score == play(params, 5)
    assert trial.minutes == per_minute(params, 5)


def test_each_minute_is_logged():
    log = per_minute({}, 3)
    assert len(log) == 5
    for minutes in range(1, 6):
        score = play({"minutes": minutes}, 3)
        for name in ("kills", "deaths"):
            assert sum(minute[name] for minute in log[:minutes]) == score[name]


def test_without_a_death_there_is_no_ratio():
    assert np.isnan(play({"enemies": 0}, 1)["kd_ratio"])


def extremes(values):
    return st.fixed_dictionaries(
        {
            name: st.sampled_from([value.low, value.default, value.high])
            for name, value in values.declared.items()
        }
    )


@given(extremes(VALUES), st.integers(0, 2**31 - 1))
def test_any_allowed_values_keep_everyone_in_the_arena(params, seed):
    trial = Trial(params | {"minutes": 1}, seed)
    trial.advance(500)
    for body in (trial.player["body"], *trial.enemies["body"]):
        assert all(0 <= position < params["arena_size"] for position in body.item())
    assert 0 <= trial.trail_length <= 200
    assert trial.pheromones.strengths().max() <= 10 + 1e-6


@given(extremes(foraging.VALUES))
def test_any_allowed_values_keep_the_ants_on_the_grid(params):
    demonstration = foraging.Foraging(params | {"max_ticks": 40}, 1)
    demonstration.advance(100)
    for axis in "xy":
        places = demonstration.ants["body"][axis]
        assert ((places >= 0) & (places < params["grid_size"])).all()


@pytest.mark.parametrize(
    ("module", "params", "message"),
    [
        (ant_hunter, {"trail_lenght": 3}, "trail_lenght: .*did you mean trail_length"),
        (ant_hunter, {"trail_length": 2.5}, "trail_length: must be a whole number"),
        (ant_hunter, {"node_size": 0}, "node_size: .* from 4"),
        (ant_hunter, {"sight": float("nan")}, "sight: "),
        (ant_hunter, {"skill": "high"}, "skill: "),
        (ant_hunter, {"enemies": 1000, "minutes": 120, "tick_rate": 240}, "enemies: .*lower"),
        (foraging, {"ants": 0}, "ants: "),
        (calibration, {"trail_length": 3}, "trail_length: .*long_trail_length"),
        (calibration, {"short_trail_length": -1}, "short_trail_length: "),
    ],
)
def test_bad_values_are_refused_by_name(module, params, message):
    with pytest.raises(ValueError, match=f"^{message}"):
        module.check(params)
    with pytest.raises(ValueError, match=f"^{message}"):
        module.play_batch(params, [1])


@pytest.mark.parametrize("module", MODULES, ids=lambda module: module.__name__)
@pytest.mark.parametrize("games", [0, 2])
def test_a_module_gives_the_metrics_that_it_names(module, games):
    metrics = module.play_batch(module.DEFAULTS, np.arange(games))
    assert tuple(metrics) == module.METRICS
    assert all(values.shape == (games,) for values in metrics.values())


def test_checking_values_loads_no_compiler():
    script = """
import sys
from game import ant_hunter
from game.ant_hunter import calibration, foraging
for module in ant_hunter, calibration, foraging:
    module.check({})
sys.exit(bool({"numba", "llvmlite"} & set(sys.modules)))
"""
    subprocess.run([sys.executable, "-c", script], check=True)


def test_the_calibration_plays_the_three_groups():
    params = {"long_trail_length": np.array([9, 12]), "short_trail_length": 4, "enemies": 8}
    groups = calibration.play_batch(params, [1, 2])
    for group, length in {"long": 12, "short": 4, "none": 0}.items():
        score = play({"trail_length": length, "enemies": 8}, 2)
        assert groups[f"{group}_kills"][1] == score["kills"]
        assert groups[f"{group}_deaths"][1] == score["deaths"]


def test_the_squared_miss_is_relative_to_each_trials_own_target():
    metrics = play_batch({"target_death_rate": np.array([2.0, 0.0])}, [4, 4])
    deaths = metrics["deaths"][0]
    assert metrics["squared_miss"] == pytest.approx([(deaths / 40 - 1) ** 2, deaths**2])
