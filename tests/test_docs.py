"""The manual's examples, followed word for word, and every shipped config."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import evo
from evo.config import Config, load_config
from evo.config.loading import shipped_configs

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def blocks(page):
    """Each fenced block: its language, the file that it is saved as (if any), and its text."""
    text = (ROOT / "docs" / page).read_text(encoding="utf-8")
    return re.findall(r'^```(\w+)(?: title="(.+?)")?\n(.*?)^```', text, re.M | re.S)


FOLLOWED = ["own-game.md", "evaluate.md", "python.md", "ask-and-tell.md", "data-files.md"]
FOLLOWED += ["balance.md", "engines.md"]


@pytest.mark.parametrize("page", FOLLOWED)
def test_a_page_can_be_followed(project, page):
    env = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    shutil.copytree(ROOT / "examples", project.folder / "examples")
    script = []
    for language, name, text in blocks(page):
        if name:
            project.write(name, text)
        elif language == "sh":
            subprocess.run(["sh", "-ec", text], env=env, check=True)
        elif language == "python":
            script.append(text)
    subprocess.run([sys.executable, "-c", "".join(script)], check=True)
    assert list(project.folder.glob("runs/*/result.json"))


def test_the_reference_has_every_key_and_a_valid_example(project):
    reference = (ROOT / "docs/config.md").read_text(encoding="utf-8")
    assert not [key for key in Config.model_fields if f"`{key}`" not in reference]
    project.write("c.yaml", "game: g.py\n" + blocks("config.md")[0][2])
    assert len(load_config("c.yaml").parameters) == 6


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        file = page.parent / target if target else page
        assert file.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", file.read_text("utf-8"), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings]


@pytest.mark.parametrize("name", shipped_configs())
def test_a_shipped_config_runs(project, name):
    config = load_config(name)
    small = {"test_games": 4, "budget": 120}
    if config.tuners:
        result = evo.compare_config(name, small | {"repeats": 2})
        assert result.tuners.keys() == config.tuners.keys()
    elif config.parameters:
        assert evo.run_config(name, small).best.keys() <= config.parameters.keys()
    else:
        assert evo.evaluate_config(name, small).settings
