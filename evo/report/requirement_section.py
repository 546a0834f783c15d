"""The section that sets each requirement against its band."""

from collections import defaultdict
from collections.abc import Mapping
from typing import Any

from evo.report.chart import Chart
from evo.report.interval_chart import interval_chart
from evo.report.page import Section, folded_table
from evo.study.conclusion import compared
from evo.study.requirement_text import verdict_counts
from evo.study.requirements import each_band
from evo.study.summary import requirements_table, worst_first
from evo.study.text import band_text

MOST_CHARTS = 8


def requirement_section(result: Mapping[str, Any]) -> Section:
    bands = each_band(result["requirements"])
    verdicts = verdict_counts([each["verdict"] for each in bands.values()])
    counts = [f"{count:,} {word}" for word, count in verdicts.items()]
    words = (
        f"With the advised values: {', '.join(counts)}. A requirement is met when the whole 95% "
        "interval of its mean lies inside the band, and missed when it lies wholly outside."
    )
    groups = defaultdict(list)  # those with the same band share a figure
    for name in worst_first(bands):
        groups[tuple(bands[name]["band"])].append(name)
    if len(groups) > MOST_CHARTS:
        words += f" The figures show the first {MOST_CHARTS} of {len(groups):,} different bands."
    charts = [_chart(result, names, band) for band, names in list(groups.items())[:MOST_CHARTS]]
    table = folded_table(requirements_table(result, with_means=True))
    return Section("Requirements", [words, charts, *table], is_summary=True)


def _chart(result: Mapping[str, Any], names: list[str], band: tuple[float | None, ...]) -> Chart:
    series = {
        heading: {name: setting["metrics"][name] for name in names if name in setting["metrics"]}
        for heading, setting in compared(result).items()
    }
    subject = names[0] if len(names) == 1 else f"{len(names):,} means"
    title = f"{subject}: {band_text(band)}"
    return interval_chart(f"requirement-{names[0]}", title, series, band)
