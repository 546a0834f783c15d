"""Machines of the tests' own making: network namespaces, with a real sshd and throwaway keys."""

import os
import shutil
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import psutil
import pytest

ROOT = Path(__file__).parents[2]  # the hosts must run this checkout, whichever one is installed
SSHD = "/usr/sbin/sshd"
HOSTS = {"alpha": "10.77.1", "beta": "10.77.2"}


def sh(*command):
    return subprocess.run(
        list(map(str, command)), check=True, capture_output=True, text=True
    ).stdout


class Machine:
    """A network and a view of the disk of its own, kept by a process that waits on its stdin."""

    def __init__(self, folder, hidden=None):
        self.tmp = folder
        folder.mkdir()
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        keep = ["unshare", "--net", "--mount", "sh", "-c", "echo; exec cat"]
        self.holder = subprocess.Popen(keep, **pipes)
        self.holder.stdout.readline()
        self.enter = ["nsenter", "--target", str(self.holder.pid), "--net", "--mount"]
        self._network = Path(f"/proc/{self.holder.pid}/ns/net").readlink()
        self.sshd = None
        self.run("ip", "link", "set", "lo", "up")
        if hidden:
            self.run("mount", "-t", "tmpfs", "none", hidden)

    def run(self, *command):
        return sh(*self.enter, *command)

    def processes(self):
        found = []
        for process in psutil.process_iter():
            with suppress(OSError):
                if Path(f"/proc/{process.pid}/ns/net").readlink() == self._network:
                    found.append(process)
        return found

    def leftovers(self):
        """The processes and temporary files that a run has here."""
        own = {self.holder.pid, self.sshd and self.sshd.pid}
        return [*(p for p in self.processes() if p.pid not in own), *self.tmp.glob("evotune*")]

    def listeners(self):
        return [line.split()[4] for line in self.run("ss", "-Hlntu").splitlines()]

    def close(self):
        for process in self.processes():
            with suppress(psutil.Error):
                process.kill()
        for child in filter(None, (self.holder, self.sshd)):
            child.communicate()


class Cluster:
    """An origin with a cable to each of two hosts, which cannot see the folder `hidden`."""

    def __init__(self, folder, hidden):
        self.folder, self.machines = folder, {}
        self._hidden = hidden

    def build(self):
        folder = self.folder
        for key in ("host_key", "user_key"):
            sh("ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", folder / key)
        self.origin = self.machines["origin"] = Machine(folder / "origin")
        for name, net in HOSTS.items():
            self._add_host(name, net)
        key = (folder / "host_key.pub").read_text()
        (folder / "known_hosts").write_text(f"10.77.*.2 {key}")
        names = "".join(f"Host {name}\n HostName {net}.2\n" for name, net in HOSTS.items())
        (folder / "ssh_config").write_text(
            f"{names}Host unplugged\n HostName 10.77.9.2\n"
            "Host stranger\n HostName 10.77.1.2\n HostKeyAlias stranger\n"
            f"Host *\n IdentityFile {folder}/user_key\n IdentityAgent none\n"
            f" UserKnownHostsFile {folder}/known_hosts\n KexAlgorithms curve25519-sha256\n"
        )
        (folder / "bin").mkdir()
        ssh = folder / "bin" / "ssh"  # as ssh takes no notice of $HOME
        ssh.write_text(f'#!/bin/sh\nexec {shutil.which("ssh")} -F {folder}/ssh_config "$@"\n')
        ssh.chmod(0o755)

    def _add_host(self, name, net):
        folder = self.folder
        host = self.machines[name] = Machine(folder / name, self._hidden)
        peer = ["peer", "name", "eth0", "netns", host.holder.pid]
        self.origin.run("ip", "link", "add", name, "type", "veth", *peer)
        for machine, device, end in ((self.origin, name, 1), (host, "eth0", 2)):
            machine.run("sh", "-ec", f"ip a add {net}.{end}/24 dev {device}; ip l set {device} up")
        host.run("sh", "-ec", "mount -t tmpfs -o mode=755 none /run; mkdir /run/sshd")
        cache = os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")
        (folder / f"{name}.conf").write_text(
            f"ListenAddress {net}.2\nHostKey {folder}/host_key\nStrictModes no\nPidFile none\n"
            f"AuthorizedKeysFile {folder}/user_key.pub\nPasswordAuthentication no\n"
            f"ClientAliveInterval 5\nSetEnv HOME={host.tmp} TMPDIR={host.tmp} "
            f"XDG_CACHE_HOME={cache} MACHINE={name} PYTHONPATH={ROOT}\n"
        )
        sshd = [*host.enter, SSHD, "-D", "-e", "-f", folder / f"{name}.conf"]
        with (folder / f"{name}.log").open("w") as log:
            host.sshd = subprocess.Popen(sshd, stderr=log)
        while not host.listeners():
            assert host.sshd.poll() is None, (folder / f"{name}.log").read_text()

    def start(self, *arguments):
        """Python on the origin, in the current directory."""
        path = f"{self.folder / 'bin'}:{os.environ['PATH']}"
        return subprocess.Popen(
            [*self.origin.enter, f"--wdns={Path.cwd()}", sys.executable, *map(str, arguments)],
            env=os.environ | {"PATH": path, "TMPDIR": str(self.origin.tmp), "MACHINE": "origin"},
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
        )

    def set_link(self, host, state):
        """From the host's end, so that the origin's packets vanish with no error."""
        self.machines[host].run("ip", "link", "set", "eth0", state)

    def leftovers(self):
        return [left for machine in self.machines.values() for left in machine.leftovers()]


@pytest.fixture
def cluster(project, tmp_path_factory):
    if sys.platform != "linux" or os.geteuid() != 0:
        pytest.skip("making network namespaces and running sshd needs root, on Linux")
    for program in (SSHD, "ssh", "ip", "unshare", "nsenter"):
        if not shutil.which(program):
            pytest.skip(f"{program} is missing; .ci/run installs it")
    if subprocess.run(["unshare", "--net", "--mount", "true"], capture_output=True).returncode:
        pytest.skip("this root may not make namespaces")
    made = Cluster(tmp_path_factory.mktemp("cluster"), project.folder)
    try:
        made.build()
        yield made
    finally:
        for machine in made.machines.values():
            machine.close()


@pytest.fixture
def native(root):
    """Starts `python -m scoop`, in a network of its own as it listens on every interface."""
    private = ["unshare", "--net"] if os.geteuid() == 0 else ["unshare", "--net", "--map-root-user"]
    private += ["sh", "-ec", 'ip link set lo up; exec "$@"', "-"]
    if not shutil.which("unshare") or subprocess.run([*private, "true"]).returncode:
        pytest.skip("the native launcher is run only in a network namespace, and none can be made")

    started = []

    def start(command, *arguments, workers=2):
        launcher = [sys.executable, "-m", "scoop", "-q", "-n", workers, root / f"evo/{command}.py"]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        line = [*private, *map(str, [*launcher, *arguments])]
        started.append(subprocess.Popen(line, text=True, process_group=0, **pipes))
        return started[-1]

    yield start
    for process in started:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()


class Puppet:
    """A noisy game with a map, which a test can slow down or hold up by files in `strings`."""

    GAME = """
        import os, random, time
        from pathlib import Path
        from rules import score

        STRINGS = Path({strings!r})

        def play(params, seed):
            if (STRINGS / "slow").exists():
                (STRINGS / f"worker-{{os.getppid()}}").write_text(os.environ.get("MACHINE", ""))
                time.sleep(0.03)
            if (STRINGS / "hold").exists():
                hold()
            print("chatter")
            return score(params["x"], float(Path(params["map"]).read_text())) + random.gauss(0, 0.1)

        def hold():
            held = STRINGS / f"held-{{os.getppid()}}"
            try:
                (STRINGS / "hold").rename(held)
            except FileNotFoundError:
                return
            while held.exists():
                time.sleep(0.02)
    """
    CONFIG = """
        game: game.py
        fixed: {map: maps/peak.txt}
        parameters: {x: {type: float, low: 0, high: 1}}
        tuner: {name: ga, population: 8, generations: 400, games: 2}
        budget: 4000
        test_games: 40
        seed: 3
    """

    def __init__(self, project, strings):
        self.project, self.strings = project, strings
        (project.folder / "maps").mkdir()
        project.write("maps/peak.txt", "0.3")
        project.write("rules.py", "def score(x, peak):\n    return -((x - peak) ** 2)\n")
        project.write("game.py", self.GAME.format(strings=str(strings)))
        project.write("config.yaml", self.CONFIG)
        (strings / "slow").touch()

    def hurry(self):
        (self.strings / "slow").unlink(missing_ok=True)

    def workers(self, host=None):
        """The living workers that have played a game."""
        marks = [m for m in self.strings.glob("worker-*") if host in (None, m.read_text())]
        pids = (int(mark.name.partition("-")[2]) for mark in marks)
        return {pid for pid in pids if not self.project.is_gone(pid)}

    def hold(self):
        """Stop one game in its tracks, and return its worker."""
        (self.strings / "hold").touch()
        self.project.wait_for(lambda: any(self.strings.glob("held-*")))
        return int(next(self.strings.glob("held-*")).name.partition("-")[2])

    def release(self):
        for held in self.strings.glob("held-*"):
            held.unlink()

    def batches(self, out="out"):
        log = self.project.folder / out / "evaluations.jsonl"
        return log.read_bytes().count(b"\n") if log.exists() else 0

    def wait_for_batches(self, more=2):
        goal = self.batches() + more
        self.project.wait_for(lambda: self.batches() >= goal)

    def assert_as_if_serial(self, *changes):
        self.hurry()
        self.project.evo(
            "run", "config.yaml", "--workers=1", "--out=serial", "--no-report", *changes
        )
        ours, serial = self.project.snapshot("out"), self.project.snapshot("serial")
        for name in ("result.json", "evaluations.jsonl", "history.csv"):
            assert ours[name] == serial[name], name


@pytest.fixture
def puppet(project, tmp_path_factory):
    made = Puppet(project, tmp_path_factory.mktemp("strings"))
    yield made
    made.hurry()
    made.release()
