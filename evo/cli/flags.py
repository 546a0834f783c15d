"""The flags that several commands take, each defined once."""

from argparse import ArgumentParser, RawDescriptionHelpFormatter
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from evo.execution.scoop import adapt_to_native_launcher

SOURCE_HELP = "a run's folder, a config, treasure_hunt, ant_hunter or a game's Python file"
MANY: dict[str, Any] = {"action": "append", "default": []}


def parser_for(command: str, description: str | None) -> ArgumentParser:
    adapt_to_native_launcher()  # here, as `--help` and a bad flag exit too
    return ArgumentParser(
        prog=f"python -m evo.{command}",
        description=description,
        formatter_class=RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )


def add_change_flags(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--set",
        **MANY,
        metavar="KEY=VALUE",
        help="change the config, as in --set tuner.population=20; null removes a key",
    )


def add_job_flags(parser: ArgumentParser) -> None:
    """The arguments of a command that plays games and writes a folder."""
    add = parser.add_argument
    add("config", nargs="?", type=Path, metavar="CONFIG", help="a YAML file")
    add("--out", type=Path, metavar="DIR", help="an empty folder (default: a new one under runs/)")
    add("--resume", type=Path, metavar="DIR", help="go on with the work in this folder")
    add("--trust-log", action="store_true", help="resume a changed game without checking it")
    add("--seed", type=int, metavar="N", help="the seed that all others come from")
    add_change_flags(parser)
    add("--workers", type=int, metavar="N", help="games at a time (default: all usable cores)")
    add("--hosts", type=Path, metavar="FILE", help="play on these over ssh; auto: a job's own")
    add("--no-report", action="store_true", help="skip the figures and the page")
    add("--json", action="store_true", help="print the result alone on stdout, as JSON")


def add_setting_flags(parser: ArgumentParser) -> None:
    """The flags that `replay` and `play` share."""
    add = parser.add_argument
    add("--setting", **MANY, metavar="LABEL", help="best, default, or a label in the config")
    add("--at", **MANY, metavar="NAME=VALUE", help="a value to play with")
    add_change_flags(parser)
    add("--json", action="store_true", help="print the result alone on stdout, as JSON")


def assignments(texts: Iterable[str], flag: str) -> dict[str, Any]:
    from evo.config import parse_assignment

    return dict(parse_assignment(text, flag) for text in texts)
