"""From what the user names (a run's folder, a config or a game) to the settings that it holds."""

import sys
from collections.abc import Mapping, Sequence
from dataclasses import replace
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from evo.adapters.finding import BUILT_IN, built_in_name
from evo.adapters.game import Game
from evo.config import Config, Source, build_config, load_config
from evo.config.loading import shipped_configs
from evo.config.schema import FUNCTION_PREFIX
from evo.core.errors import InputError, suggest
from evo.jobs.evaluation import one_setting
from evo.storage import Run
from evo.storage.run import CONFIG
from evo.study.text import values_text
from evo.viewer.stage import SEE_DOCS, Setting

Values = Mapping[str, Any]


class Origin:
    """A source, opened.

    Attributes:
        known: the values of each setting that can be asked for, by label.
        usual: the labels that are shown when none is asked for.
    """

    def __init__(self, source: Path | str, changes: Values) -> None:
        self.name = str(source)
        path, is_built_in = Path(source), bool(built_in_name(self.name))
        self.run = Run(path) if path.is_dir() and (path / CONFIG).is_file() else None
        if self.run:
            self.config = load_config(self.run.folder / CONFIG, changes)
        elif path.suffix.lower() == ".py" or (is_built_in and not path.is_file()):
            self.config = _bare_config(self.name, changes)
        elif path.is_dir():
            raise InputError(f"{source} is not a run folder: it has no {CONFIG}")
        elif _is_misspelt_game(path):
            raise InputError(f"there is no game '{source}'; {suggest(source, BUILT_IN)}")
        else:
            self.config = load_config(path, changes)
        if str(self.config.game).startswith(FUNCTION_PREFIX):
            raise InputError(f"this game was a bare function; put it in a file: {SEE_DOCS}")
        self.known, self.usual = _settings_in(self.config, self.run)

    def setting(self, label: str, at: Values) -> Setting:
        if label not in self.known:
            raise InputError(f"{self.name} has no setting '{label}'; {suggest(label, self.known)}")
        game, values = one_setting(self.config, {**self.known[label], **at})
        if at:
            label = values_text(at) if label == "default" else f"{label}, {values_text(at)}"
        return Setting(label, game, values)

    def note_changes(self, game: Game) -> None:
        """Say so if the game is no longer the one that the run played."""
        then = self.run.info.get("revision", {}) if self.run else {}
        if changed := [part for part, now in game.revision.items() if then.get(part, now) != now]:
            print(
                f"Note: {', '.join(changed)} changed after {self.name} was made, "
                "so its log may hold other scores.",
                file=sys.stderr,
            )


def choose(
    origins: Sequence[Origin], labels: Sequence[str], at: Values, most: int
) -> list[Setting]:
    """The settings with these labels, or else the usual ones, of each origin."""
    wanted = [(origin, label) for origin in origins for label in labels or origin.usual]
    if len(wanted) > most:
        some = ", ".join(list(dict.fromkeys(f"'{label}'" for _, label in wanted))[:10])
        raise InputError(
            f"that is {len(wanted)} settings, and there is room for {most}; "
            f"choose with --setting among {some}"
        )
    settings = []
    for origin, label in wanted:
        setting = origin.setting(label, at)
        if label == (labels or origin.usual)[0]:
            origin.note_changes(setting.game)
        if len(origins) > 1:
            setting = replace(setting, label=f"{Path(origin.name).name}: {setting.label}")
        settings.append(setting)
    return settings


def _is_misspelt_game(path: Path) -> bool:
    may_be_config = path.suffix or path.exists() or path.name in shipped_configs()
    return not may_be_config and bool(get_close_matches(str(path), BUILT_IN))


def _bare_config(game: str, changes: Values) -> Config:
    if changes:
        raise InputError(f"--set changes a config, and {game} is a game; use --at NAME=VALUE")
    return build_config({"game": game}, Source(game), Path.cwd())


def _settings_in(config: Config, run: Run | None) -> tuple[dict[str, Values], list[str]]:
    known: dict[str, Values] = {"default": {}, **config.settings}
    if run is None:
        return known, list(config.settings) or ["default"]
    result = run.finished_result()
    if "best" in result:
        front = enumerate(result.get("front", []), 1)
        answers = {"best": result["best"], **{f"front-{n}": point["values"] for n, point in front}}
        if "challenger" in result:
            answers["challenger"] = result["challenger"]["values"]
        return known | answers, ["best"]
    if "tuners" in result:
        answers = {label: tuner["runs"][0]["best"] for label, tuner in result["tuners"].items()}
    else:
        answers = {label: setting["values"] for label, setting in result["settings"].items()}
    return known | answers, list(answers)
