import random
import shutil

import pytest

import evo
from evo.tuners import Tuner

X = {"x": {"type": "float", "low": 0, "high": 1}}

pytestmark = pytest.mark.usefixtures("project")


def play(params, seed):
    return {"score": random.gauss(params["x"], 0.1), "x": 2 * params["x"]}


def test_a_result_stays_the_same_when_its_folder_is_extended_or_deleted():
    def facts(result):
        table = result.to_dataframe().to_csv()
        return result.best, result.config.budget, result.history(), repr(result), table

    result = evo.tune(play, X, budget=100, out="r", workers=1)
    expected = facts(evo.load("r"))
    evo.tune(play, X, budget=200, out="r", resume=True, workers=1)
    shutil.rmtree("r")
    assert facts(result) == expected


def test_the_dataframe_has_a_row_for_each_game():
    def failing(params, seed):
        assert seed % 5
        return play(params, seed)

    parameters = X | {"seed": {"type": "choice", "values": ["a", "b"]}}
    result = evo.tune(failing, parameters, budget=100, failures={"score": -1}, workers=1)
    table = result.to_dataframe()
    assert table.id.tolist() == list(range(150))
    assert table.phase.value_counts().to_dict() == {"search": 76, "selection": 24, "test": 50}
    assert ((table.status == "failed") == (table.seed % 5 == 0)).all()
    assert set(table["params.seed"]) == {"a", "b"}
    done = table[table.status == "done"]
    assert (done["metrics.x"] == 2 * done.x).all()
    assert done[done.phase == "test"].score.mean() == pytest.approx(result.metrics["score"]["mean"])


def test_a_game_that_a_later_test_shares_has_one_row():
    parameters = {"x": X["x"] | {"default": 0}}
    for changes in ({"test_games": 30}, {"test_games": 40}, {"test_games": 20, "budget": 200}):
        keys = {"budget": 100, "out": "r", "resume": True, "workers": 1} | changes
        result = evo.tune(play, parameters, **keys)
        assert len(result.to_dataframe()) == sum(result.info["hosts"].values())


def test_a_tuner_class_and_a_toolbox_function_can_be_passed():
    class Middle(Tuner):
        def search(self):
            while True:
                yield self.batch([[0.5]], 5)

    def configure(toolbox):
        toolbox.register("mutate", lambda individual: ([0.25],))

    assert evo.tune(play, X, budget=50, tuner=Middle, out="r", workers=1).best == {"x": 0.5}
    with pytest.raises(evo.InputError, match="Middle> was passed in Python"):
        evo.run_config("r")
    with pytest.raises(evo.InputError, match="expected a subclass"):
        evo.tune(play, X, budget=50, tuner=dict)
    ga = {"name": "ga", "toolbox": configure, "mutation_rate": 1, "generations": 2, "elitism": 0}
    *_, last = evo.tune(play, X, tuner=ga, workers=1).records("search")
    assert set(last.request.values["x"]) == {0.25}
    with pytest.raises(evo.InputError, match="changed no operator"):
        evo.tune(play, X, tuner=ga | {"toolbox": lambda box: box.register("mutation", print)})
    compared = evo.compare_tuners(play, X, budget=50, tuners={"mine": Middle}, repeats=2, workers=1)
    assert compared.tuners["mine"]["runs"][0]["best"] == {"x": 0.5}


def test_a_runs_folder_can_be_evaluated(project):
    project.write("g.py", "def play(params, seed): return params['x']")
    result = evo.tune("g.py", X, budget=50, workers=1)
    (setting,) = evo.evaluate_config(result.folder, workers=1).settings.values()
    assert setting["values"] == result.best
