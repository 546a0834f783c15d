"""The origin's link to one host: an agent, started there over ssh, or directly if it is local."""

import json
import os
import pickle
import queue
import shlex
import subprocess
import sys
import tempfile
import threading
import uuid
from contextlib import suppress
from pathlib import Path
from typing import Any

from evo.adapters.programs import ending
from evo.core.errors import InputError
from evo.execution.scoop import agent
from evo.execution.scoop.bundle import Bundle, check_versions
from evo.execution.scoop.hostfile import Host

START_SECONDS = 120  # for Python to start on a host, perhaps from a slow network disk

_ROOT = Path(__file__).parents[3]

# The rest is left to the user's ssh config, host keys above all.
_SSH_OPTIONS = (
    "BatchMode=yes",  # nobody could answer a prompt from each of many hosts
    "ConnectTimeout=5",
    "ServerAliveInterval=5",
    "ControlMaster=no",  # use a shared connection, but leave none behind
    "RemoteCommand=none",
    "ClearAllForwardings=no",
)


class LinkError(Exception):
    """The host cannot play, or has stopped playing; the message says why."""


def python_command(python: str, module: str, *arguments: object) -> list[str]:
    return [python, "-P", "-m", f"evo.execution.scoop.{module}", *map(str, arguments)]


def start(command: list[str], **streams: Any) -> "subprocess.Popen[bytes]":
    """A process that Ctrl-C does not reach, and that ends when its stdin does."""
    environment = {"OPENBLAS_NUM_THREADS": "1", **os.environ}
    if command[0] == sys.executable and (_ROOT / "pyproject.toml").is_file():  # a bare checkout
        folders = [str(_ROOT), *filter(None, [os.environ.get("PYTHONPATH")])]
        environment["PYTHONPATH"] = os.pathsep.join(folders)
    return subprocess.Popen(
        command, stdin=subprocess.PIPE, env=environment, start_new_session=True, **streams
    )


def end(process: "subprocess.Popen[bytes]", seconds: float) -> None:
    """Close its stdin, and kill it if it is still there after `seconds`."""
    assert process.stdin
    with suppress(OSError):
        process.stdin.close()
    with suppress(subprocess.TimeoutExpired):
        process.wait(seconds)
    process.kill()
    process.wait()


def agent_command(host: Host, broker: Path) -> list[str]:
    """ssh carries the broker's socket to a socket on the host that only this user can open."""
    if host.is_local:
        return python_command(os.path.expanduser(host.python), "agent", broker, host.name)  # noqa: PTH111
    socket = f"/tmp/evotune-{uuid.uuid4().hex}.sock"
    python = host.python.replace("~/", "./", 1) if host.python[:2] == "~/" else host.python
    there = shlex.join(python_command(python, "agent", socket, host.name))
    options = [word for option in _SSH_OPTIONS for word in ("-o", option)]
    script = f"env OPENBLAS_NUM_THREADS=1 {there}; rm -f {socket}"
    return ["ssh", "-T", *options, "-R", f"{socket}:{broker}", "--", host.name, script]


class Link:
    """One connection, from its start to its loss. Only `interrupt` is for other threads."""

    def __init__(self, host: Host, broker: Path) -> None:
        self._host = host
        self._heard: queue.SimpleQueue[dict[str, Any] | None] = queue.SimpleQueue()
        self._stderr = tempfile.TemporaryFile()  # noqa: SIM115
        command = agent_command(host, broker)
        try:
            self._process = start(command, stdout=subprocess.PIPE, stderr=self._stderr)
        except OSError as error:
            self._stderr.close()
            raise LinkError(f"{command[0]} could not be started: {error.strerror}") from None
        self._listener = threading.Thread(target=self._listen, name="evotune-link", daemon=True)
        self._listener.start()

    def check(self, bundle: Bundle) -> int:
        """Give the host the game, see that it would play the same one, and return its cores."""
        try:
            check_versions(self._hear("versions", START_SECONDS), bundle.versions)
            self._tell(pickle.dumps(bundle))
            if not self._hear("has_files"):
                self._tell(pickle.dumps(bundle.contents()))
        except (InputError, OSError) as error:
            raise LinkError(str(error)) from None
        return self._hear("cores")

    def start_workers(self, workers: int) -> None:
        self._tell(pickle.dumps(workers))
        self._hear("ready")

    def ping(self, patience: float) -> list[str]:
        """How each worker ended that has been replaced since the last ping."""
        local = self._host.is_local  # a pipe cannot be cut without our knowing
        self._tell(bytes([0 if local else int(2 * patience)]))
        return self._hear("lost", None if local else patience)

    def interrupt(self) -> None:
        self._heard.put({"problem": "the run has ended"})

    def kill(self) -> None:
        self._process.kill()

    def close(self, seconds: float) -> None:
        end(self._process, seconds)
        self._listener.join(1)
        self._stderr.close()

    def _listen(self) -> None:
        assert self._process.stdout
        with self._process.stdout as lines:
            for line in lines:
                with suppress(ValueError):
                    self._heard.put(json.loads(line.partition(agent.MARK.encode())[2]))
        self._heard.put(None)

    def _tell(self, message: bytes) -> None:
        assert self._process.stdin
        with suppress(BrokenPipeError):  # what is heard next says why
            self._process.stdin.write(message)
            self._process.stdin.flush()

    def _hear(self, subject: str, seconds: float | None = None) -> Any:
        try:
            message = self._heard.get(timeout=seconds)
        except queue.Empty:
            raise LinkError(f"it did not answer for {seconds:.0f} s") from None
        if message is None:
            raise LinkError(self._why_it_ended(subject))
        if subject not in message:
            raise LinkError(message.get("problem", "it runs another version of evotune"))
        return message[subject]

    def _why_it_ended(self, subject: str) -> str:
        end(self._process, 1)
        self._stderr.seek(max(0, self._stderr.seek(0, os.SEEK_END) - 1000))
        lines = self._stderr.read().decode(errors="replace").strip().splitlines()[-2:]
        words = " ".join(lines) or f"its connection {ending(self._process.returncode)}"
        if subject != "versions":
            return words
        if self._process.returncode == 255:  # ssh's own failure
            return f"{words} (`ssh {self._host.name} true` must work without a prompt)"
        return f"{words} (install evotune there, and name its Python with python=PATH)"
