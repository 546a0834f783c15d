import json
import os
import shutil
import sys

import pytest

import evo
from evo.config import load_config, yaml_text
from evo.storage.files import rewrite

UNITS = "# mine\n[knight]\nhp = 90  # sturdy\ncosts = [10, 12]\n\n[mage]\nhp = 60\n"


@pytest.fixture
def stored(project, root):
    """A finished run whose answer is n = 6, where the defaults are x = 0.9 and n = 2."""
    shutil.copytree(root / "tests/storage/format-1/auto-finished", "run")
    project.write("data.json", '{"x": 0.9, "n": 2}')
    return project


def edit_result(project, change):
    file = project.folder / "run/result.json"
    result = json.loads(file.read_text())
    change(result)
    file.write_text(json.dumps(result))


def export(project, *flags, code=0):
    return project.evo("export", "run", "--into", "data.json", *flags, code=code)


def test_from_a_data_file_to_an_exported_answer(project):
    project.write("units.toml", UNITS)
    project.evo("init", "tuning", "--from", "units.toml", "--skip", "mage")
    game = project.folder / "tuning/my_game.py"
    game.write_text(game.read_text().replace('"score": 0.0', '"score": data["knight"]["hp"]'))
    flags = ["--out", "run", "--workers", 1, "--set", "budget=100", "--set", "tuner=random"]
    result = project.result("run", "tuning/my_game.yaml", *flags, "--set", "test_games=20")
    best, file = result["best"], project.folder / "units.toml"
    assert best["knight.hp"] > 90

    shown = project.evo("export", "run", "--into", "units.toml", "--dry-run").stdout
    assert result["conclusion"] in shown
    assert f"90 -> {best['knight.hp']}" in shown
    assert file.read_text() == UNITS

    project.evo("export", "run", "--into", "units.toml")
    expected = UNITS.replace("90", str(best["knight.hp"]))
    assert file.read_text() == expected.replace("[10, 12]", str(best["knight.costs"]))
    assert "already holds" in project.evo("export", "run", "--into", "units.toml").stdout
    assert "left alone" in project.evo("init", "tuning", "--from", "units.toml", code=2).stderr


def test_odd_names_load_and_the_commented_keys_are_yaml(project):
    data = {"no": 1, "a: b": 2, "#é": 1e-7, "$x": 4, "<<": 5, "k" * 200: 6}
    project.write("$d a.json", json.dumps(data))
    project.evo("init", "--from", "$d a.json")
    assert load_config("my_game.yaml").defaults == data
    text = (project.folder / "my_game.yaml").read_text("utf-8")
    for key in ("objective", "require", "constraints"):
        assert key in yaml_text.parse(text.replace(f"# {key}:", f"{key}:"), "config")[0]


@pytest.mark.parametrize("verdict", ["loss", "no gain shown"])
def test_a_loser_from_format_1_is_not_exported(stored, verdict):
    edit_result(stored, lambda result: result["defaults"].update(verdict=verdict))
    assert "left as it is" in export(stored).stdout
    assert evo.load_data("data.json", {}) == {"x": 0.9, "n": 2}


def test_an_edit_since_the_run_is_pointed_out(stored):
    stored.write("data.json", '{"x": 0.9, "n": 3}')
    assert "3 -> 6  (edited since the run, whose default was 2)" in export(stored).stdout


@pytest.mark.parametrize(
    ("text", "message"),
    [('{"n": 2}', "x is not in the file"), ('{"n": 2, "x": "0.9"}', "x should hold a number")],
)
def test_a_refusal_changes_nothing_and_only_picks_values(stored, text, message):
    stored.write("data.json", text)
    assert message in export(stored, code=2).stderr
    assert (stored.folder / "data.json").read_text() == text
    export(stored, "--only", "n")
    assert (stored.folder / "data.json").read_text() == text.replace("2", "6")


@pytest.mark.parametrize(
    ("folder", "message"), [("auto-in-search", "no result yet"), ("evaluate", "has no answer")]
)
def test_a_folder_without_an_answer(stored, root, folder, message):
    folder = root / "tests/storage/format-1" / folder
    assert message in stored.evo("export", folder, "--into", "data.json", code=2).stderr


@pytest.mark.skipif(sys.platform == "win32", reason="needs links and modes")
def test_links_and_modes_stay_and_a_failed_write_leaves_the_old_file(tmp_path, monkeypatch):
    file, link = tmp_path / "file", tmp_path / "link"
    file.write_bytes(b"old")
    file.chmod(0o640)
    link.symlink_to(file)
    rewrite(link, b"new")
    assert (link.is_symlink(), file.stat().st_mode & 0o777) == (True, 0o640)

    def full_disk(_):
        raise OSError("no space")

    monkeypatch.setattr(os, "fsync", full_disk)
    with pytest.raises(OSError, match="no space"):
        rewrite(link, b"newer")
    file.chmod(0o440)
    with pytest.raises(evo.InputError, match="read-only"):
        rewrite(link, b"newer")
    assert (file.read_bytes(), len(list(tmp_path.iterdir()))) == (b"new", 2)


def test_load_data_gives_new_copies_and_sees_edits(project):
    project.write("units.toml", UNITS)
    params = {"knight.hp": 1, "knight.costs[1]": 2, "level": "cave"}
    evo.load_data("units.toml", params)["mage"].clear()
    expected = {"knight": {"hp": 1, "costs": [10, 2]}, "mage": {"hp": 60}}
    assert evo.load_data("units.toml", params) == expected
    project.write("units.toml", UNITS.replace("60", "600"))
    assert evo.load_data("units.toml", {})["mage"] == {"hp": 600}
    with pytest.raises(evo.InputError, match="did you mean 'knight'"):
        evo.load_data("units.toml", {"knigt.hp": 1})


def test_load_data_is_light_to_import(project):
    project.write("a.json", "{}")
    script = "import evo, sys; evo.load_data('a.json', {}); print(*sys.modules)"
    project.write("script.py", script)
    assert not {"numpy", "pydantic", "yaml"} & set(project.python("script.py").stdout.split())


def test_an_untested_file_gets_no_conclusion_and_old_defaults_get_a_note(project):
    project.write("units.toml", UNITS)
    project.evo("init", "--from", "units.toml", "--skip", "mage")
    game, file = project.folder / "my_game.py", project.folder / "units.toml"
    game.write_text(game.read_text().replace('"score": 0.0', '"score": data["knight"]["hp"]'))
    flags = ["--out", "run", "--workers", 1, "--set", "budget=100", "--set", "tuner=random"]
    conclusion = project.result("run", "my_game.yaml", *flags)["conclusion"]

    def shown(*flags):
        return project.evo("export", "run", "--into", "units.toml", *flags).stdout

    assert "only a part of the run's answer" in shown("--only", "knight.costs")
    assert conclusion in shown()
    note = project.evo("evaluate", "my_game.yaml", "--games", 2, "--no-report").stderr
    assert "but the config's default is 90" in note
    file.write_text(file.read_text().replace("hp = 60", "hp = 61"))
    assert shown().startswith("The game has changed since the run, in units.toml.")
