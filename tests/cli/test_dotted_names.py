import json
import sys

import pytest

from evo.adapters.programs import fill


@pytest.mark.parametrize(
    ("flags", "scores"),
    [
        ([], [92]),
        (["--set", "fixed.mage.hp=3"], [93]),
        (["--set", "parameters.knight.hp.default=50"], [52]),
        (["--at", "knight.hp=10"], [12]),
        (["--sweep", "knight.hp=10,20"], [12, 22]),
        (["--sweep", "knight.hp=10:30:3"], [12, 22, 32]),
    ],
)
def test_flags_and_placeholders_take_dotted_names(project, flags, scores):
    project.write("sum.py", "import sys; print(sum(map(int, sys.argv[1:])))")
    config = {
        "game": {"command": [sys.executable, "-S", "sum.py", "{knight.hp}", "{mage.hp}"]},
        "fixed": {"mage.hp": 2},
        "parameters": {"knight.hp": {"type": "int", "low": 1, "high": 100, "default": 90}},
    }
    project.write("c.yaml", json.dumps(config))
    result = project.result("evaluate", "c.yaml", "--games", 2, "--workers", 1, *flags)
    assert [each["metrics"]["score"]["mean"] for each in result["settings"].values()] == scores


def test_double_braces_keep_a_dotted_name_and_leave_other_text_alone():
    command = ["{a.b}", "{{a.b}}", "{{.Name}}", "{x.y}"]
    assert fill(command, {"a.b": 1}, ["a.b"]) == ["1", "{a.b}", "{{.Name}}", "{x.y}"]
