"""What goes wrong for users of other tuners must not go wrong here."""

import itertools
import multiprocessing
import random
import threading
import time
from concurrent.futures import ProcessPoolExecutor

import numpy as np
import pytest

import evo

X = {"x": {"type": "float", "low": 0, "high": 1}}
GA = {"name": "ga", "population": 12, "generations": 6, "games": 3, "elitism": 2}

pytestmark = pytest.mark.usefixtures("project")


def hill(params, seed):
    return 41 - 40 * (params["x"] - 0.3) ** 2 + random.Random(seed).gauss(0, 20)


def tune(play=hill, parameters=X, **options):
    return evo.tune(play, parameters, **{"tuner": GA, "test_games": 50, "workers": 1} | options)


def test_elites_play_again_on_fresh_seeds():
    generations = list(tune().records("search"))
    for before, after in itertools.pairwise(generations):
        champion = before.request.values["x"][before.metrics["score"].mean(axis=1).argmax()]
        assert champion in after.request.values["x"]
    seeds = np.concatenate([record.request.seeds.ravel() for record in generations])
    assert len(set(seeds)) == 12 * 6 * 3


def test_the_reported_score_comes_from_games_that_played_no_part_in_the_choice():
    result = tune(tuner=GA | {"generations": 30}, test_games=2000)
    (test,) = result.records("test")
    earlier = [r.request.seeds.ravel() for r in result.records() if r.request.phase != "test"]
    assert not np.isin(test.request.seeds, np.concatenate(earlier)).any()
    assert result.games["selection"] > 0
    assert result.metrics["score"]["mean"] == test.metrics["score"].mean()
    assert result.metrics["score"]["mean"] < 43 < 60 < max(step.best for step in result.history())


def test_the_interval_covers_the_true_mean_95_times_in_100():
    def covered(seed):
        result = tune(tuner="random", budget=60, test_games=30, seed=seed)
        truth = 41 - 40 * (result.best["x"] - 0.3) ** 2
        return result.metrics["score"]["low"] <= truth <= result.metrics["score"]["high"]

    assert 0.92 <= np.mean([covered(seed) for seed in range(400)]) <= 0.98


@pytest.mark.parametrize(
    ("parameter", "objective", "verdict", "words"),
    [
        ({"default": 1}, {"maximize": "score"}, "gain", "Gain over the defaults"),
        ({"default": 0.3}, {"minimize": "score"}, "gain", "Gain over the defaults"),
        ({"default": 1}, {"target": {"score": 41}}, "gain", "Gain over the defaults"),
        ({"default": 0.3}, {"maximize": "score"}, "no gain shown", "Keep your values"),
        ({"default": 0, "high": 0}, {"maximize": "score"}, None, "Keep your values"),
    ],
)
def test_the_answer_is_compared_with_the_defaults(parameter, objective, verdict, words):
    result = tune(parameters={"x": X["x"] | parameter}, objective=objective, test_games=400)
    (test,) = result.records("test")
    assert (test.request.seeds == test.request.seeds[-1]).all()
    assert result.defaults.get("verdict") == verdict
    assert (result.best == result.defaults["values"]) == (verdict != "gain")
    assert words in result.conclusion


def test_a_target_is_for_the_mean_and_says_when_it_is_out_of_reach():
    def coin(params, seed):
        return {"won": random.Random(seed).random() < 0.8 * params["x"]}

    options = {"tuner": {"name": "random", "games": 200}, "budget": 8000, "test_games": 1000}
    near = tune(coin, objective={"target": {"won": 0.55}}, **options)
    assert 0.8 * near.best["x"] == pytest.approx(0.55, abs=0.05)
    far = tune(coin, objective={"target": {"won": 0.99}}, **options)
    assert far.best["x"] > 0.9
    assert "0.9405 to 1.0395, is missed: its mean is 0." in repr(far)


def test_opening_a_run_plays_nothing():
    played = []
    result = tune(lambda params, seed: played.append(seed) or 1.0, spot_checks=False)
    games = len(played)
    again = evo.load(result.folder)
    assert (again.to_dict(), again.history()) == (result.to_dict(), result.history())
    assert len(played) == games == sum(result.games.values())


def test_a_game_that_uses_or_seeds_the_global_generators_changes_nothing():
    def tidy(params, seed):
        return params["x"] + random.Random(seed).random() + np.random.RandomState(seed).rand()

    def careless(params, seed):
        score = params["x"] + random.random() + np.random.rand()
        random.seed(0)
        np.random.seed(0)
        return score

    assert tune(tidy).to_dict() == tune(careless).to_dict() == tune(careless, workers=2).to_dict()


def test_a_closure_gives_one_result_on_any_workers_and_under_spawn():
    peak = 0.6

    def play(params, seed):
        return -abs(params["x"] - peak) + random.random()

    with ProcessPoolExecutor(2, multiprocessing.get_context("spawn")) as spawned:
        runs = [tune(play), tune(play, workers=3), tune(play, workers=None, executor=spawned)]
    assert len({(run.folder / "evaluations.jsonl").read_bytes() for run in runs}) == 1
    assert len({(run.folder / "result.json").read_bytes() for run in runs}) == 1


def test_a_batch_function_that_seeds_once_per_call_gives_one_result_on_any_workers():
    def play_batch(params, seeds):
        return {"score": params["x"] + np.random.default_rng(seeds).random(len(seeds))}

    assert tune(play_batch).to_dict() == tune(play_batch, workers=2).to_dict()


@pytest.mark.parametrize(
    ("score", "aim"),
    [(lambda x: 0, "maximize"), (lambda x: x - 5, "maximize"), (lambda x: 1 - x, "minimize")],
)
def test_roulette_keeps_a_full_population_and_favours_the_better(score, aim):
    tuner = GA | {"population": 40, "generations": 10}
    result = tune(lambda p, seed: score(p["x"]), objective={aim: "score"}, tuner=tuner)
    genes = [record.request.values["x"] for record in result.records("search")]
    assert set(map(len, genes)) == {40}
    assert score(0) == score(1) or genes[-1].mean() > 0.75


@pytest.mark.parametrize("batched", [False, True])
def test_the_game_gets_its_own_types_and_no_inactive_value(batched):
    parameters = X | {
        "n": {"type": "int", "low": 5, "high": 5},
        "on": {"type": "bool"},
        "mode": {"type": "choice", "values": ["a", "b"]},
        "depth": {"type": "int", "low": 1, "high": 3, "when": {"mode": ["b"]}},
    }
    seen = []

    def play(params, seed):
        params["list"].append(1)
        seen.append(params)
        return params["x"]

    def play_batch(params, seeds):
        assert params.pop("list") == [0]
        rows = [{n: v.tolist()[i] for n, v in params.items()} for i in range(len(seeds))]
        return [play(row | {"list": [0]}, 0) for row in rows]

    tune(play_batch if batched else play, parameters, fixed={"list": [0]})
    types = {"x": float, "n": int, "on": bool, "mode": str, "depth": int, "list": list}
    assert {(name, type(value)) for p in seen for name, value in p.items()} == set(types.items())
    assert all(p["n"] == 5 and p["list"] == [0, 1] for p in seen)
    assert all(("depth" in p) == (p["mode"] == "b") for p in seen)


def test_a_time_limit_ends_the_run_with_an_answer_that_a_resume_keeps():
    def slow(params, seed):
        time.sleep(0.005)
        return hill(params, seed)

    options = {"tuner": "random", "time_limit": "300ms", "out": "r", "resume": True}
    result = tune(slow, **options).to_dict()
    assert result["ended_by"] == "time_limit"
    assert result["games"]["search"] >= 10
    assert result["metrics"]["score"]["low"] < result["metrics"]["score"]["high"]
    assert tune(slow, **options).to_dict() == result


def test_a_function_that_cannot_travel_gets_the_mend():
    lock = threading.Lock()
    with pytest.raises(evo.InputError, match="workers=1"):
        tune(lambda params, seed: float(lock.locked()), workers=2)
    assert tune(lambda params, seed: float(lock.locked())).metrics["score"]["mean"] == 0


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("return 1", "must be a generator"),
        ("yield self.batch([[0.1, 0.2]], 1)", r"must yield points \(n, 1\)"),
        ("yield self.batch([[0.1]], 1); raise SystemExit", "the tuner failed(.|\n)*SystemExit"),
    ],
)
def test_a_slip_in_a_users_tuner_is_named(project, body, message):
    project.write(
        "t.py", f"from evo.tuners import Tuner\nclass T(Tuner):\n def search(self): {body}"
    )
    with pytest.raises((evo.InputError, evo.RunError), match=message):
        tune(tuner="t.py", budget=9)
