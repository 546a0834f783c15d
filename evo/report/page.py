"""What a page is made of, and its HTML. All text is plain until the template escapes it."""

import base64
from collections.abc import Sequence
from dataclasses import dataclass

import jinja2

from evo.report.chart import Chart

MOST_ROWS = 300

_TEMPLATES = jinja2.Environment(
    loader=jinja2.PackageLoader("evo.report"), autoescape=True, trim_blocks=True, lstrip_blocks=True
)


@dataclass(frozen=True)
class Table:
    """Rows of text. The first cell of each names the row."""

    header: Sequence[str]
    rows: Sequence[Sequence[str]]


@dataclass(frozen=True)
class ShellLine:
    line: str


Block = str | Table | ShellLine | list[Chart]


@dataclass(frozen=True)
class Section:
    """Paragraphs, tables, commands and groups of charts, under a heading."""

    heading: str
    blocks: Sequence[Block]


def charts_of(sections: Sequence[Section]) -> list[Chart]:
    groups = (block for section in sections for block in section.blocks if isinstance(block, list))
    return [chart for group in groups for chart in group]


def html(template: str, title: str, sections: Sequence[Section]) -> str:
    page = _TEMPLATES.get_template(template)
    return page.render(title=title, sections=sections, address=_data_url, most_rows=MOST_ROWS)


def _data_url(chart: Chart) -> str:
    return f"data:image/svg+xml;base64,{base64.b64encode(chart.render('svg')).decode()}"
