"""`--hosts` on this machine alone: real SCOOP, with no ssh and no need of root."""

import logging
import os
import random
import signal
import subprocess
import sys
import tempfile
import threading
import time
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import psutil
import pytest
import threadpoolctl  # noqa: F401  any run imports it, and it sets an environment variable

import evo
from evo.adapters.game import Game
from evo.adapters.players import play_chunk
from evo.config import load_config
from evo.execution.pool import Resources, open_pool
from evo.execution.scoop import executor
from evo.execution.scoop.bundle import Bundle
from evo.problem.table import Request

SPACE = {"x": {"type": "float", "low": 0, "high": 1}}


@pytest.fixture
def hosts(project, puppet):
    project.write("hosts", "localhost 2\n")
    return project.folder / "hosts"


@pytest.fixture
def pool(hosts):
    with open_pool(Game.find(load_config("config.yaml")), Resources(hosts=hosts)) as opened:
        yield opened


def held_by_this_process():
    me = psutil.Process()
    return {
        *threading.enumerate(),
        *me.children(),
        *(f.path for f in me.open_files()),
        *me.net_connections("all"),
    }


def state_of_this_process():
    return {
        "handlers": [signal.getsignal(number) for number in (signal.SIGINT, signal.SIGTERM)],
        "process": (Path.cwd(), sys.excepthook, list(sys.path), list(sys.argv)),
        **os.environ,
        "logging": (logging.getLogger("mine").disabled, list(logging.getLogger().handlers)),
        "random": random.getstate(),
        "files": sorted(Path(tempfile.gettempdir()).glob("evotune*")),
    }


def test_tune_leaves_its_caller_as_it_was(hosts, tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    before, held, peak = state_of_this_process(), held_by_this_process(), 0.3
    result = evo.tune(
        lambda params, seed: -abs(params["x"] - peak), SPACE, budget=80, tuner="random", hosts=hosts
    )
    assert state_of_this_process() == before
    assert held_by_this_process() <= held
    assert result.info["hosts"] == {"localhost": sum(result.games.values())}


def test_nothing_listens_but_a_private_socket(pool):
    family = [psutil.Process(), *psutil.Process().children(recursive=True)]
    ours = [process for process in family if "evo.execution.scoop" in str(process.cmdline())]
    assert len(ours) == 4  # the broker, the agent and two workers
    assert not [c for process in ours for c in process.net_connections("inet")]
    paths = {Path(c.laddr) for process in ours for c in process.net_connections("unix") if c.laddr}
    assert [path.parent.stat().st_mode & 0o777 for path in paths] == [0o700]


def test_a_long_task_is_run_once_and_so_is_one_that_waits_in_the_queue(pool, project):
    nap = f"echo >> $0; sleep {executor.PATIENCE + 1.5}"
    commands = [f"sh -c '{nap}' long", f"sh -c '{nap}' long", "echo >> queued"]
    for future in [pool.submit(partial(os.system, command)) for command in commands]:
        assert future.result() == 0
    assert [(project.folder / name).read_text() for name in ("long", "queued")] == ["\n\n", "\n"]


def test_a_task_that_raises_says_where(pool):
    with pytest.raises(ValueError, match="On the host localhost") as caught:
        pool.submit(partial(int, "many")).result()
    assert "Traceback" in caught.value.__notes__[0]


def test_a_task_that_kills_every_worker_ends_the_run(pool, monkeypatch):
    monkeypatch.setattr(executor, "TICK", 0.1)
    monkeypatch.setattr(executor, "PATIENCE", 0.2)
    with pytest.raises(evo.RunError, match="5 workers in turn were lost"):
        pool.submit(partial(os._exit, 1)).result()


def test_a_dead_broker_ends_the_run(pool):
    next(p for p in psutil.Process().children() if "scoop.broker" in str(p.cmdline())).kill()
    with pytest.raises(evo.RunError, match="broker was killed by SIGKILL"):
        pool.submit(partial(time.sleep, 60)).result()


def test_a_game_that_ends_with_its_agent_is_played_again(pool, project, puppet):
    agent, scratch = (pool.submit(task).result() for task in (os.getppid, tempfile.gettempdir))
    for number in range(2000):  # as copies of a game's files, which take a while to remove
        Path(scratch, str(number)).touch()
    (puppet.strings / "hold").touch()
    request = Request("search", 0, {"x": np.zeros(1)}, np.array([[1]]))
    future = pool.submit(partial(play_chunk, pool.spec, request))
    project.wait_for(lambda: any(puppet.strings.glob("held-*")))
    os.kill(agent, signal.SIGKILL)
    played, _ = future.result()
    assert played.done.all(), played.failed


def test_losing_every_host_for_good_ends_the_run(hosts, project):
    project.write("python", f'#!/bin/sh\nrm "$0"\nexec {sys.executable} "$@"\n')
    (project.folder / "python").chmod(0o755)
    project.write("hosts", f"localhost 1 python={project.folder}/python\n")
    with open_pool(Game.find(load_config("config.yaml")), Resources(hosts=hosts)) as pool:
        worker = psutil.Process(pool.submit(os.getpid).result())
        worker.parent().kill()
        with pytest.raises(evo.RunError, match="every host is lost:\n  localhost: "):
            pool.submit(partial(time.sleep, 60)).result()
    project.wait_for(lambda: project.is_gone(worker.pid))


@pytest.mark.parametrize(
    ("theirs", "reason"),
    [
        ({"versions": {"evotune": "0.0.1"}}, f"it has evotune {evo.__version__}; install 0.0.1"),
        ({"installed": {"game.treasure_hunt": "0" * 16}}, "it has another revision of the game"),
    ],
    ids=["version", "revision"],
)
def test_a_host_that_differs_is_refused(hosts, root, monkeypatch, theirs, reason):
    real = Bundle.of
    monkeypatch.setattr(Bundle, "of", lambda game, spec: replace(real(game, spec), **theirs))
    with pytest.raises(evo.InputError, match=f"localhost: {reason}"):
        evo.run_config(root / "configs/paper.yaml", hosts=hosts, out="out")
    assert not Path("out").exists()


def test_a_crashing_game_is_a_failed_game_and_exit_code_1(hosts, project):
    project.write("game.py", "import os\ndef play(params, seed):\n    os._exit(7)\n")
    run = project.evo("run", "config.yaml", "--hosts=hosts", "--set=failures.retries=0", code=1)
    assert "a game failed" in run.stderr
    assert "exited with code 7" in run.stderr


def test_workers_caps_the_hosts(hosts):
    with open_pool(Game.find(load_config("config.yaml")), Resources(1, hosts=hosts)) as pool:
        assert pool.workers == 1
        assert len({pool.submit(os.getpid).result() for _ in range(4)}) == 1


@pytest.mark.parametrize("module", ["evo.adapters.worker", "evo.execution.scoop.agent"])
def test_a_worker_imports_no_heavy_library_but_numpy(module):
    command = [sys.executable, "-c", f"import sys, {module}; print(*sys.modules)"]
    imported = subprocess.run(command, check=True, capture_output=True, text=True).stdout.split()
    assert module in imported
    assert not set(imported) & {"pydantic", "yaml", "rich", "scipy", "numba", "matplotlib", "deap"}


def test_an_ordinary_run_never_imports_scoop(hosts, project, puppet):
    puppet.hurry()
    environment = os.environ | {"PYTHONPROFILEIMPORTTIME": "1"}
    run = project.evo("run", "config.yaml", "--set=budget=40", "--no-report", env=environment)
    imported = {line.rpartition("|")[2].strip() for line in run.stderr.splitlines()}
    assert "evo.execution.pool" in imported
    assert not imported & {"scoop", "zmq", "evo.execution.scoop.bundle"}
