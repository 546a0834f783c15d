"""The child process in which an isolated game is played."""

import faulthandler
import multiprocessing
import os
import sys
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from evo.adapters.private_folder import copy_into
from evo.adapters.processes import abandon, become_worker
from evo.adapters.spec import GameSpec
from evo.core.modules import user_trace

NO_GAME = -1
# The files in a worker's scratch folder: the position of the game under way, and what it printed.
CURRENT, OUTPUT = "current", "output"


def serve(spec: GameSpec, connection: Any, scratch: Path, parent: int) -> None:
    """Open the game and say so, then answer each chunk. All that is printed goes to `scratch`."""
    become_worker(parent, scratch)
    _capture(scratch / OUTPUT)
    current: Any = np.memmap(scratch / CURRENT, np.int64)
    multiprocessing.current_process().daemon = False  # the game may start processes of its own,
    multiprocessing.set_start_method(None, force=True)  # in the platform's usual way
    try:
        if spec.private is not None and spec.folder:
            spec = replace(spec, folder=copy_into(scratch, spec.folder, spec.private))
        player = spec.open_here(current)
    except Exception as error:
        connection.send(user_trace(error))
        return
    connection.send(None)
    with suppress(EOFError, ConnectionError):
        while True:
            played = player.play(connection.recv())
            current[0] = NO_GAME
            for stream in filter(None, (sys.__stdout__, sys.__stderr__)):
                stream.flush()
            connection.send(played)
    abandon(scratch)


def _capture(output: Path) -> None:
    with output.open("ab") as file:
        os.dup2(file.fileno(), 1)
        os.dup2(file.fileno(), 2)
    stdout: Any = sys.stdout
    stdout.reconfigure(line_buffering=True, errors="backslashreplace")
    faulthandler.enable()
