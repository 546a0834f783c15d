"""Writing a run folder. What an earlier process wrote stays untouched until there is news."""

import os
import platform
import sys
import time
from collections.abc import Mapping
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from evo import __version__
from evo.config import Config, yaml_text
from evo.storage.files import json_text, write_whole
from evo.storage.log import Log
from evo.storage.run import CONFIG, FORMAT, INFO, MAIN_FIGURE, REPORT, RESULT, fingerprint

SAVE_EVERY = 0.5  # seconds that a finished game may go unsaved

_LIBRARIES = ("numpy", "scipy", "numba", "deap")


class Journal:
    """The writer of a folder whose lock the caller holds.

    Attributes:
        info: what goes into `run.json`.
        files: other files to write, by name, when the folder is taken over.
    """

    def __init__(self, folder: Path, config: Config, info: Mapping[str, Any]) -> None:
        self.folder, self.config, self.log = folder, config, Log(folder)
        started = datetime.now(UTC).isoformat(timespec="seconds")
        self.info: dict[str, Any] = {"format": FORMAT, "started": started, "seconds": 0.0}
        self.info |= {"hosts": {}, "versions": {}, **info, "format": FORMAT}
        self.log.table.changed_at = self.info.get("changed_at", 0)
        self.files: dict[str, bytes] = {}
        self._began = time.monotonic() - self.info["seconds"]
        self._saved_at = time.monotonic()
        self._is_open = False

    @property
    def seconds(self) -> float:
        """How long the run has been going, over all its resumes."""
        return time.monotonic() - self._began

    @property
    def has_result(self) -> bool:
        """Whether the folder's `result.json` is the one for this config."""
        return self.info.get("result_for") == fingerprint(self.config)

    def test_again(self) -> None:
        """Let no test game that is in the table count, as the game has changed since.

        The time that they took is given back, so that a `time_limit` allows for a new test.
        """
        table, info = self.log.table, self.info
        if any(block.request.phase == "test" for block in table.blocks):
            table.changed_at = info["changed_at"] = len(table)
            info["result_for"] = info.get("result_for") and "another game"
            self._began = time.monotonic() - info.get("seconds_to_test", self.seconds)

    def begin(self) -> None:
        """Take the folder over: from here on it holds this config."""
        if self._is_open:
            return
        written = self.config.written()
        if self.folder.is_relative_to(self.config.folder):  # the two can then be moved together
            written["folder"] = os.path.relpath(self.config.folder, self.folder)
        if self.info.get("result_for"):
            self.info["extended"] = not self.has_result
            self.write_info()
        for name, content in {CONFIG: yaml_text.dump(written).encode(), **self.files}.items():
            write_whole(self.folder / name, content)
        self._is_open = True
        self.write_info()

    def log_now(self) -> None:
        """Save the table, with the games that are only asked for so far."""
        self.begin()
        self.log.save()
        self._saved_at = time.monotonic()

    def save(self, now: bool = True) -> None:
        """Save the games that have finished; without `now`, only if it is time to."""
        if (now or time.monotonic() - self._saved_at > SAVE_EVERY) and self.log.has_news():
            self.log_now()
            self.write_info()
        elif now and self._is_open:
            self.write_info()

    def finish(self, result: Mapping[str, Any], files: Mapping[str, bytes]) -> None:
        """Write the closing files and then the result. Until here, an earlier result stands."""
        content, path = json_text({"format": FORMAT, **result}), self.folder / RESULT
        if self.has_result and not self.info.get("extended") and path.read_bytes() == content:
            return
        self.log_now()
        for outdated in (REPORT, MAIN_FIGURE):
            (self.folder / outdated).unlink(missing_ok=True)
        for name, text in files.items():
            write_whole(self.folder / name, text)
        self.write_info()  # a reader of the result needs it
        write_whole(path, content)
        self.info |= {"result_for": fingerprint(self.config), "extended": False}
        self.write_info()

    def write_info(self) -> None:
        loaded = {name: sys.modules[name].__version__ for name in _LIBRARIES if name in sys.modules}
        self.info["versions"] |= {"evotune": __version__, "python": platform.python_version()}
        self.info["versions"] |= loaded
        self.info["seconds"] = round(self.seconds, 3)
        if not any(block.request.phase == "test" for block in self.log.table.blocks[-1:]):
            self.info["seconds_to_test"] = self.info["seconds"]
        write_whole(self.folder / INFO, json_text(self.info))
