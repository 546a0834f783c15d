import csv
import json
import random
import re
import signal
import sys
import time
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from multiprocessing import get_context

import psutil
import pytest

import evo
from evo import compare_config, compare_tuners
from evo.comparison.tables import comparison_text, pairs_table

X = {"x": {"type": "float", "low": 0, "high": 1}}
GAME = """
    import random

    def play(params, seed):
        return random.gauss(0, 0.3) - abs(params["x"] - 0.7)
"""
STUCK = """
    from evo.tuners import Tuner

    class Stuck(Tuner):
        def search(self):
            while True:
                yield self.batch([[0.1]], 5)
"""
CONFIG = """
    game: game.py
    parameters: {x: {type: float, low: 0, high: 1}}
    tuners:
      "=stuck": {name: stuck.py}
      cma_es: {games: 2}
    budget: 240
    test_games: 40
    repeats: 3
"""


@pytest.fixture
def study(project):
    for name, text in {"game.py": GAME, "stuck.py": STUCK, "study.yaml": CONFIG}.items():
        project.write(name, text)
    return project


def peak(params, seed):
    return random.gauss(0, 0.3) - abs(params["x"] - 0.7)


def compare(play=peak, objective=None, budget=240, **more):
    tuners = {"cma_es": {"games": 2}, "race": {}}
    settings = {"tuners": tuners, "repeats": 2, "test_games": 40, "workers": 1}
    return compare_tuners(play, X, objective, budget, **settings | more)


def test_the_command_ranks_the_tuners_and_writes_the_table(study):
    shown = study.evo("compare", "study.yaml", "--json", "--no-report", "--out", "out")
    result = json.loads(shown.stdout)
    good, stuck = result["tuners"].values()
    assert list(result["tuners"]) == ["cma_es", "=stuck"]
    assert [(pair["verdict"], pair["beats"]) for pair in result["pairs"]] == [("better", 1.0)]
    assert [point["budget"] for point in good["curve"]] == [30, 60, 120, 240]
    assert all(run["games"] <= 240 for run in good["runs"])
    assert stuck["tested"]["low"] < -0.6 < stuck["tested"]["high"]
    assert len({run["tested"] for run in stuck["runs"]}) == 1  # the test seeds are common
    assert len({run["claimed"] for run in stuck["runs"]}) == 3  # the search's are not
    assert stuck["gap"]["mean"] == pytest.approx(stuck["claimed"]["mean"] - stuck["tested"]["mean"])
    assert stuck["gap"]["mean"] > 0.1
    assert "=stuck" in shown.stderr
    with (study.folder / "out" / "comparison.csv").open() as file:
        table = list(csv.DictReader(file))
    assert [(row["tuner"], row["standing"]) for row in table] == [
        ("cma_es", "best"),
        ("'=stuck", "worse"),
    ]
    assert float(table[0]["mean"]) == good["tested"]["mean"]
    assert float(table[0]["seconds"]) > float(table[0]["tuner_seconds"]) > 0


def test_workers_change_neither_the_result_nor_the_log(study):
    def files(**where):
        folder = compare_config("study.yaml", **where).folder
        return [(folder / name).read_bytes() for name in ("result.json", "evaluations.jsonl")]

    with ProcessPoolExecutor(1, get_context("spawn")) as executor:
        assert files(workers=1) == files(workers=2) == files(executor=executor)


def test_the_last_budgets_answer_is_that_of_a_plain_run_with_the_same_seed(project):
    for label, tuner in compare()["tuners"].items():
        run, section = tuner["runs"][1], {"name": label} | ({} if label == "race" else {"games": 2})
        alone = evo.tune(peak, X, budget=240, tuner=section, seed=run["seed"], workers=1)
        assert alone.best == run["best"]


@pytest.mark.parametrize(
    ("objective", "stuck_at"), [({"minimize": "score"}, 0.6), ({"target": {"score": 0.1}}, 0.5)]
)
def test_less_is_better_for_costs_and_targets(study, objective, stuck_at):
    def cost(params, seed):
        return -peak(params, seed)

    result = compare(cost, objective, tuners=["stuck.py", "grid"], repeats=3, test_games=400)
    assert list(result["tuners"]) == ["grid", "stuck.py"]
    stuck = result["tuners"]["stuck.py"]
    assert stuck["tested"]["mean"] == pytest.approx(stuck_at, abs=0.05)
    assert stuck["claimed"]["mean"] < stuck["tested"]["mean"]
    assert stuck["gap"]["mean"] > 0
    assert stuck["beats"] == {"grid": 0}
    assert "lower is better" in comparison_text(result)


def test_two_labels_for_one_tuner_get_runs_of_their_own_and_tie(project):
    result = compare(tuners={"one": "random", "two": "random"}, repeats=5, budget=60)
    runs = [run for tuner in result["tuners"].values() for run in tuner["runs"]]
    assert len({run["best"]["x"] for run in runs}) == 10
    assert pairs_table(result)[1][-1] == "tie"
    assert comparison_text(result).count("tied for best") == 2
    assert [point["budget"] for point in result["tuners"]["one"]["curve"]] == [15, 30, 60]


def test_each_run_is_an_ordinary_run_folder(study):
    compared = compare_config("study.yaml", workers=1)
    run = compared.tuners["cma_es"]["runs"][0]
    stored = evo.load(compared.folder / "runs" / str(run["seed"]))
    assert stored.best == run["best"]
    assert stored.metrics["score"]["mean"] == pytest.approx(run["tested"])
    assert evo.run_config(stored.folder, workers=1).to_dict() == stored.to_dict()


def test_games_on_threads_of_this_process_do_not_disturb_the_tuners(project):
    """As on a Dask cluster in one process. Each game seeds the generator that DEAP draws from."""

    def own_generator(params, seed):
        time.sleep(0.0005)
        return random.Random(seed).gauss(0, 0.3) - abs(params["x"] - 0.7)

    keys = {"tuners": {"cma_es": {"games": 1}, "ga": {"games": 1}}, "repeats": 4}
    with ThreadPoolExecutor(8) as threads:
        threaded = compare(own_generator, **keys, workers=8, executor=threads)
    assert threaded.to_dict() == compare(own_generator, **keys).to_dict()


def test_a_failed_game_loses_nothing(project):
    played, fail_at = [], 700

    def failing(params, seed):
        if len(played) == fail_at:
            raise ValueError("no")
        played.append(seed)
        return peak(params, seed)

    with pytest.raises(evo.RunError, match="ValueError: no") as failure:
        compare(failing, out="out", spot_checks=False)
    assert "This was run 1 of race." in failure.value.__notes__
    fail_at = None
    resumed = compare(failing, out="out", resume=True, trust_log=True, spot_checks=False)
    whole = compare()
    assert resumed.to_dict() == whole.to_dict()
    assert len(played) == sum(whole.info["hosts"].values())


def test_a_resume_can_add_repeats_and_tuners(study):
    more = {"repeats": 3, "tuners.de": {}}
    compare_config("study.yaml", {"repeats": 2}, out="out", workers=1)
    grown = compare_config("study.yaml", more, out="out", resume=True, workers=1)
    whole = compare_config("study.yaml", more, workers=1)
    assert grown.to_dict() == whole.to_dict()
    assert grown.info["hosts"] == whole.info["hosts"]


@pytest.mark.parametrize(
    ("changes", "edited", "message"),
    [
        ({"budget": 500}, None, "budget was 80, and is now 500"),
        ({"tuners.cma_es.games": 3}, None, "tuners.cma_es was .* a new label"),
        ({"seed": 2}, None, "seed was 1"),
        ({}, ("stuck.py", STUCK.replace("0.1", "0.7")), "the code of tuners.=stuck has changed"),
        ({}, ("game.py", GAME.replace("0.7", "0.6")), "the game has changed"),
    ],
)
def test_a_resume_refuses_to_mix_runs_that_differ(study, changes, edited, message):
    small = {"repeats": 2, "budget": 80}
    compare_config("study.yaml", small, out="out", workers=1)
    before = (study.folder / "out" / "result.json").read_bytes()
    if edited:
        study.write(*edited)
    with pytest.raises(evo.InputError, match=message):
        compare_config("study.yaml", small | changes, out="out", resume=True, workers=1)
    assert (study.folder / "out" / "result.json").read_bytes() == before


def test_a_game_that_changed_before_any_run_finished_is_refused_too(study):
    study.write("game.py", GAME.replace("return", "assert seed % 40; return"))
    with pytest.raises(evo.RunError):
        compare_config("study.yaml", out="out", workers=1)
    study.write("game.py", GAME.replace("0.7", "0.6"))
    with pytest.raises(evo.InputError, match="the game has changed"):
        compare_config("study.yaml", out="out", resume=True, workers=1)


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
@pytest.mark.parametrize(("name", "code"), [("SIGTERM", 143), ("SIGKILL", -9)])
def test_a_stopped_comparison_leaves_no_process_and_resumes(study, name, code):
    flags = ["--set", "repeats=1000", "--workers", 2, "--no-report"]
    process = study.start("compare", "study.yaml", "--out", "out", *flags)
    study.wait_for(lambda: any(study.folder.glob("out/runs/*/result.json")))
    family = psutil.Process(process.pid).children(recursive=True)
    process.send_signal(getattr(signal, name))
    process.communicate(timeout=60)
    assert process.returncode == code
    study.wait_for(lambda: all(study.is_gone(child.pid) for child in family))
    resumed = study.result("compare", "--resume", "out", "--set", "repeats=3", "--workers", 1)
    assert resumed == compare_config("study.yaml", workers=1).to_dict()


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"tuners": None}, "tuners: list 1 to 100 tuners"),
        ({"tuners": ["ga", "ga"]}, "listed twice"),
        ({"tuners.mine": {}}, "tuners.mine.name: 'mine' is neither a tuner"),
        ({"tuners.cma_es.sigm": 1}, "tuners.cma_es.sigm: .* did you mean 'sigma'"),
        ({"budget": None}, "budget: tuners are compared at equal games"),
        ({"budget": 3}, "budget: this leaves 3 for the search"),
        ({"time_limit": 5}, "time_limit: .* remove it"),
        ({"objective": [{"maximize": "a"}, {"maximize": "b"}]}, "one objective"),
        ({"repeats": 1}, "repeats"),
        ({"repeats": 10_000, "test_games": 10**6}, "repeats: the runs need more than"),
    ],
)
def test_a_bad_config_is_refused_before_anything_is_written(study, changes, message):
    with pytest.raises(evo.InputError, match=message):
        compare_config("study.yaml", changes, out="out")
    assert not (study.folder / "out").exists()


def test_the_manuals_example_runs(project, root, capsys):
    manual = (root / "docs" / "compare.md").read_text(encoding="utf-8")
    names = {}
    exec(re.search(r"```python\n(.*?)```", manual, re.DOTALL)[1], names)
    assert "'mean'" in capsys.readouterr().out
    assert repr(names["result"]) == comparison_text(names["result"])
