"""Write a starter game and its config, which run as they are."""

import shlex
import shutil
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from evo.cli.exits import exit_with
from evo.cli.flags import parser_for
from evo.core.errors import InputError

GAME, CONFIG = "my_game.py", "my_game.yaml"


def main(argv: Sequence[str] | None = None) -> None:
    parser = parser_for("init", __doc__)
    parser.add_argument("folder", nargs="?", type=Path, default=Path(), help="default: here")
    exit_with(partial(_write_starter, parser.parse_args(argv).folder))


def _write_starter(folder: Path) -> None:
    for name in (GAME, CONFIG):
        if (folder / name).exists():
            raise InputError(f"{folder / name} exists, and is left alone; name another folder")
    folder.mkdir(parents=True, exist_ok=True)
    for name in (GAME, CONFIG):
        shutil.copyfile(Path(__file__).with_name("starter") / name, folder / name)
    print(f"Wrote {folder / GAME} and {folder / CONFIG}. Now run:")
    print(f"  python -m evo.run {shlex.quote(str(folder / CONFIG))}")


if __name__ == "__main__":
    main()
