"""`--hosts` and the native launcher over real ssh, to hosts that cannot see the user's folder."""

import os
import signal
import sys
import time
from contextlib import contextmanager

import pytest

import evo

RUN = ("-m", "evo.run", "config.yaml", "--hosts", "hosts", "--out", "out", "--no-report")


@contextmanager
def over_within_ten_seconds(fault):
    """Timers, not the processor, decide how long a fault lasts: they are set to about five."""
    began = time.monotonic()
    yield
    print(f"{fault}: {(seconds := time.monotonic() - began):.1f} s")
    assert seconds < 10, fault


def finish(process, code=0):
    out, err = process.communicate(timeout=120)
    assert process.returncode == code, err
    return out, err


def test_two_hosts_play_through_every_fault(cluster, project, puppet):
    project.write("hosts", "# the lab\nalpha 2\n\nbeta 2  # under the desk\n")
    run = cluster.start(*RUN)
    project.wait_for(lambda: len(puppet.workers()) == 4 or run.poll())
    listeners = {name: machine.listeners() for name, machine in cluster.machines.items()}
    assert listeners == {"origin": [], "alpha": ["10.77.1.2:22"], "beta": ["10.77.2.2:22"]}

    busy = puppet.hold()
    with over_within_ten_seconds("a busy worker killed"):
        os.kill(busy, signal.SIGKILL)
        puppet.wait_for_batches()
    puppet.release()

    busy = puppet.hold()
    time.sleep(0.5)  # the others finish the batch
    with over_within_ten_seconds("an idle worker killed"):
        os.kill(min(puppet.workers() - {busy}), signal.SIGKILL)
        puppet.release()
        puppet.wait_for_batches()
    project.wait_for(lambda: len(puppet.workers()) == 4)  # both were replaced

    with over_within_ten_seconds("a link cut"):
        cluster.set_link("beta", "down")
        puppet.wait_for_batches()
    project.wait_for(lambda: not puppet.workers("beta"))
    cluster.set_link("beta", "up")
    project.wait_for(lambda: puppet.workers("beta"))

    puppet.hurry()
    out, err = finish(run)
    assert err.count("was killed by SIGKILL, and was replaced") == 2
    assert "lost the host beta" in err
    assert "the host beta is back" in err
    result = evo.load("out")
    hosts = result.info["hosts"]
    assert hosts.keys() == {"alpha", "beta"}
    assert sum(hosts.values()) == sum(result.games.values())
    assert f"alpha {hosts['alpha']:,}, beta {hosts['beta']:,}" in out
    puppet.assert_as_if_serial()
    project.wait_for(lambda: not cluster.leftovers())


def test_each_host_that_fails_its_check_is_named(cluster, project, puppet):
    project.write("game.py", "import os\nassert os.environ['MACHINE'] != 'beta'\nplay = max\n")
    project.write("hosts", "unplugged\nstranger\nalpha python=/no/python\nbeta 1\n")
    _, err = finish(cluster.start(*RUN), code=2)
    reasons = dict(line.strip().split(": ", 1) for line in err.splitlines()[1:5])
    assert "unreachable" in reasons["unplugged"]
    assert "Host key verification failed" in reasons["stranger"]
    assert "python=PATH" in reasons["alpha"]
    assert "game.py could not be imported" in reasons["beta"]
    assert not (project.folder / "out").exists()
    project.wait_for(lambda: not cluster.leftovers())


def test_a_stopped_or_killed_origin_leaves_nothing_and_is_resumed(cluster, project, puppet):
    project.write("hosts", "alpha 1\nbeta 1\n")
    project.write("fewer", "beta 1\n")
    resume = ("-m", "evo.run", "--resume", "out", "--no-report", "--hosts")
    for command, number, code in [
        (RUN, signal.SIGINT, 130),
        ((*resume, "fewer"), signal.SIGTERM, 143),
        ((*resume, "hosts"), signal.SIGKILL, -9),
    ]:
        run = cluster.start(*command)
        puppet.wait_for_batches()
        puppet.hold()
        run.send_signal(number)
        finish(run, code)
        project.wait_for(lambda: not cluster.leftovers())
        puppet.release()
    puppet.hurry()
    project.evo("run", "--resume", "out", "--no-report")
    puppet.assert_as_if_serial()


def test_a_function_and_its_modules_reach_the_hosts(cluster, project, puppet):
    project.write("hosts", "alpha 1\n")
    script = """
        import random, evo, rules

        def tune(**where):
            play = lambda params, seed: rules.score(params["x"], 0.3) + random.random()
            space = {"x": {"type": "float", "low": 0, "high": 1}}
            return evo.tune(play, space, budget=60, tuner="random", seed=1, **where)

        there = tune(hosts="hosts")
        assert there.to_dict() == tune(workers=1).to_dict()
        print(*there.info["hosts"])
    """
    project.write("script.py", script)
    assert finish(cluster.start("script.py"))[0] == "alpha\n"


@pytest.mark.parametrize("launcher", ["ours", "native"])
def test_absolute_paths_lead_to_the_copies(cluster, project, puppet, root, launcher):
    changes = [f"--set=game={project.folder}/game.py:play"]
    changes += [f"--set=fixed.map={project.folder}/maps/peak.txt"]
    if launcher == "ours":
        project.write("hosts", "alpha 1\n")
        run = cluster.start(*RUN, *changes)
    else:
        project.write("hosts", "localhost 1\nalpha 1\n")
        scoop = ["-m", "scoop", "-q", "--hostfile", "hosts", "--tunnel"]
        scoop += ["--python-interpreter", sys.executable, root / "evo/run.py"]
        run = cluster.start(*scoop, "config.yaml", "--out=out", "--no-report", *changes)
    project.wait_for(lambda: puppet.workers("alpha") or run.poll() is not None)
    assert run.poll() is None, run.communicate()
    puppet.hurry()
    finish(run)
    puppet.assert_as_if_serial(*changes)
    project.wait_for(lambda: not cluster.leftovers())
