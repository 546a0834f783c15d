import pytest

import evo
from evo.config import load_config, yaml_text
from evo.config.changes import key_of

CONFIG = """\
game: treasure_hunt
parameters:
  health_threshold: {type: int, low: 1, high: 200}
objective: {maximize: health}
tuner:
  name: ga
  population: 10
  generations: 2
"""


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("tuner:", "tunner:", "line 5: tunner: unknown key; did you mean 'tuner'"),
        ("population", "populaton", "line 7: tuner.populaton: .*did you mean 'population'"),
        ("low: 1", "low: 300", "line 3: parameters.health_threshold.low: .*above high"),
        ("low: 1", "low: 1.5", "line 3: .*low: expected a valid integer"),
        ("low: 1", "low: true", "line 3: .*expected a number"),
        ("low: 1,", "", "line 3: .*low: this key is required"),
        ("type: int", "type: integr", "line 3: .*did you mean 'int'"),
        ("high: 200", "high: 200, default: 201", "default: 201 is not among"),
        ("high: 200", "high: 200, when: {x: 1}", "when.x: there is no such parameter"),
        ("high: 200", "high: 200, when: {health_threshold: 1}", "in a circle"),
        ("high: 200", "high: 1e14", "line 3: parameters.health_threshold: "),
        ("population: 10", "population: 10\n  elitism: 11", "line 8: tuner.elitism"),
        ("health}", "helth}", "line 4: objective: .*did you mean 'health'"),
        ("health}", "health, minimize: ticks}", "line 4: .*exactly one"),
        ("health_threshold", "health_treshold", "line 3: .*did you mean .?health_threshold"),
        ("treasure_hunt", "tresure_hunt", "line 1: game: .*did you mean 'treasure_hunt'"),
        ("treasure_hunt", "mine.py", "line 1: game: there is no file"),
        ("name: ga", "name: gaa", "line 6: tuner.name: .*did you mean 'ga'"),
        ("  generations: 2\n", "", "budget: ga does not end by itself"),
        ("tuner:", "budget: 3\ntuner:", "line 5: budget: .*one setting takes 10"),
        ("tuner:", "fixed: {health_threshold: 3}\ntuner:", "line 5: .*also in parameters"),
        ("tuner:", "fixed: {enemies: -1}\ntuner:", "line 5: fixed.enemies: "),
        ("tuner:", "fixed: {map: ragged.txt}\ntuner:", "line 5: fixed.map: .*line 2"),
        ("tuner:", "fixed: {map: walled.txt}\ntuner:", "line 5: fixed.map: .*treasure"),
    ],
)
def test_bad_input_names_file_line_and_mend_before_anything_is_made(project, old, new, message):
    project.write("ragged.txt", "S...\n..\n...T\n")
    project.write("walled.txt", "S.#.\n..#.\n..#T\n")
    project.write("c.yaml", CONFIG.replace(old, new))
    with pytest.raises(evo.InputError, match=f"^c.yaml.*{message}"):
        evo.run_config("c.yaml")
    assert not (project.folder / "runs").exists()


def test_letter_case_of_keys_and_words_does_not_matter(project):
    project.write("a.yaml", CONFIG)
    shouted = CONFIG
    for word in ["game", "treasure_hunt", "type", "int", "low", "maximize", "name", "population"]:
        shouted = shouted.replace(word, word.upper())
    project.write("b.yaml", shouted.replace(": ga", ": GA"))
    assert evo.run_config("a.yaml").to_dict() == evo.run_config("b.yaml").to_dict()


def test_changes_replace_add_and_remove_keys(project):
    project.write("c.yaml", CONFIG)
    changes = {"tuner.Population": 4, "tuner.generations": None, "fixed.A": 1, "fixed.a": 2}
    config = load_config("c.yaml", changes)
    assert config.tuner == {"name": "ga", "population": 4}
    assert config.fixed == {"A": 1, "a": 2}


def test_a_written_config_loads_as_the_same(root, project):
    for path in (root / "configs").glob("*.yaml"):
        written = load_config(path).written()
        project.write("again.yaml", yaml_text.dump(written))
        assert load_config("again.yaml").written() == written


def test_shipped_configs_are_found_from_anywhere_but_never_hide_a_slip(project):
    assert load_config("configs/paper.yaml").game == load_config("paper").game == "treasure_hunt"
    with pytest.raises(evo.InputError, match="no such file"):
        load_config("mine/paper.yaml")


DOTTED = """\
fixed: {rules: {Max.Turns: 9, deep: {a: 1}}, mage: 1}
parameters:
  knight: {type: bool}
  knight.hp: {type: int, low: 1, high: 100}
  knight.hp.low: {type: bool}
sweep: {knight.hp: {low: 1, high: 9}}
require: {Knight.win: {min: 0.4}}
scenarios: {cave.txt: {map: a}}
"""


@pytest.mark.parametrize(
    ("dotted", "value", "key"),
    [
        ("Parameters.knight.hp.HIGH", 200, "parameters/knight.hp/high"),
        ("parameters.knight.hp", None, "parameters/knight.hp"),
        ("parameters.knight.hp.low", None, "parameters/knight.hp.low"),
        ("parameters.knight.speed", {"type": "bool"}, "parameters/knight.speed"),
        ("parameters.Knight.hp.type", "bool", "parameters/Knight.hp/type"),
        ("parameters.knight.hp.default", [1, 2], "parameters/knight.hp/default"),
        ("parameters.knight.hp.when.a.b", [1], "parameters/knight.hp/when/a.b"),
        ("fixed.archer.hp", 3, "fixed/archer.hp"),
        ("fixed.mage.hp", 3, "fixed/mage.hp"),
        ("fixed.rules.Max.Turns", 3, "fixed/rules/Max.Turns"),
        ("fixed.rules.deep.a", 3, "fixed/rules/deep/a"),
        ("sweep.knight.hp.points", 3, "sweep/knight.hp/points"),
        ("sweep.range.low", [1, 2], "sweep/range.low"),
        ("settings.a.knight.hp", 3, "settings/a/knight.hp"),
        ("require.Knight.win.max", 0.6, "require/Knight.win/max"),
        ("require.knight.win", {"max": 1}, "require/knight.win"),
        ("scenarios.cave.txt.knight.hp", 3, "scenarios/cave.txt/knight.hp"),
        ("test_scenarios.Keep.Map", "b", "test_scenarios/Keep/Map"),
        ("objective.target.knight.win", 0.5, "objective/target/knight.win"),
        ("tuners.mine.population", 4, "tuners/mine/population"),
    ],
)
def test_a_dot_may_be_part_of_a_name(dotted, value, key):
    written, _ = yaml_text.parse(DOTTED, "c.yaml")
    assert key_of(dotted, value, written) == key.split("/")


def test_an_error_names_the_change_to_a_dotted_name(project):
    project.write("c.yaml", "parameters: {knight.hp: {type: int, low: 1, high: 9}}")
    assert (
        load_config("c.yaml", {"parameters.knight.hp.high": 20}).parameters["knight.hp"].high == 20
    )
    with pytest.raises(evo.InputError, match=r"with parameters\.knight\.hp\.high changed"):
        load_config("c.yaml", {"parameters.knight.hp.high": "x"})
