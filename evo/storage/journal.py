"""Writing a run folder. What an earlier process wrote stays untouched until there is news."""

import os
import platform
import sys
import time
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from datetime import UTC, datetime
from functools import cached_property
from pathlib import Path
from typing import Any, BinaryIO

from evo import __version__
from evo.config import Config, yaml_text
from evo.storage.files import json_text, open_log, write_whole
from evo.storage.records import Record
from evo.storage.run import CONFIG, FORMAT, INFO, LOG, MAIN_FIGURE, PENDING, REPORT, RESULT

SYNC_EVERY = 2.0  # seconds between waits for the disk, which guard against a power cut

_LIBRARIES = ("numpy", "scipy", "numba", "deap")


class Journal:
    """The writer of a folder whose lock the caller holds.

    Attributes:
        info: what goes into `run.json`.
    """

    def __init__(self, folder: Path, config: Config, info: Mapping[str, Any]) -> None:
        self.folder = folder
        self.info: dict[str, Any] = {
            "format": FORMAT,
            "started": datetime.now(UTC).isoformat(timespec="seconds"),
            "seconds": 0.0,
            "hosts": {},
            "versions": {},
            **info,
        }
        self._config = config
        self._began = time.monotonic() - self.info["seconds"]
        self._synced = time.monotonic()
        self._logs: dict[str, BinaryIO] = {}
        self._has_pending = (folder / PENDING).exists()
        self._is_open = False

    @property
    def seconds(self) -> float:
        """How long the run has been going, over all its resumes."""
        return time.monotonic() - self._began

    def begin(self) -> None:
        """Take the folder over: from here on it holds this config, and no outdated result."""
        if self._is_open:
            return
        for outdated in (RESULT, REPORT, MAIN_FIGURE):
            (self.folder / outdated).unlink(missing_ok=True)
        write_whole(self.folder / CONFIG, self._config_text)
        self._is_open = True
        self.sync()

    def append(self, record: Record) -> None:
        """Log a whole batch, which makes its pending parts needless."""
        self._write(LOG, record)
        if self._has_pending:
            self.sync()
            if pending := self._logs.pop(PENDING, None):
                pending.close()
            (self.folder / PENDING).unlink()
            self._has_pending = False

    def append_pending(self, part: Record) -> None:
        """Keep the finished games of a batch that is still under way."""
        self._write(PENDING, part)
        self._has_pending = True

    def finish(self, result: Mapping[str, Any], files: Mapping[str, bytes]) -> None:
        """Write the closing files; the result last, as it is what marks a run as finished."""
        content, path = json_text({"format": FORMAT, **result}), self.folder / RESULT
        same_config = (self.folder / CONFIG).read_bytes() == self._config_text
        if same_config and path.exists() and path.read_bytes() == content:
            return
        self.begin()
        for name, text in files.items():
            write_whole(self.folder / name, text)
        self.sync()
        write_whole(path, content)

    def sync(self) -> None:
        """Put the logs and `run.json` on the disk."""
        if not self._is_open:
            return
        for log in self._logs.values():
            os.fsync(log.fileno())
        loaded = {name: sys.modules[name].__version__ for name in _LIBRARIES if name in sys.modules}
        self.info["versions"] |= {"evotune": __version__, "python": platform.python_version()}
        self.info["versions"] |= loaded
        self.info["seconds"] = round(self.seconds, 3)
        write_whole(self.folder / INFO, json_text(self.info))
        self._synced = time.monotonic()

    @contextmanager
    def closing(self) -> Iterator["Journal"]:
        """Close the logs after the block. If it fails, save what the disk still takes."""
        try:
            yield self
        except BaseException:
            with suppress(OSError):
                self.sync()
            raise
        finally:
            with suppress(OSError), ExitStack() as logs:
                for log in self._logs.values():
                    logs.callback(log.close)

    def _write(self, name: str, record: Record) -> None:
        self.begin()
        if name not in self._logs:
            self._logs[name] = open_log(self.folder / name)
        try:
            self._logs[name].write(record.line())
            self._logs[name].flush()
        except BaseException:
            with suppress(OSError):  # the next line must not be glued to a torn one
                self._logs.pop(name).close()
            raise
        if time.monotonic() - self._synced > SYNC_EVERY:
            self.sync()

    @cached_property
    def _config_text(self) -> bytes:
        written = self._config.written()
        if self.folder.is_relative_to(self._config.folder):  # the two can then be moved together
            written["folder"] = os.path.relpath(self._config.folder, self.folder)
        return yaml_text.dump(written).encode()
