"""internals.py was written against these very files of SCOOP, and nothing else may touch them."""

import hashlib
import re
from pathlib import Path

import pytest
import scoop

READ = {
    "_comm/scoopzmq.py": "b5c84ef822744f0b",
    "_control.py": "721586a50ccf177a",
    "_types.py": "5fe0a4c01184a8f7",
    "bootstrap/__main__.py": "b5158c32481e781a",
    "broker/brokerzmq.py": "c6df883bfed114c3",
    "futures.py": "a09cecd4a4cf81b8",
    "utils.py": "152159fa2b8f4c16",
}


@pytest.mark.parametrize("name", READ)
def test_scoop_has_not_moved(name):
    source = (Path(scoop.__file__).parent / name).read_text(encoding="utf-8")
    assert hashlib.sha256(source.encode()).hexdigest()[:16] == READ[name], (
        f"scoop/{name} has changed: check evo/execution/scoop/internals.py against it"
    )


def test_one_module_imports_scoop(root):
    importing = re.compile(r"^\s*(from|import) scoop\b", re.MULTILINE)
    files = (root / "evo").rglob("*.py")
    assert [f.name for f in files if importing.search(f.read_text("utf-8"))] == ["internals.py"]
