"""Open the control panel: a page on this machine for editing, running and watching a config."""

import importlib.util
from argparse import Namespace
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from evo.cli.exits import exit_with
from evo.cli.flags import parser_for
from evo.core.errors import InputError


def main(argv: Sequence[str] | None = None) -> None:
    parser = parser_for("ui", __doc__)
    parser.add_argument("--port", type=int, default=0, metavar="N", help="default: any free port")
    parser.add_argument("--workers", type=int, metavar="N", help="games at a time, for each run")
    exit_with(partial(_serve, parser.parse_args(argv)))


def _serve(args: Namespace) -> None:
    if importlib.util.find_spec("nicegui") is None:
        raise InputError(
            'the control panel needs NiceGUI: run pip install ".[ui]" in your clone of evotune'
        )
    from evo.panel.server import serve

    serve(Path.cwd(), args.port, args.workers)


if __name__ == "__main__":
    main()
