"""Play a game from the keyboard. Give a run's folder to play with its tuned values."""

import secrets
from argparse import Namespace
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from evo.cli.exits import exit_with
from evo.cli.flags import SOURCE_HELP, add_setting_flags, assignments, parser_for


def main(argv: Sequence[str] | None = None) -> None:
    parser = parser_for("play", __doc__)
    add = parser.add_argument
    add("source", metavar="GAME", help=SOURCE_HELP)
    add("--seed", type=int, metavar="N", help="the game's own seed (default: a new one)")
    add("--out", type=Path, metavar="FILE.csv", help="for the log (default: a new file in runs/)")
    add("--player", default="", metavar="NAME", help="who plays, for the log")
    add_setting_flags(parser)
    exit_with(partial(_play, parser.parse_args(argv)))


def _play(args: Namespace) -> None:
    from evo.cli.jobs import show, stdout_kept_clean
    from evo.jobs.evaluation import check_game_seed
    from evo.viewer.csv_log import CsvLog
    from evo.viewer.playing import play
    from evo.viewer.replays import metrics_text
    from evo.viewer.sources import Origin, choose
    from evo.viewer.window import open_window

    seed = secrets.randbits(31) if args.seed is None else args.seed
    check_game_seed(seed)
    with stdout_kept_clean():
        origin = Origin(args.source, assignments(args.set, "--set"))
        (setting,) = choose([origin], args.setting, assignments(args.at, "--at"), most=1)
        values = origin.config.usual_values | setting.values
        csv_log = CsvLog(args.out, {**values, "player": args.player, "setting": setting.label})
        with open_window(otherwise="save a GIF with evo.replay --out replay.gif") as window:
            stages = play(setting, seed, window, csv_log)
        games = [{"seed": s.seed, "finished": s.over, "metrics": s.metrics} for s in stages]
    lines = [
        f"Seed {stage.seed}{'' if stage.over else ', unfinished'}: {metrics_text(stage.metrics)}"
        for stage in stages
    ]
    lines += [f"Saved {csv_log.path}"] if csv_log.path else []
    result = {"values": values, "games": games, "file": csv_log.path and str(csv_log.path)}
    show(args, result, "\n".join(lines) or "Nothing was played.")


if __name__ == "__main__":
    main()
