"""The panel as a user meets it: `python -m evo.ui`, driven in headless Chromium."""

import os
import re
import shutil
import signal
import subprocess
import sys
from contextlib import closing
from http.client import HTTPConnection
from types import SimpleNamespace
from urllib.parse import urlsplit

import psutil
import pytest
from playwright.sync_api import expect, sync_playwright

import evo
from evo.config import load_config

CHROMIUM = os.environ.get("CHROMIUM") or shutil.which("chromium")
OFFLINE = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
UPGRADE = {
    "Connection": "Upgrade",
    "Upgrade": "websocket",
    "Sec-WebSocket-Version": "13",
    "Sec-WebSocket-Key": "MDEyMzQ1Njc4OWFiY2RlZg==",
}
ODD = "<script>`${a}`$\\frac$.=1+1 é速"

GATED_GAME = """
import pathlib, time

def play(params, seed):
    played = pathlib.Path("played")
    with played.open("a") as tally:
        tally.write("x")
    while played.stat().st_size > 30 and not pathlib.Path("go").exists():
        time.sleep(0.02)
    return {name: value + seed % 7 for name, value in params.items()}
"""
GATED_CONFIG = f"""
game: gated.py
parameters: {{'{ODD}': {{type: int, low: 1, high: 9}}}}
objective: {{maximize: '{ODD}'}}
tuner: {{name: ga, population: 6, generations: 6, games: 2, elitism: 1}}
test_games: 10
"""

expect.set_options(timeout=60_000)


@pytest.fixture(scope="module")
def panel(tmp_path_factory, pytestconfig):
    folder = tmp_path_factory.mktemp("panel")
    (folder / "configs").mkdir()
    shutil.copy(pytestconfig.rootpath / "configs" / "paper.yaml", folder / "configs")
    (folder / "gated.py").write_text(GATED_GAME)
    (folder / "gated.yaml").write_text(GATED_CONFIG, encoding="utf-8")
    line = [sys.executable, "-m", "evo.ui", "--workers", "1"]
    with subprocess.Popen(line, cwd=folder, stdout=subprocess.PIPE, text=True) as server:
        try:
            address = re.search(r"http://\S+", server.stdout.readline())[0]
            yield SimpleNamespace(folder=folder, address=address, pid=server.pid)
        finally:
            server.send_signal(signal.SIGINT)
    assert server.returncode == 130


@pytest.fixture(scope="module")
def browser():
    if not CHROMIUM and not os.environ.get("CI"):
        pytest.skip("install chromium, or set CHROMIUM to a browser's path")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=OFFLINE)


@pytest.fixture
def page(browser, panel):
    with browser.new_context() as context:
        page, asked, errors = context.new_page(), [], []
        context.on("request", lambda request: asked.append(request.url))
        page.on("pageerror", errors.append)
        page.goto(panel.address)
        page.wait_for_function("window.did_handshake")
        yield page
    assert not errors
    assert {urlsplit(url).hostname for url in asked} <= {"127.0.0.1", None}


def button(page, name):
    return page.get_by_text(name, exact=True)


def choose(page, label, option):
    page.locator(".q-select").filter(has=page.get_by_text(label, exact=True)).click()
    page.get_by_role("option", name=option, exact=True).click()


def status(url, headers=None):
    parts = urlsplit(url)
    with closing(HTTPConnection(parts.netloc)) as connection:
        connection.request("GET", f"{parts.path}?{parts.query}", headers=headers or {})
        return connection.getresponse().status


def test_from_the_form_to_the_report_and_a_replay(page, panel):
    alert = page.get_by_role("alert")
    page.get_by_label("tuner.population").fill("3")
    expect(alert).to_contain_text("elitism (4) is above the population (3)")
    expect(page.get_by_role("button", name="Start")).to_be_disabled()
    page.get_by_label("tuner.population").fill("12")
    page.get_by_label("tuner.generations").fill("5")
    choose(page, "selection", "tournament")

    page.get_by_label("parameters.obstacle_radius.low").fill("-5")
    button(page, "Start").click()
    expect(alert).to_contain_text("configs/paper.yaml: parameters")  # the game's own check

    page.get_by_label("parameters.obstacle_radius.low").fill("20")
    button(page, "Start").click()
    expect(page.get_by_role("status")).to_contain_text("Finished")
    (folder,) = panel.folder.glob("runs/paper-*")
    result = evo.load(folder)
    assert result.games["search"] == 12 * 5 * 10
    assert result.config.tuner["selection"] == "tournament"
    assert result.config.parameters["obstacle_radius"].low == 20
    answer = result.conclusion
    expect(page.get_by_text(answer)).to_be_visible()
    row = f"obstacle_radius {result.best['obstacle_radius']}"
    expect(page.get_by_role("row", name=row)).to_be_visible()
    expect(page.locator("svg").get_by_text("answer, tested")).to_be_visible()

    button(page, "Save").click()
    expect(page.get_by_text("Saved configs/paper-edited.yaml")).to_be_visible()
    saved = load_config(panel.folder / "configs" / "paper-edited.yaml")
    assert (saved.tuner["population"], saved.parameters) == (12, result.config.parameters)

    with page.expect_popup(timeout=60_000) as popup:
        button(page, "Open report").click()
    report = popup.value
    expect(report.get_by_text(answer).first).to_be_visible()
    report.set_viewport_size({"width": 360, "height": 700})
    report.wait_for_load_state()
    assert report.evaluate("document.documentElement.scrollWidth") <= 360
    assert min(report.evaluate("[...document.images].map(image => image.naturalWidth)")) > 0
    report.close()

    button(page, "Replay").click()
    expect(page.get_by_alt_text("Replay")).to_be_visible()
    assert page.get_by_alt_text("Replay").get_attribute("src").startswith("data:image/gif")


def test_a_run_is_watched_stopped_and_resumed_to_the_same_result(page, panel, tmp_path):
    choose(page, "Config", "gated.yaml")
    expect(page.get_by_text(ODD, exact=True)).to_be_visible()
    button(page, "Start").click()
    expect(page.get_by_role("status")).to_have_text("Running: 24 games")
    page.reload()
    page.wait_for_function("window.did_handshake")
    button(page, "Stop").click()
    expect(page.get_by_role("status")).to_have_text("Stopped: 24 games")
    (panel.folder / "go").touch()
    button(page, "Resume").click()
    expect(page.get_by_role("status")).to_contain_text("Finished")
    expect(page.get_by_role("cell", name=ODD)).to_be_visible()
    expect(page.locator("svg").get_by_text(f"{ODD} (higher is better)")).to_be_visible()
    button(page, "Replay").click()
    expect(page.get_by_role("alert")).to_contain_text("open_scene")

    (folder,) = panel.folder.glob("runs/gated-*")
    line = [sys.executable, "-m", "evo.run", "gated.yaml", "--no-report", "--workers", "1"]
    subprocess.run([*line, "--out", tmp_path], cwd=panel.folder, check=True)
    assert evo.load(folder).to_dict() == evo.load(tmp_path).to_dict()


def test_every_route_and_socket_needs_the_token(panel):
    origin, token = panel.address.split("/?token=")
    sockets = "/_nicegui_ws/socket.io/?EIO=4&transport="
    assert status(panel.address) == 307
    assert status(f"{origin}/{token}{sockets}polling") == 200
    assert status(f"{origin}/{token}{sockets}websocket", UPGRADE) == 101
    assert status(f"{origin}/{token}/report/nothing") == 404
    for start in ("", "/wrong", f"/{token[:-1]}", f"/{token}x", "/%C3%A9"):
        for path in ("/", "/?token=", "/?token=%C3%A9", "/report/x", f"{sockets}polling"):
            assert status(origin + start + path) == 403
        assert status(f"{origin}{start}{sockets}websocket", UPGRADE) == 403


def test_it_listens_on_loopback_only(panel):
    sockets = psutil.Process(panel.pid).net_connections()
    assert [s.laddr.ip for s in sockets if s.status == psutil.CONN_LISTEN] == ["127.0.0.1"]
