"""The results that docs/ant-hunter.md reports, on seeds that no fitting used."""

import numpy as np
import pytest

import evo
from benchmarks.ant_hunter_control import PLAYERS, TUNED, deaths_with, worst_miss
from benchmarks.ant_hunter_thesis import agreement, our_trials, summary, thesis_trials
from evo.config import load_config
from game.ant_hunter import calibration


def test_the_copy_of_the_thesiss_trials_has_its_totals():
    assert thesis_trials().sum(axis=2).tolist() == [[4000, 1907], [3103, 1402], [1180, 587]]


def test_the_defaults_reproduce_the_thesis():
    checks = agreement(our_trials(400), thesis_trials())
    assert [name for name, holds in checks.items() if not holds] == []


def test_the_calibration_aims_at_the_thesiss_means_and_can_reach_the_defaults():
    config = load_config("ant_hunter_calibrate")
    targets = [config.objective[0].target[name] for name in calibration.METRICS]
    assert targets == pytest.approx(summary(thesis_trials())[0].ravel(), abs=0.05)
    for name, parameter in config.parameters.items():
        assert parameter.low <= calibration.DEFAULTS[name] <= parameter.high


def test_the_configs_hold_the_fitted_lengths_and_the_three_players():
    assert load_config("ant_hunter").settings == {
        group: {"trail_length": calibration.DEFAULTS.get(f"{group}_trail_length", 0)}
        for group in calibration.GROUPS
    }
    assert load_config("ant_hunter_adaptive").settings == PLAYERS


def test_the_controller_holds_deaths_where_no_fixed_length_does():
    rate = TUNED["target_death_rate"]
    controlled = worst_miss(deaths_with(TUNED, 250), rate)
    fixed = [worst_miss(deaths_with({"trail_length": n}, 80), rate) for n in range(4, 9)]
    assert 0 < np.argmin(fixed) < 4
    assert controlled < 0.15
    assert min(fixed) > 2 * controlled


def test_a_target_out_of_reach_is_reported_with_the_nearest(project):
    changes = {"objective": {"target": {"encounters": 200}}, "budget": 400, "test_games": 50}
    result = evo.run_config("ant_hunter_difficulty", changes)
    assert not result.targets["encounters"]["reached"]
    assert 100 < result.metrics["encounters"]["mean"] < 150
