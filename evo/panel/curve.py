"""The live fitness curve, as options for ECharts. It mirrors the report's figure."""

from collections.abc import Sequence
from typing import Any

from evo.report.fitness_charts import Tested, goal_title, in_generations, points_for, step_columns
from evo.report.style import ANSWER, BLUE, GREY
from evo.storage import Run
from evo.storage.history import Step


def curve_options(run: Run, steps: Sequence[Step]) -> dict[str, Any]:
    batch, games, best, mean, _ = step_columns(steps, points_for(run))
    goal, across = run.objective.goals[0], (batch + 1 if in_generations(run) else games).tolist()
    lines = [
        _line("best (partly luck)", across, best.tolist(), GREY, width=1),
        _line("mean", across, mean.tolist(), BLUE, width=2.5),
    ]
    if run.result and across:
        tested, ends = Tested.of(goal, run.result["metrics"]), [0, across[-1]]
        label = f"answer, tested: {tested}"
        lines.append(_line(label, ends, [tested.mean] * 2, ANSWER, width=2, type="dashed"))
    name = "generation" if in_generations(run) else "search games"
    return {
        "animation": False,
        "title": {"text": goal_title(goal), "left": 0, "top": 0, "textStyle": {"fontSize": 14}},
        "grid": {"left": 48, "right": 20, "top": 40, "bottom": 92},
        "legend": {"bottom": 0, "itemStyle": {"opacity": 0}},
        "xAxis": {"name": name, "nameLocation": "middle", "nameGap": 28, "minInterval": 1}
        | {"splitLine": {"show": False}, "axisLabel": {"hideOverlap": True}},
        "yAxis": {"scale": True},
        "series": lines,
    }


def _line(
    name: str, across: list[float], up: list[float], colour: str, **stroke: Any
) -> dict[str, Any]:
    points = list(zip(across, up, strict=True))
    look = {"color": colour, "lineStyle": stroke, "showSymbol": len(points) == 1}
    return {"type": "line", "name": name, "data": points, **look}
