"""From the value `engine` to the program that it names."""

import os
import shutil
from pathlib import Path
from typing import Any, NamedTuple


class Program(NamedTuple):
    """An engine's command, and the folder that it runs in.

    Attributes:
        changed: when each file in the command last changed, so that a rebuilt engine is another.
    """

    command: tuple[str, ...]
    folder: Path
    changed: tuple[int, ...]


def find_program(engine: Any) -> Program:
    """A bare name is looked for in the current folder, and then on the PATH."""
    if engine is None:
        raise ValueError("engine: this value is required; give the path of a UCI engine")
    words = [engine] if isinstance(engine, str | os.PathLike) else engine
    if not (isinstance(words, list | tuple) and words):
        raise ValueError(f"engine: must be a path or a command as a list, not {engine!r}")
    name, *arguments = map(str, words)
    found = shutil.which(Path(name).expanduser().absolute()) or shutil.which(name)
    if not found:
        advice = "check its path and mode"
        if " " in name and not arguments:
            advice += ", and write a command with arguments as a list"
        raise ValueError(f"engine: '{name}' is not a program that can be run; {advice}")
    command = (str(found), *arguments)
    files = filter(os.path.isfile, command)
    return Program(command, Path.cwd(), tuple(Path(file).stat().st_mtime_ns for file in files))
