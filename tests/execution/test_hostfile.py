import os
import shlex
import sys
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from evo import InputError
from evo.execution.scoop.hostfile import Host, read_hosts
from evo.execution.scoop.link import agent_command

TEXT = "# the lab\n\nnode1 8  # big\n\tada@node-2.lab \n::1 slots=2 Python='/my env/python'\n"
HOSTS = [Host("node1", 8), Host("ada@node-2.lab"), Host("::1", 2, "/my env/python")]


def read(folder, text, encoding="utf-8"):
    (folder / "hosts").write_bytes(text.encode(encoding))
    return read_hosts(folder / "hosts")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("end", ["\n", "\r\n", "\N{NO-BREAK SPACE} \r"])
def test_a_hostfile_however_it_was_saved(tmp_path, encoding, end):
    assert read(tmp_path, TEXT.replace("\n", end), encoding) == HOSTS


def test_repeats_add_up(tmp_path):
    assert read(tmp_path, "a\nb 2\nA\na\nb 3 python=p") == [Host("a", 3), Host("b", 5, "p")]


@pytest.mark.parametrize(
    "line",
    ["-oProxyCommand=x", "me@-oX", "a;b", "$(b)", "a:22", "a 0", "a two", "a 2 3", "a python=-i"],
)
def test_a_bad_line_is_refused_by_its_number(tmp_path, line):
    with pytest.raises(InputError, match="hosts, line 2: "):
        read(tmp_path, f"good\n{line}\n")


@pytest.mark.parametrize(
    ("text", "problem"),
    [("# none\n", "no host"), ("a 4000\nb 97", "4096 workers"), ("a\n" * 10**6, "at most 1 MiB")],
    ids=["empty", "workers", "bytes"],
)
def test_a_hostfile_past_its_limits(tmp_path, text, problem):
    with pytest.raises(InputError, match=problem):
        read(tmp_path, text)


@given(st.text(min_size=1).filter(lambda text: not text.startswith("~/")))
def test_a_python_reaches_the_remote_shell_as_one_word(python):
    *options, name, script = agent_command(Host("far-node", python=python), Path("/broker"))
    assert (options[-1], name) == ("--", "far-node")
    assert shlex.split(script)[2:4] == [python, "-P"]
    assert not [option for option in options if "HostKey" in option or "KnownHosts" in option]


@pytest.fixture
def job(tmp_path, monkeypatch):
    for name in ("SLURM_NODELIST", "PBS_ENVIRONMENT", "PE_HOSTFILE"):
        monkeypatch.delenv(name, raising=False)
    return tmp_path / "auto"


def test_hosts_from_slurm(job, tmp_path, monkeypatch):
    (tmp_path / "scontrol").write_text("#!/bin/sh\nprintf 'n1\\nn2\\nn3\\n'\n")
    (tmp_path / "scontrol").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path), prepend=os.pathsep)
    monkeypatch.setenv("SLURM_NODELIST", "n[1-3]")
    monkeypatch.setenv("SLURM_TASKS_PER_NODE", "4(x2),1")
    assert read_hosts(job) == [Host("n1", 4), Host("n2", 4), Host("n3", 1)]


def test_hosts_from_pbs(job, tmp_path, monkeypatch):
    (tmp_path / "nodes").write_text("n1\nn2\nn1\n")
    monkeypatch.setenv("PBS_ENVIRONMENT", "PBS_BATCH")
    monkeypatch.setenv("PBS_NODEFILE", str(tmp_path / "nodes"))
    assert read_hosts(job) == [Host("n1", 2, sys.executable), Host("n2", 1, sys.executable)]


def test_no_allocation_outside_a_job(job):
    with pytest.raises(InputError, match="inside a SLURM or PBS job"):
        read_hosts(job)
