"""Watch one game in a window, or save it as a GIF. Several settings stand side by side."""

from argparse import Namespace
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from evo.cli.exits import exit_with
from evo.cli.flags import MANY, SOURCE_HELP, add_setting_flags, assignments, parser_for


def main(argv: Sequence[str] | None = None) -> None:
    parser = parser_for("replay", __doc__)
    add = parser.add_argument
    add("sources", nargs="+", metavar="SOURCE", help=SOURCE_HELP)
    add(
        "--seed", type=int, metavar="N", help="the game's own seed (default: the first test game's)"
    )
    add("--out", type=Path, metavar="FILE.gif", help="save a GIF, and open no window")
    add("--versus", **MANY, metavar="NAME=VALUE", help="beside it, the same with this value")
    add("--start", type=float, default=0, metavar="SECONDS", help="begin so far into the game")
    add("--speed", type=float, metavar="X", help="a multiple of the game's own speed")
    add_setting_flags(parser)
    exit_with(partial(_replay, parser.parse_intermixed_args(argv)))


def _replay(args: Namespace) -> None:
    from evo.cli.jobs import show, stdout_kept_clean
    from evo.viewer.playback import play_back
    from evo.viewer.replays import watch
    from evo.viewer.window import open_window

    with stdout_kept_clean():
        replay = watch(
            *args.sources,
            seed=args.seed,
            settings=args.setting,
            at=assignments(args.at, "--at"),
            versus=assignments(args.versus, "--versus"),
            changes=assignments(args.set, "--set"),
            start=args.start,
            speed=args.speed,
        )
        result, text = replay.to_dict(), repr(replay)
        if args.out:
            result["file"] = str(replay.save(args.out))
            text += f"\nSaved {args.out}\n{replay.cut.remark()}".rstrip()
        else:
            with open_window(otherwise="save a GIF with --out replay.gif") as window:
                play_back(replay, window)
    show(args, result, text)


if __name__ == "__main__":
    main()
