"""The page of an evaluation of a two-player game."""

from collections.abc import Iterator

from evo.report.closing import failures_section, repeat_section
from evo.report.page import Section, folded_table
from evo.report.search_log import FailureCounts
from evo.storage import Run
from evo.study.match_text import tournament_opening, tournament_tables
from evo.study.summary import findings


def tournament_sections(run: Run) -> Iterator[Section]:
    failures, played = FailureCounts(), 0
    for record in run.records("test"):
        failures.add(record)
        played += int(record.done.sum())
    if run.result and run.is_finished:
        yield Section("", [" ".join([*tournament_opening(run.result), *findings(run)])])
        for title, table in tournament_tables(run.result).items():
            yield Section(title, folded_table(table))
    else:
        yield Section("", [f"This evaluation is not finished. Games in its log: {played:,}."])
    yield failures_section(run, failures)
    yield repeat_section(run)
