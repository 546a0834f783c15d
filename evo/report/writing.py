"""From a folder to its page, or to its display in a notebook."""

import itertools
from collections.abc import Iterator, Sequence

from evo.report import comparison_page, evaluation_page, run_page
from evo.report.page import Section, charts_of, html
from evo.storage import Run
from evo.storage.files import write_whole
from evo.storage.run import MAIN_FIGURE, REPORT

_PAGES = {"run": run_page, "evaluate": evaluation_page, "compare": comparison_page}
_KINDS = {"run": "Tuning run", "evaluate": "Evaluation", "compare": "Comparison of tuners"}


def write_report(run: Run) -> None:
    """Write `report.html`, and its main figure as `fitness.png`."""
    write_page(run, list(sections_of(run)))


def write_page(run: Run, sections: Sequence[Section]) -> None:
    if charts := charts_of(sections):
        write_whole(run.folder / MAIN_FIGURE, charts[0].render("png"))
    write_whole(run.folder / REPORT, html("report.html", _title(run), sections).encode())


def report_html(run: Run) -> str:
    """The page as of now, with nothing written."""
    return html("report.html", _title(run), list(sections_of(run)))


def notebook_html(run: Run) -> str:
    """The top of the report, as a fragment: the answer, its tables and the main figure."""
    sections = sections_of(run)
    top = [*itertools.islice(sections, 2), *itertools.takewhile(lambda s: s.is_summary, sections)]
    return html("sections.html", _title(run), top)


def sections_of(run: Run) -> Iterator[Section]:
    """The page's sections, each worked out only when it is reached."""
    return _PAGES[run.kind].sections(run)


def _title(run: Run) -> str:
    return f"{_KINDS[run.kind]} · {run.folder.name}"
