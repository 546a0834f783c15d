"""Figures as files of their own. With no `formats`, `out` is one file, in its suffix's format."""

import itertools
import os
import re
from collections.abc import Sequence
from pathlib import Path

from evo.core.errors import InputError
from evo.report.chart import Chart
from evo.report.fitness_charts import overlay_chart
from evo.report.page import charts_of
from evo.report.writing import sections_of, write_page
from evo.storage import Run
from evo.storage.files import write_whole
from evo.storage.run import REPORT

FIGURES = "figures"


def export_figures(run: Run, out: Path | None, formats: Sequence[str]) -> list[Path]:
    """Save the report's figures. With no `out`, do so in the folder, and redraw the report too."""
    sections = list(sections_of(run))
    if out:
        return _save(charts_of(sections), out, formats)
    write_page(run, sections)
    return [*_save(charts_of(sections), run.folder / FIGURES, formats), run.folder / REPORT]


def export_overlay(runs: Sequence[Run], out: Path, formats: Sequence[str]) -> list[Path]:
    for run in runs:
        if run.kind != "run":
            raise InputError(f"{run.folder} was written by evo.{run.kind}; plot it by itself")
    shared = os.path.commonpath([run.folder.parent for run in runs])
    labelled = {str(run.folder.relative_to(shared)): run for run in runs}
    return _save([overlay_chart(labelled)], out, formats)


def _save(charts: Sequence[Chart], out: Path, formats: Sequence[str]) -> list[Path]:
    if not charts:
        raise InputError("there is nothing to draw yet; let some games finish first")
    try:
        (out if formats else out.parent).mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"{out}: no folder can be made here: {error.strerror}") from None
    if not formats:
        write_whole(out, charts[0].render(out.suffix[1:].lower()))
        return [out]
    paths = []
    for chart, stem in zip(charts, _stems(charts), strict=True):
        for kind in formats:
            paths.append(out / f"{stem}.{kind}")
            write_whole(paths[-1], chart.render(kind))
    return paths


def _stems(charts: Sequence[Chart]) -> list[str]:
    """File names that are safe, and distinct even where letter case is ignored."""
    taken: dict[str, str] = {}
    for chart in charts:
        safe = re.sub(r"[^\w-]+", "_", chart.name)[:56]
        stems = itertools.chain([safe], (f"{safe}-{number}" for number in itertools.count(2)))
        stem = next(stem for stem in stems if stem.casefold() not in taken)
        taken[stem.casefold()] = stem
    return list(taken.values())
