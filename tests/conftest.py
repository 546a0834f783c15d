import json
import subprocess
import sys
import textwrap
import time
from pathlib import Path

import psutil
import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=50)
settings.load_profile("seeded")

ROOT = Path(__file__).parents[1]


class Project:
    """A user's folder, and the commands that they type in it."""

    def __init__(self, folder):
        self.folder = folder

    def write(self, name, text):
        (self.folder / name).write_text(textwrap.dedent(text), encoding="utf-8")

    def start(self, command, *args, **options):
        line = [sys.executable, "-m", f"evo.{command}", *map(str, args)]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        return subprocess.Popen(line, cwd=self.folder, text=True, **pipes, **options)

    def evo(self, command, *args, code=0, **options):
        process = self.start(command, *args, **options)
        out, err = process.communicate(timeout=240)
        assert process.returncode == code, err
        return subprocess.CompletedProcess(process.args, code, out, err)

    def python(self, script, code=0):
        ran = subprocess.run([sys.executable, script], capture_output=True, text=True, check=False)
        assert ran.returncode == code, ran.stderr
        return ran

    def result(self, command, *args):
        return json.loads(self.evo(command, *args, "--json", "--no-report").stdout)

    def snapshot(self, folder):
        files = (self.folder / folder).iterdir()
        return {file.name: file.read_bytes() for file in files if file.name != ".lock"}

    @staticmethod
    def wait_for(condition):
        deadline = time.monotonic() + 120
        while not condition():
            assert time.monotonic() < deadline, "waited in vain"
            time.sleep(0.005)

    @staticmethod
    def is_gone(pid):
        try:
            return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return True


@pytest.fixture
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", sys.path.copy())
    return Project(tmp_path)


@pytest.fixture
def root():
    return ROOT
