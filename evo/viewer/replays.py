"""Replaying one seed with some settings, and making sure that it is the game that was scored."""

import base64
import html
import math
import operator
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from evo.api.arguments import plain
from evo.core.errors import InputError, RunError
from evo.jobs.evaluation import check_game_seed, one_setting, play_one_game
from evo.problem.seeds import Seeds
from evo.storage import Run
from evo.storage.files import write_whole
from evo.study.text import values_text
from evo.study.warm_start import WarmStart
from evo.viewer.gif_export import Clip, encode_gif
from evo.viewer.sources import Origin, choose
from evo.viewer.stage import Setting, Stage

MOST_SETTINGS = 4
SLOWEST, FASTEST = 0.01, 100_000


class Replay:
    """Some settings on one seed. In a notebook it shows itself as a GIF.

    Attributes:
        metrics: each setting's final metrics, by label. They are the batch's.
        cut: the part that the GIF shows.
    """

    def __init__(
        self, settings: Sequence[Setting], seed: int, start: float, speed: float | None
    ) -> None:
        check_game_seed(seed)
        if speed is not None and not SLOWEST <= speed <= FASTEST:
            raise InputError(f"the speed runs from {SLOWEST} to {FASTEST}, got {speed:g}")
        self.settings, self.seed = settings, seed
        self.metrics: dict[str, dict[str, float]] = {}
        end = 0.0
        for setting in settings:
            stage = Stage(setting, seed)
            end = max(end, stage.finish())
            self.metrics[setting.label] = _checked_metrics(stage)
        self.cut = Clip(start, end, speed)
        if not 0 <= start <= end:
            last = math.floor(end)
            raise InputError(f"the start must lie in the game, 0 to {last} seconds; got {start:g}")

    def stages(self) -> list[Stage]:
        """Fresh scenes, played up to the start."""
        stages = [Stage(setting, self.seed) for setting in self.settings]
        for stage in stages:
            stage.seek(self.cut.start)
        return stages

    @cached_property
    def gif(self) -> bytes:
        return encode_gif(self.stages(), self.cut)

    def save(self, path: Path | str) -> Path:
        """Write the GIF, in place of any file of that name."""
        file = Path(path).absolute()
        if file.suffix.lower() != ".gif" or file.is_dir():
            raise InputError(f"{path}: a replay is saved as a GIF; name a file such as replay.gif")
        try:
            file.parent.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise InputError(f"{path}: its folder cannot be made: {error.strerror}") from None
        write_whole(file, self.gif)
        return file

    def to_dict(self) -> dict[str, Any]:
        settings = {
            setting.label: {"values": setting.values, "metrics": self.metrics[setting.label]}
            for setting in self.settings
        }
        return {"seed": self.seed, "settings": settings}

    def __repr__(self) -> str:
        lines = [f"Seed {self.seed}"]
        for setting in self.settings:
            lines.append(setting.label + (f" ({setting.rest}):" if setting.rest else ":"))
            lines.append(f"  {metrics_text(self.metrics[setting.label])}")
        return "\n".join(lines)

    def _repr_html_(self) -> str:
        source = f"data:image/gif;base64,{base64.b64encode(self.gif).decode()}"
        return f'<img src="{source}" alt="{html.escape(repr(self))}" style="max-width: 100%">'


def watch(
    *sources: Run | Path | str,
    seed: int | None = None,
    settings: Sequence[str] | str = (),
    at: Mapping[str, Any] | None = None,
    versus: Mapping[str, Any] | None = None,
    changes: Mapping[str, Any] | None = None,
    start: float = 0,
    speed: float | None = None,
) -> Replay:
    """Do what `evo.replay` does. A source is a result, a run's folder, a config or a game.

    Args:
        seed: the game's own seed, as in the log; by default that of the first test game.
        settings: the labels of the settings to show; by default a run's answer.
        at: values for every setting.
        versus: show the first setting once more, with these values.
        changes: the `--set`s of the config.
        start: the second of the game to begin at.
        speed: a multiple of the game's own; by default what lets the GIF hold all of it, up to 8.
    """
    if not sources:
        raise InputError("name a run's folder, a config or a game to watch")
    changes = plain(changes or {})
    origins = [Origin(s.folder if isinstance(s, Run) else s, changes) for s in sources]
    labels = [settings] if isinstance(settings, str) else settings
    chosen = choose(origins, labels, plain(at or {}), MOST_SETTINGS - bool(versus))
    if versus:
        first, second = _rivals(chosen[0], plain(versus))
        chosen = [first, *chosen[1:], second]
    if seed is None:
        config, run = origins[0].config, origins[0].run
        skip = WarmStart.stored_in(run.folder).games if run else 0
        seed = Seeds(config.seed, skip, config.test_seed).at("test", np.arange(1))[0]
    return Replay(_distinct(chosen), operator.index(seed), start, speed)


def metrics_text(metrics: Mapping[str, float]) -> str:
    """With every digit, so that they can be held against the log."""
    return ", ".join(f"{name} {str(value).removesuffix('.0')}" for name, value in metrics.items())


def _rivals(first: Setting, changed: Mapping[str, Any]) -> tuple[Setting, Setting]:
    """`first`, which now spells out the values that differ, and its rival."""
    usual = {**first.game.defaults, **first.game.config.usual_values}
    own = {name: usual[name] for name in changed if usual.get(name) is not None}
    game, values = one_setting(first.game.config, {**first.values, **changed})
    return replace(first, values=own | first.values), Setting(values_text(changed), game, values)


def _distinct(settings: Sequence[Setting]) -> list[Setting]:
    labels = [setting.label for setting in settings]
    return [
        replace(setting, label=f"{setting.label} ({n})")
        if labels.count(setting.label) > 1
        else setting
        for n, setting in enumerate(settings, 1)
    ]


def _checked_metrics(stage: Stage) -> dict[str, float]:
    """What a batch scores for this finished stage's game. The scene must agree."""
    setting, seed = stage.setting, stage.seed
    played = play_one_game(setting.game.config, setting.values, seed)["settings"]["default"]
    scored = {name: estimate["mean"] for name, estimate in played["metrics"].items()}
    shared = scored.keys() & (shown := stage.metrics).keys()
    if not shared or any(scored[name] != shown[name] for name in shared):
        raise RunError(
            f"on seed {seed} the scene ends with {metrics_text(shown) or 'no `score`'}, but the "
            f"game scores {metrics_text(scored)}; let both use the same rules, and draw random "
            "numbers from the seed alone"
        )
    return scored
