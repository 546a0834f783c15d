import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from game.core.compiled import kernel

CHECKED = os.environ.get("NUMBA_BOUNDSCHECK") == "1"


@kernel
def read(array, index):
    return array[index]


def test_the_rules_stay_within_their_arrays():
    """Runs the rule tests again with every index checked, and itself to show that they are."""
    if CHECKED:
        with pytest.raises(IndexError):
            read(np.arange(3), 3)
        return
    names = ("bounds", "rules", "pathfinding", "batch", "hunt")
    files = [Path(__file__).with_name(f"test_{name}.py") for name in names]
    command = [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", *files]
    env = os.environ | {"NUMBA_BOUNDSCHECK": "1"}
    done = subprocess.run(command, env=env, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout
