"""Which hosts to play on: from a hostfile, or from a batch scheduler's allocation."""

import re
import shlex
import socket
import subprocess
import sys
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path

import webencodings

from evo.core.errors import InputError
from evo.execution.pool import MAX_WORKERS
from evo.execution.scoop.internals import allocation

ALLOCATION = "auto"
MAX_BYTES = 2**20

_NAME = re.compile(
    r"(\w[\w.-]*@)*(\w[\w.-]*|[0-9a-f]*:[0-9a-f]*:[0-9a-f:.]*)", re.ASCII | re.IGNORECASE
)
_FORM = "a line is HOST [WORKERS] [python=PATH], such as: ada@node1 8"


@dataclass(frozen=True)
class Host:
    """A machine to play on. `name` is safe to give to ssh; `workers` is None for all its cores."""

    name: str
    workers: int | None = None
    python: str = sys.executable

    @property
    def is_local(self) -> bool:
        here = socket.gethostname().lower()
        return self.name.lower() in ("localhost", "127.0.0.1", "::1", here, here.split(".")[0])


def is_allocation(path: Path) -> bool:
    return path.name.lower() == ALLOCATION and not path.is_file()


def read_hosts(path: Path) -> list[Host]:
    """The hosts in the file at `path`, each once; or those of the allocation."""
    hosts = _merged(_allocated() if is_allocation(path) else _listed(path))
    if not hosts:
        raise InputError(f"{path}: there is no host in it; {_FORM}")
    if sum(host.workers or 1 for host in hosts) > MAX_WORKERS:
        raise InputError(f"{path}: the limit is {MAX_WORKERS} workers in all")
    return hosts


def _listed(path: Path) -> list[Host]:
    try:
        with path.open("rb") as file:
            written = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}; expected a hostfile, where {_FORM}") from None
    if len(written) > MAX_BYTES:
        raise InputError(f"{path}: a hostfile has at most {MAX_BYTES >> 20} MiB")
    hosts = []
    for number, line in enumerate(webencodings.decode(written, "utf-8")[0].splitlines(), 1):
        try:
            if words := shlex.split(re.sub(r"\s", " ", line), comments=True):
                hosts.append(_host(*words))
        except ValueError as error:
            raise InputError(f"{path}, line {number}: {error}; {_FORM}") from None
    return hosts


def _allocated() -> list[Host]:
    try:
        hosts = [_host(name, str(workers)) for name, workers in allocation()]
    except Exception as error:  # SCOOP reads the scheduler's variables unchecked
        shown = error if isinstance(error, OSError | subprocess.SubprocessError) else repr(error)
        raise InputError(f"the allocation could not be read ({shown}); give a hostfile") from None
    if not hosts:
        raise InputError(f"hosts '{ALLOCATION}' works inside a SLURM or PBS job; give a hostfile")
    return hosts


def _host(name: str, *words: str) -> Host:
    if not _NAME.fullmatch(name):
        raise ValueError(f"{name!r:.80} is not a host's name (a port goes in ~/.ssh/config)")
    host = Host(name)
    for word in words:
        key, _, value = word.partition("=")
        count = re.fullmatch(r"(?:slots=|workers=)?([1-9][0-9]{0,8})", word, re.IGNORECASE)
        if count and host.workers is None:
            host = replace(host, workers=int(count[1]))
        elif key.lower() == "python" and re.fullmatch(r"[^-\x00][^\x00]*", value):
            host = replace(host, python=value)
        else:
            raise ValueError(f"{word!r:.80} is not expected here")
    return host


def _merged(hosts: Iterable[Host]) -> list[Host]:
    """Repeats add up, a bare name counting as one worker, as in a PBS node file."""
    merged: dict[str, Host] = {}
    for host in hosts:
        if earlier := merged.get(host.name.lower()):
            python = host.python if earlier.python == sys.executable else earlier.python
            host = Host(earlier.name, (earlier.workers or 1) + (host.workers or 1), python)
        merged[host.name.lower()] = host
    return list(merged.values())
