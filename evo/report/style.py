"""The one look of every figure. The colours are Okabe and Ito's, which suit colour-blind eyes."""

import itertools
import logging
import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

import matplotlib
from matplotlib.font_manager import fontManager

BLUE, ORANGE, GREEN, RED = "#0072b2", "#e69f00", "#009e73", "#d55e00"
SKY, PINK = "#56b4e9", "#cc79a7"
INK, GREY, PALE = "#1c2530", "#66707c", "#e6e9ed"

ANSWER = RED

_WIDER_SCRIPTS = (
    "Noto Sans CJK JP",
    "Noto Sans CJK SC",
    "WenQuanYi Zen Hei",
    "Droid Sans Fallback",
    "Arial Unicode MS",
    "Hiragino Sans",
    "Microsoft YaHei",
    "Yu Gothic",
    "Malgun Gothic",
    "Nirmala UI",
    "Noto Sans Devanagari",
    "Noto Sans Thai",
)

_SETTINGS: dict[Any, Any] = {
    "text.parse_math": False,
    "text.color": INK,
    "font.size": 9.5,
    "figure.titlesize": "medium",
    "figure.titleweight": "bold",
    "axes.edgecolor": GREY,
    "axes.labelcolor": INK,
    "axes.linewidth": 0.7,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.spines.left": False,
    "axes.grid": True,
    "axes.grid.axis": "y",
    "axes.axisbelow": True,
    "grid.color": PALE,
    "xtick.color": GREY,
    "ytick.color": GREY,
    "xtick.major.size": 3,
    "ytick.left": False,
    "ytick.major.pad": 1,
    "lines.linewidth": 1.6,
    "legend.frameon": False,
    "legend.handlelength": 1.7,
    "legend.handletextpad": 0.5,
    "legend.columnspacing": 1.3,
    "savefig.dpi": 200,
    "svg.fonttype": "none",  # the browser sets the text, so every script shows
    "svg.hashsalt": "evotune",
    "pdf.fonttype": 42,
}

_DRAWING = threading.Lock()  # matplotlib's settings are global, and the panel draws in threads


def series_looks() -> Iterator[dict[str, Any]]:
    """A colour, dash and marker for each of several lines, so that none rests on colour alone."""
    colours = itertools.cycle([BLUE, RED, GREEN, ORANGE, PINK, SKY, INK])
    dashes = itertools.cycle(["-", "--", "-.", ":"])
    for colour, dash, marker in zip(colours, dashes, itertools.cycle("os^Dv")):
        yield {"color": colour, "linestyle": dash, "marker": marker}


@contextmanager
def house_style() -> Iterator[None]:
    """Our settings in place of the user's, who gets them back afterwards."""
    with _DRAWING, matplotlib.rc_context(), warnings.catch_warnings():
        warnings.filterwarnings("ignore", r"Glyph \d+ .* missing from")
        matplotlib.rcdefaults()
        matplotlib.rcParams.update(_SETTINGS | {"font.family": _fonts()})
        yield


@cache
def _fonts() -> list[str]:
    """The fallbacks seldom have a bold face, of which matplotlib would complain at each use."""
    log = logging.getLogger("matplotlib.font_manager")
    log.addFilter(lambda said: not any(name in said.getMessage() for name in _WIDER_SCRIPTS))
    installed = {font.name for font in fontManager.ttflist}
    return ["sans-serif", *(name for name in _WIDER_SCRIPTS if name in installed)]
