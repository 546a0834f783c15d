"""What a page is made of, and its HTML. All text is plain until the template escapes it."""

import base64
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

import jinja2

from evo.report.chart import Chart

MOST_ROWS = 300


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
    blocks: Sequence[Block] = field(default_factory=list)


def charts_of(sections: Sequence[Section]) -> list[Chart]:
    groups = (block for section in sections for block in section.blocks if isinstance(block, list))
    return [chart for group in groups for chart in group]


def html(
    template: str, title: str, sections: Sequence[Section], drawn: Mapping[Chart, bytes] = {}
) -> str:
    """Fill a template. `drawn` holds the SVG of any chart that is drawn already."""

    def address(chart: Chart) -> str:
        svg = drawn.get(chart) or chart.files("svg")[0]
        return f"data:image/svg+xml;base64,{base64.b64encode(svg).decode()}"

    page = _templates().get_template(template)
    return page.render(title=title, sections=sections, address=address, most_rows=MOST_ROWS)


@cache
def _templates() -> jinja2.Environment:
    return jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).with_name("templates")),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
    )
