"""Redraw a folder's report and save its figures. Give several runs to overlay their curves."""

from argparse import Namespace
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from evo.cli.exits import exit_with
from evo.cli.flags import parser_for
from evo.core.errors import InputError

FORMATS = ("png", "svg", "pdf")


def main(argv: Sequence[str] | None = None) -> None:
    parser = parser_for("plot", __doc__)
    add = parser.add_argument
    add("folders", nargs="+", type=Path, metavar="RUN_DIR", help="a run, finished or not")
    add("--format", action="append", type=str.lower, choices=FORMATS, help="default: png")
    add(
        "--out",
        type=Path,
        metavar="PATH",
        help="a folder for the figures (default: RUN_DIR/figures, or this one for an overlay); "
        "or a .png, .svg or .pdf file for the main figure alone",
    )
    exit_with(partial(_plot, parser.parse_args(argv)))


def _plot(args: Namespace) -> None:
    from evo.report.exporting import export_figures, export_overlay
    from evo.storage import Run

    runs = [Run(folder) for folder in args.folders]
    formats = list(dict.fromkeys(args.format or ["png"]))
    if args.out and args.out.suffix[1:].isalpha() and not args.out.is_dir():
        if (kind := args.out.suffix[1:].lower()) not in FORMATS or (args.format or [kind]) != [
            kind
        ]:
            raise InputError(
                f"--out {args.out}: give a folder, or a file that ends in .png, .svg or .pdf "
                "with no other --format"
            )
        formats = []
    if len(runs) > 1:
        paths = export_overlay(runs, args.out or Path(), formats)
    else:
        paths = export_figures(runs[0], args.out, formats)
    print(*paths, sep="\n")


if __name__ == "__main__":
    main()
