"""Write a starter game and its config, which run as they are."""

import json
import os
import shlex
import sys
from argparse import Namespace
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path
from string import Template

from evo.cli.exits import exit_with
from evo.cli.flags import MANY, parser_for
from evo.core.errors import InputError
from evo.datafiles.nodes import Declared

GAME, CONFIG = "my_game.py", "my_game.yaml"
STARTER = Path(__file__).with_name("starter")


def main(argv: Sequence[str] | None = None) -> None:
    parser = parser_for("init", __doc__)
    add = parser.add_argument
    add("folder", nargs="?", type=Path, default=Path(), help="default: here")
    add("--from", dest="data", type=Path, metavar="FILE", help="JSON, TOML, YAML or SPSA lines")
    add("--only", **MANY, metavar="PATTERN", help="tune just the names that fit, as in '*.hp'")
    add("--skip", **MANY, metavar="PATTERN", help="leave out the names that fit")
    exit_with(partial(_init, parser.parse_args(argv)))


def _init(args: Namespace) -> None:
    folder = args.folder
    if not args.data and (args.only or args.skip):
        raise InputError("--only and --skip pick values from a data file; add --from FILE")
    for name in (GAME, CONFIG):
        if os.path.lexists(folder / name):
            raise InputError(f"{folder / name} exists, and is left alone; name another folder")
    sys.stdout.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    texts = _from_data(args) if args.data else {name: _starter(name) for name in (GAME, CONFIG)}
    folder.mkdir(parents=True, exist_ok=True)
    for name, text in texts.items():
        with (folder / name).open("x", encoding="utf-8") as file:
            file.write(text)
    first = "Call your simulator in the first, check the second, and" if args.data else "Now"
    print(f"Wrote {folder / GAME} and {folder / CONFIG}. {first} run:")
    print(f"  python -m evo.run {shlex.quote(str(folder / CONFIG))}")
    if args.data:
        print("Then write the answer into your data:")
        print(f"  python -m evo.export RUN_FOLDER --into {shlex.quote(str(args.data))}")


def _from_data(args: Namespace) -> dict[str, str]:
    from evo.config.yaml_text import inline
    from evo.datafiles.document import Document
    from evo.datafiles.picking import pick

    picked = pick(Document(args.data), args.only, args.skip)
    notes = [f"Left out {_some(names)}: {why}." for why, names in picked.left_out.items()]
    if not picked.parameters:
        raise InputError("\n".join([f"{args.data}: there is no number to tune.", *notes]))
    for note in dict.fromkeys(each.note for each in picked.declared.values() if each.note):
        names = [name for name, each in picked.declared.items() if each.note == note]
        notes.append(f"{note}: {_some(names)}.")
    print(f"To tune: {_some(list(picked.parameters))}.", *notes, sep="\n")
    lines = [f"  {inline(name)}: {inline(each)}" for name, each in picked.parameters.items()]
    file = args.data.parent.resolve() / args.data.name
    data = Path(os.path.relpath(file, args.folder.resolve())).as_posix()
    game = Template(_starter("spsa_game.py.txt" if picked.declared else "data_game.py.txt"))
    config = Template(_starter("spsa_game.yaml.txt" if picked.declared else "data_game.yaml.txt"))
    schedule = "\n".join(f"#   {line}" for line in _spsa_options(picked.declared))
    return {
        GAME: game.substitute(data=json.dumps(data, ensure_ascii=False)),
        CONFIG: config.substitute(
            data=inline(data), parameters="\n".join(lines), schedule=schedule
        ),
    }


def _spsa_options(declared: Mapping[str, Declared]) -> Iterator[str]:
    """The YAML lines that give the `spsa` tuner each parameter's c_end and r_end."""
    from evo.config.yaml_text import inline

    for option in ("c_end", "r_end"):
        values = {name: getattr(each, option) for name, each in declared.items()}
        distinct = set(values.values())
        if option == "r_end" and len(distinct) == 1:  # a single c_end would mean a share
            yield f"{option}: {inline(distinct.pop())}"
        else:
            yield f"{option}:"
            yield from (f"  {inline(name)}: {inline(value)}" for name, value in values.items())


def _starter(name: str) -> str:
    return (STARTER / name).read_text("utf-8")


def _some(names: Sequence[str]) -> str:
    return ", ".join(names[:4]) + f" and {len(names) - 4:,} more" * (len(names) > 4)


if __name__ == "__main__":
    main()
