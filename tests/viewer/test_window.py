import csv
import json
import sys
from pathlib import Path

import pygame
import pytest

from evo.viewer import csv_log
from evo.viewer.window import open_window
from game.ant_hunter import Keys, Trial

CROWDED = {"minutes": 3, "tick_rate": 8, "enemies": 30}
TRIAL = ["ant_hunter", "--seed", 3, *(f"--at={name}={value}" for name, value in CROWDED.items())]
CORRIDOR = ["treasure_hunt", "--at", "map=map.txt", "--at", "enemies=0", "--seed", 8, "--json"]


def rows_of(path):
    with Path(path).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_a_person_walks_to_the_treasure_and_plays_again(project, command, keyboard):
    project.write("map.txt", "S..#\n##.#\nR#T#\n")
    keyboard(["+d", *"........", "-d", "+down", *"........", "-down", "return", "d", *"..."])
    won, left = json.loads(command("play", *CORRIDOR).out)["games"]
    assert (won["finished"], won["metrics"]["health"], won["metrics"]["plans"]) == (True, 196, 0)
    assert (left["finished"], left["seed"]) == (False, 9)
    assert not (project.folder / "runs").exists()


def test_each_short_tap_is_one_step(project, command, keyboard):
    project.write("map.txt", "S..T\n")
    keyboard(["x", *"...d...............d..............d.........."], seconds=1 / 64)
    (game,) = json.loads(command("play", *CORRIDOR).out)["games"]
    assert game["metrics"]["health"] == 197


def test_ant_hunter_obeys_the_keys_and_logs_each_minute_until_closed(command, keyboard):
    keyboard(["+w", "+left", *".....", "-w", "+d", *"......"], seconds=10)
    result = json.loads(command("play", *TRIAL, "--player", "=Zoë+1", "--json").out)
    trial = Trial({**CROWDED, "game_speed": 1}, 3)
    trial.advance(80, Keys(move=(0, -1)))
    trial.advance(6 * 80, Keys(move=(0, -1), fire=(-1, 0)))
    trial.advance(80, Keys(fire=(-1, 0)))
    trial.advance(7 * 80, Keys(move=(1, 0), fire=(-1, 0)))
    rows = rows_of(result["file"])
    assert [(row["minute"], row["seconds"]) for row in rows] == [
        ("1", "60.0"),
        ("2", "60.0"),
        ("3", "30.0"),
    ]
    for name in ("kills", "deaths"):
        counts = [int(row[name]) for row in rows]
        assert counts[:2] == [minute[name] for minute in trial.minutes]
        assert sum(counts) == trial.score[name] == result["games"][0]["metrics"][name] > 0
    assert (rows[0]["player"], rows[0]["seed"], rows[0]["enemies"]) == ("'=Zoë+1", "3", "30")


def test_time_stands_still_before_the_first_key_and_in_a_pause(command, keyboard):
    keyboard([*"..w..p...p.", "escape", *"..."], seconds=1)
    command("play", *TRIAL, "--out", "log.csv")
    assert rows_of("log.csv")[0]["seconds"] == "5.0"


def test_the_log_is_on_disk_during_play_and_whole_after_ctrl_c(command, keyboard, monkeypatch):
    def look():
        assert rows_of("log.csv")[0]["seconds"] == "1.0"

    def interrupt():
        raise KeyboardInterrupt

    monkeypatch.setattr(csv_log, "WRITE_EVERY", 1000)
    keyboard(["w", look, ".", interrupt], seconds=1)
    command("play", *TRIAL, "--out", "log.csv", code=130)
    assert rows_of("log.csv")[0]["seconds"] == "3.0"


def test_a_log_is_never_overwritten_nor_left_empty(project, command, keyboard, monkeypatch):
    monkeypatch.setattr(csv_log.time, "strftime", lambda _: "same.csv")
    for keys in ("w", "w.", "."):
        keyboard(keys, seconds=1)
        command("play", *TRIAL)
    assert "never overwritten" in command("play", *TRIAL, "--out", "runs/same.csv", code=2).err
    logs = {file.name: rows_of(file)[0]["seconds"] for file in project.folder.glob("runs/*")}
    assert logs == {"same.csv": "1.0", "same-2.csv": "2.0"}


def test_a_users_game_takes_keys_only_if_it_says_so(lander, counter, command, keyboard):
    keyboard(["+space", *"..."], seconds=0.25)
    (game,) = json.loads(command("play", lander, "--json").out)["games"]
    assert game["metrics"]["cost"] == pytest.approx(20 + 10 * 20 * (0.1 - 0.3), abs=10)
    assert "takes no keys" in command("play", counter(), code=2).err


def test_a_replay_pauses_steps_and_starts_again(command, keyboard):
    screens = keyboard([".", "space", ".", "right", ".", "return"])
    assert "health" in command("replay", "treasure_hunt").out
    assert [screens.index(screen) for screen in screens] == [0, 1, 1, 1, 4, 4, 1]


def test_an_unseen_window_closes_with_the_game(command, monkeypatch):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    assert "won" in command("replay", "treasure_hunt", "--speed", 500).out
    assert "ticks 5" in command("play", "treasure_hunt", "--at", "time_limit=5").out


def test_wasd_goes_by_place(monkeypatch):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    with open_window("") as window:
        azerty = pygame.event.Event(pygame.KEYDOWN, key=pygame.K_z, scancode=pygame.KSCAN_W)
        pygame.event.post(azerty)
        assert window.wait().held == {"w"}


@pytest.mark.parametrize("name", ["play", "replay"])
def test_a_missing_extra_gets_its_mend(command, monkeypatch, name):
    monkeypatch.setitem(sys.modules, "pygame", None)
    assert 'pip install ".[play]"' in command(name, "treasure_hunt", code=2).err


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")
@pytest.mark.parametrize("name", ["play", "replay"])
def test_a_missing_display_gets_its_mend(project, command, monkeypatch, name):
    for variable in ("DISPLAY", "WAYLAND_DISPLAY", "SDL_VIDEODRIVER", "XDG_RUNTIME_DIR"):
        monkeypatch.delenv(variable, raising=False)
    message = command(name, "ant_hunter", code=2).err
    assert "no display" in message
    assert "--out replay.gif" in message
    assert not list(project.folder.iterdir())
