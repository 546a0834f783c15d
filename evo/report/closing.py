"""The sections that end every page: the failures, and how to do the work again."""

import shlex

from evo.config.schema import FUNCTION_PREFIX
from evo.core import section
from evo.report.page import Block, Section, ShellLine, Table
from evo.report.search_log import FailureCounts
from evo.storage import Run
from evo.storage.run import CONFIG
from evo.study.text import values_text

MOST_REASONS = 10


def failures_section(run: Run, failures: FailureCounts) -> Section:
    blocks: list[Block] = []
    if total := failures.counts.total():
        blocks.append(f"Games in the whole log that failed: {total:,}.")
        rows = []
        for reason, count in failures.counts.most_common(MOST_REASONS):
            values, seed = failures.examples.get(reason, ({}, ""))
            rows.append([f"{count:,}", reason, values_text(values), str(seed)])
        blocks.append(Table(["Games", "Reason", "First at", "Seed"], rows))
    if failures.retried:
        blocks.append(f"Games that were played again after failing: {failures.retried:,}.")
    return Section("Failures", blocks or ["No game in the log failed."])


def repeat_section(run: Run) -> Section:
    config, command = run.config, ["python", "-m", f"evo.{run.kind}"]
    blocks: list[Block]
    if str(config.game).startswith(FUNCTION_PREFIX):
        blocks = [f"The game was a function in Python. Pass it again, with the values in {CONFIG}."]
    elif config.game is None:
        blocks = [ShellLine(shlex.join(["python", "-m", "evo.ask", str(run.folder / CONFIG)]))]
    else:
        blocks = [ShellLine(shlex.join([*command, str(run.folder / CONFIG)]))]
        if not run.is_finished:
            resume = shlex.join([*command, "--resume", str(run.folder)])
            blocks += ["Or go on from where it stopped:", ShellLine(resume)]
    blocks += _why_a_repeat_differs(run)
    facts = [f"Game: {config.game_text}", f"Seed: {config.seed}"]
    if config.fixed:
        facts.insert(1, f"Fixed values: {values_text(config.fixed)}")
    if run.kind == "run":
        facts.append(f"Tuner: {values_text(section.given(config.tuner))}")
    if versions := run.info.get("versions"):
        facts.append(f"Versions: {', '.join(map(' '.join, versions.items()))}")
    return Section("To repeat it", [*blocks, ". ".join(facts) + "."])


def _why_a_repeat_differs(run: Run) -> list[str]:
    reasons = []
    if (run.result or {}).get("ended_by") == "time_limit":
        reasons.append("The clock ended this run, so a repeat may stop at another point.")
    if (run.result or {}).get("repeatable") is False:
        reasons.append("The game does not repeat its scores, so a repeat will give other figures.")
    if run.config.asynchronous:
        reasons.append("This search was asynchronous, so a repeat will play other games.")
    elif not run.info.get("repeatable", True):
        reasons.append(
            "This run was resumed with another tuner, budget, CPU or release. Its earlier games "
            "were not chosen by the config below, so a repeat will play other games."
        )
    return reasons
