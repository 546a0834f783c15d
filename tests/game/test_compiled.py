import os
import shutil
import subprocess
import sys
from pathlib import Path
from textwrap import dedent
from typing import NamedTuple

import numpy as np
import pytest

import game
from game.core.compiled import kernel
from game.core.records import records


class Point:
    x: float
    hits: np.int16


class Bundle(NamedTuple):
    scale: float
    grid: np.ndarray
    points: np.ndarray


@kernel
def mix(bundle, pair):
    bundle.points[1].hits += 1
    return bundle.scale * bundle.grid[pair[0], pair[1]] + bundle.points[1].x


@kernel
def is_positive(number):
    if number == 13:
        raise ValueError("unlucky")
    return number > 0


def test_arguments_arrive_intact_and_are_shared():
    bundle = Bundle(-0.5, np.arange(12).reshape(3, 4), records(Point, 2))
    bundle.points["x"] = 100
    assert mix(bundle, (2, np.int32(1))) == 95.5
    assert mix(bundle, (0, 2)) == 99
    assert bundle.points["hits"].tolist() == [0, 2]


def test_each_form_of_arguments_gets_its_own_code():
    assert [is_positive(n) for n in (-1, 1, -0.5, 0.5)] == [False, True, False, True]


def test_an_exception_in_a_kernel_is_not_lost():
    with pytest.raises(ValueError, match="unlucky"):
        is_positive(13)


KERNEL = "from game.core.compiled import kernel\n{}\n@kernel\ndef {}():\n    return {}\n"
COMPILING = "Compiling toy; later runs will start at once.\n"


class Toy:
    """A game whose kernel calls one in another file, beside a copy of the shared files."""

    def __init__(self, root):
        self.root, self.cache = root, root / "cache"
        shutil.copytree(Path(game.__file__).parent / "core", root / "game" / "core")
        (root / "game" / "__init__.py").touch()
        self.write_callee(1)

    def write_callee(self, result, module="toy.inner"):
        caller = KERNEL.format(f"from game.{module} import inner", "outer", "inner() + 1")
        for name, text in {
            "toy.__init__": caller,
            module: KERNEL.format("", "inner", result),
        }.items():
            path = self.root / "game" / f"{name.replace('.', '/')}.py"
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text)

    def start(self, code="print(outer())", **variables):
        command = [sys.executable, "-B", "-c", f"from game.toy import outer\n{dedent(code)}"]
        env = os.environ | {"XDG_CACHE_HOME": str(self.cache), "HOME": str(self.cache)} | variables
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        return subprocess.Popen(command, cwd=self.root, env=env, text=True, **pipes)

    def run(self, *code, **variables):
        """What was printed, and what was said on stderr."""
        out, err = self.start(*code, **variables).communicate()
        return out.strip(), err


@pytest.fixture
def toy(tmp_path):
    return Toy(tmp_path)


def test_a_second_run_compiles_nothing(toy):
    code = """
        from numba.core.event import install_recorder
        with install_recorder("numba:compile") as compiles:
            print(outer(), bool(compiles.buffer))
    """
    assert toy.run(code) == ("2 True", COMPILING)
    assert toy.run(code) == ("2 False", "")


@pytest.mark.parametrize("module", ["toy.drawbridge", "toy.view", "toy.rooms.hall", "other.rules"])
def test_editing_a_callee_in_any_file_recompiles_its_caller(toy, module):
    toy.write_callee(1, module)
    assert toy.run() == ("2", COMPILING)
    toy.write_callee(5, module)
    assert toy.run() == ("6", COMPILING)


@pytest.mark.parametrize("pattern", ["*.nbi", "*.nbc"])
def test_a_damaged_cache_is_replaced(toy, pattern):
    toy.run()
    (stored,) = toy.cache.rglob(pattern)
    stored.write_bytes(stored.read_bytes()[:-100])
    assert toy.run()[0] == "2"
    assert toy.run() == ("2", COMPILING)


def test_kernels_run_with_nowhere_to_cache_them(toy):
    toy.cache.write_text("a file, so no folder can be made here")
    assert toy.run() == ("2", COMPILING)
    assert not list(toy.root.rglob("*.nbi"))


def test_kernels_are_never_cached_beside_their_source(toy):
    """That is where numba turns when it cannot write to the folder that it was given."""
    toy.run()
    (index,) = toy.cache.rglob("*.nbi")
    shutil.rmtree(index.parent)
    index.parent.write_text("a file, so no folder can be made here")
    assert toy.run() == ("2", COMPILING)
    assert not list(toy.root.rglob("*.nbi"))


@pytest.mark.parametrize("chosen", [False, True])
def test_the_users_own_numba_code_is_cached_where_they_expect(toy, chosen):
    (toy.root / "mine.py").write_text("import numba\n@numba.njit(cache=True)\ndef own(): return 7")
    folder = toy.root / ("chosen" if chosen else "__pycache__")
    code = "print(outer()); import mine; print(mine.own())"
    assert toy.run(code, NUMBA_CACHE_DIR=str(folder) if chosen else "")[0] == "2\n7"
    assert [path.name.split("-")[0] for path in folder.rglob("*.nbi")] == ["mine.own"]


def test_threads_can_make_the_first_call_together(toy):
    code = """
        import threading
        from concurrent.futures import ThreadPoolExecutor
        together = threading.Barrier(8)
        def call(_):
            together.wait()
            return outer()
        print(set(ThreadPoolExecutor(8).map(call, range(8))))
    """
    assert toy.run(code) == ("{2}", COMPILING)
    assert toy.run(code) == ("{2}", "")


def test_processes_can_make_the_first_call_together(toy):
    processes = [toy.start() for _ in range(4)]
    assert [process.communicate()[0] for process in processes] == ["2\n"] * 4
    assert toy.run() == ("2", "")
