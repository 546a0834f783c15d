"""What a page is made of, and its HTML. All text is plain until the template escapes it."""

import base64
from collections.abc import Sequence
from dataclasses import dataclass

import jinja2

from evo.report.chart import Chart

MOST_ROWS = 300
OPEN_ROWS = 20  # of a folded table

_TEMPLATES = jinja2.Environment(
    loader=jinja2.PackageLoader("evo.report"), autoescape=True, trim_blocks=True, lstrip_blocks=True
)


@dataclass(frozen=True)
class Table:
    """Rows of text. The first cell of each names the row. A `fold` is a line that opens it."""

    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    fold: str = ""


@dataclass(frozen=True)
class ShellLine:
    line: str


Block = str | Table | ShellLine | list[Chart]


@dataclass(frozen=True)
class Section:
    """Paragraphs, tables, commands and groups of charts, under a heading.

    A notebook shows a page's first two sections, and goes on for as long as each `is_summary`.
    """

    heading: str
    blocks: Sequence[Block]
    is_summary: bool = False


def folded_table(cells: Sequence[Sequence[str]]) -> list[Block]:
    """A header and its rows. A long table shows its first rows, and the rest on a click."""
    header, *rows = cells
    if len(rows) <= 1.5 * OPEN_ROWS:
        return [Table(header, rows)]
    rest = rows[OPEN_ROWS:]
    return [Table(header, rows[:OPEN_ROWS]), Table(header, rest, f"{len(rest):,} more rows")]


def charts_of(sections: Sequence[Section]) -> list[Chart]:
    """The main figure comes first: a run's fitness chart, or else the first on the page."""
    groups = (block for section in sections for block in section.blocks if isinstance(block, list))
    charts = [chart for group in groups for chart in group]
    return sorted(charts, key=lambda chart: chart.name != "fitness")


def html(template: str, title: str, sections: Sequence[Section]) -> str:
    page = _TEMPLATES.get_template(template)
    return page.render(title=title, sections=sections, address=_data_url, most_rows=MOST_ROWS)


def _data_url(chart: Chart) -> str:
    return f"data:image/svg+xml;base64,{base64.b64encode(chart.render('svg')).decode()}"
