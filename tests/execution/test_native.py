"""What we can mend from inside `python -m scoop`."""

import os
import signal

import psutil


def test_errors_and_help_come_without_a_traceback(native, project):
    project.write("needy.py", "import selection\n")  # only evo/ itself has a module of that name
    project.write("config.yaml", "game: needy.py\nparameters: {x: {type: bool}}\nbudget: 50\n")
    failing, helping = native("run", "config.yaml", workers=1), native("run", "--json=1", workers=1)
    out, err = failing.communicate(timeout=120)
    assert out == ""
    assert "No module named 'selection'" in err
    out, err = helping.communicate(timeout=120)
    assert out == ""
    assert "usage:" in err


def test_the_origin_plays_on_when_a_dead_worker_kills_the_broker(native, project, puppet):
    run = native("run", "config.yaml", "--out=out", "--no-report")
    project.wait_for(lambda: len(puppet.workers()) == 2)
    worker = next(p for p in puppet.workers() if "--origin" not in psutil.Process(p).cmdline())
    os.kill(worker, signal.SIGKILL)
    puppet.hurry()
    _, err = run.communicate(timeout=120)
    assert "the origin plays alone" in err
    puppet.assert_as_if_serial()


def test_sigterm_to_the_launcher_leaves_no_process(native, project, puppet):
    run = native("run", "config.yaml", "--out=out", "--no-report")
    project.wait_for(lambda: len(puppet.workers()) == 2)
    family = psutil.Process(run.pid).children(recursive=True)
    run.terminate()
    assert "--resume" in run.communicate(timeout=120)[1]
    project.wait_for(lambda: all(project.is_gone(process.pid) for process in family))
