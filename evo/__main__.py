"""`evotune NAME ...`, which is `python -m evo.NAME ...`."""

import importlib
import sys
from argparse import ArgumentParser, RawDescriptionHelpFormatter

from evo import __version__

COMMANDS = {
    "init": "write a starter game and config, or one for your data file",
    "run": "tune a game",
    "export": "write a run's answer into your data file",
    "ask": "get games to play yourself",
    "tell": "give the result of such a game",
    "evaluate": "score settings, with no search",
    "compare": "compare tuners at equal budget",
    "plot": "redraw a run's figures, or overlay several runs",
    "replay": "watch a game, or save it as a GIF",
    "play": "play a built-in game from the keyboard",
    "ui": "open the control panel",
}


def main() -> None:
    listing = "\n".join(f"  {name:<10}{job}" for name, job in COMMANDS.items())
    parser = ArgumentParser(
        prog="evotune",
        description=f"Tune the parameters of noisy games.\n\n{listing}",
        formatter_class=RawDescriptionHelpFormatter,
    )
    parser.add_argument("--version", action="version", version=__version__)
    parser.add_argument("command", choices=COMMANDS, metavar="COMMAND", help="one of the above")
    command = parser.parse_args(sys.argv[1:2]).command
    importlib.import_module(f"evo.{command}").main(sys.argv[2:])


if __name__ == "__main__":
    main()
