import re

import evo
from evo.config import load_config

LINES = (
    "name, type, value, min, max, c_end, r_end\r\n"
    "Mobility (Middle Game), int,   {}.0, 0.0, 200.0, 20, 0.002  # 100\r\n\r\n"
    "Foo[0][1],{},0.25,1.5,0.1,1e-2\r\n"
    "v1.2: on, int, 3, 3, 3, 0, 0.002"
)
BEATS = "sum(first.values()) > sum(second.values())"


def test_from_spsa_lines_through_the_spsa_tuner_and_back(project):
    file = project.folder / "tune"
    file.write_bytes(before := LINES.format(100, 0.75).encode())
    assert "fractions and no type: Foo[0][1]." in project.evo("init", "--from", "tune").stdout
    config, game = project.folder / "my_game.yaml", project.folder / "my_game.py"
    defaults = {"Mobility (Middle Game)": 100, "Foo[0][1]": 0.75, "v1.2: on": 3}
    assert load_config(config).defaults == evo.load_data(file, {}) == defaults
    assert load_config(config).tuner["name"] == "auto"

    config.write_text(re.sub(r"(?m)^# (?=tuner:|  )", "", config.read_text()))
    tuner = load_config(config).tuner
    assert tuner["c_end"] == dict(zip(defaults, [20, 0.1, 0.5], strict=True))
    assert tuner["r_end"] == dict(zip(defaults, [0.002, 0.01, 0.002], strict=True))
    game.write_text(game.read_text().replace("return 0.5", f"return {BEATS}"))
    flags = ["--out", "run", "--workers", 1, "--set", "budget=100", "--set", "test_games=20"]
    result = project.result("run", config, *flags)
    mobility, foo = (result["best"][name] for name in list(defaults)[:2])
    assert mobility > 100

    shown = project.evo("export", "run", "--into", "tune", "--dry-run").stdout
    assert f"line 2  Mobility (Middle Game)  100 -> {mobility}" in shown
    assert file.read_bytes() == before
    project.evo("export", "run", "--into", "tune")
    assert file.read_bytes() == LINES.format(mobility, foo).encode()
    again = project.evo("export", "run", "--into", "tune").stdout
    assert result["conclusion"] in again
    assert "already holds" in again
    note = project.evo("evaluate", config, "--games", 2, "--no-report").stderr
    assert "but the config's default is 100" in note
