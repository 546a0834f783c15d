"""The panel's server: on loopback, with every route and socket behind the token."""

import secrets
import socket
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import parse_qs

import uvicorn
from fastapi import FastAPI
from fastapi.responses import HTMLResponse, PlainTextResponse, RedirectResponse, Response
from nicegui import app, ui
from starlette.types import ASGIApp, Receive, Scope, Send
from starlette.websockets import WebSocketClose

from evo.core.errors import InputError
from evo.panel.launcher import Launcher
from evo.panel.page import build_page
from evo.report import report_html
from evo.storage import Run

LOOPBACK = "127.0.0.1"


@dataclass
class TokenGate:
    """Passes only requests under `/TOKEN/`, and sends the printed `/?token=TOKEN` there.

    A cookie would not do: browsers hand those to every other port of this machine as well.
    """

    app: ASGIApp
    token: str

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        await self._answerer(scope)(scope, receive, send)

    def _answerer(self, scope: Scope) -> ASGIApp:
        if scope["type"] == "lifespan" or self._is_token(scope["path"][1:].partition("/")[0]):
            return self.app
        if scope["type"] == "websocket":
            return WebSocketClose()
        offered = parse_qs(scope["query_string"].decode("latin-1")).get("token", [""])[0]
        if self._is_token(offered):
            return RedirectResponse(f"/{self.token}/")
        return PlainTextResponse("Open the whole address that evo.ui printed.", status_code=403)

    def _is_token(self, text: str) -> bool:
        return secrets.compare_digest(text.encode(errors="replace"), self.token.encode())


def serve(folder: Path, port: int, workers: int | None) -> None:
    """Print the address, and serve until Ctrl-C. A run under way is then stopped, and resumable."""
    try:
        listener = socket.create_server((LOOPBACK, port))
    except (OSError, OverflowError) as error:
        raise InputError(f"--port {port}: {error}; choose another, or leave it out") from None
    token, launcher = secrets.token_urlsafe(24), Launcher(folder, workers)
    _add_routes(launcher)
    outer = FastAPI(openapi_url=None)
    ui.run_with(outer, mount_path=f"/{token}", title="evotune", show_welcome_message=False)
    config = uvicorn.Config(
        TokenGate(outer, token), log_level="warning", workers=1, timeout_graceful_shutdown=2
    )
    address = f"http://{LOOPBACK}:{listener.getsockname()[1]}/?token={token}"
    print(f"Control panel: {address}\nCtrl-C closes it.", flush=True)
    try:
        uvicorn.Server(config).run([listener])
    finally:
        launcher.close()


def _add_routes(launcher: Launcher) -> None:
    @ui.page("/", response_timeout=30, reconnect_timeout=30)
    def page() -> None:
        build_page(launcher)

    @app.get("/report/{name}")
    def report(name: str) -> Response:
        try:
            if folder := launcher.runs().get(name):
                return HTMLResponse(report_html(Run(folder)))
            raise InputError("there is no such run")
        except InputError as error:
            return PlainTextResponse(str(error), status_code=404)
