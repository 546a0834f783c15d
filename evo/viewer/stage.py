"""A game's scene, and the stage on which evotune runs it as a batch would run the game."""

import copy
import inspect
import math
import random
from collections.abc import Iterator, Mapping, Set
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np
from PIL import Image, ImageOps

from evo.adapters.functions import numbers_in
from evo.adapters.game import Game
from evo.core import global_random
from evo.core.errors import InputError
from evo.study.text import values_text

DEFAULT_RATE = 20
MOST_STEPS = 50_000_000
LARGEST_SIDE, SMALLEST_SIDE = 900, 200  # Pixels. Other pictures are scaled.
SEE_DOCS = "docs/replays.md shows how"


class Scene(Protocol):
    """What `open_scene(params, seed)` returns: one game, at its start.

    It may also have a `rate` in steps a second, a `status` line and a `legend` of colours.
    One that was opened with `live=True` may have `controls` and a `log`.
    """

    over: bool
    score: float | Mapping[str, float]

    def advance(self, steps: int) -> None:
        """Play so many steps, or until the game is over."""

    def draw(self) -> Any:
        """The game as it stands: a Pillow image, or bytes in an array [height, width, 3]."""

    def press(self, keys: Set[str]) -> None:
        """Take the names of the keys that are down during the next steps. Live scenes only."""


@dataclass(frozen=True)
class Setting:
    """A game, and the checked values to play it with on top of its config's fixed ones."""

    label: str
    game: Game
    values: dict[str, Any]

    @property
    def rest(self) -> str:
        """The values that the label does not give."""
        each = (values_text({name: value}) for name, value in self.values.items())
        return ", ".join(text for text in each if f" {text}," not in f" {self.label},")


class Stage:
    """A scene with a clock. It has the config's folder, and global generators of its own."""

    def __init__(self, setting: Setting, seed: int, live: bool = False) -> None:
        self.setting, self.seed, self.steps = setting, seed, 0
        self._generators = random.Random(seed).getstate(), np.random.RandomState(seed).get_state()
        with self._in_game():
            self.scene: Scene = _open_scene(setting, seed, live)
        self.rate: float = getattr(self.scene, "rate", DEFAULT_RATE)
        if not 0 < self.rate < math.inf:
            raise InputError(f"a scene's rate is its steps a second, above 0; got {self.rate}")

    @property
    def over(self) -> bool:
        return bool(self.scene.over)

    @property
    def metrics(self) -> dict[str, float]:
        """The finite numbers in the score, which are what a batch keeps."""
        numbers = numbers_in(getattr(self.scene, "score", None))
        return {name: value for name, value in numbers.items() if math.isfinite(value)}

    def press(self, keys: Set[str]) -> None:
        with self._in_game():
            self.scene.press(keys)

    def seek(self, seconds: float) -> None:
        """Play on until the game is this old, at its own speed."""
        self._advance(int(seconds * self.rate) - self.steps)

    def finish(self) -> float:
        """Play to the end. Returns the game's length in seconds, at most 1% too high."""
        while not self.over:
            if self.steps > MOST_STEPS:
                raise InputError(f"the scene is not `over` after {MOST_STEPS:,} steps; end it")
            self._advance(self.steps // 100 + 1)
        return self.steps / self.rate

    def picture(self) -> Image.Image:
        """What the scene draws, at a size that suits a screen."""
        with self._in_game(keep_draws=False):  # Drawing must not change the game.
            picture = _as_image(self.scene.draw())
        if (side := max(picture.size)) < SMALLEST_SIDE:
            return ImageOps.scale(picture, 2 * SMALLEST_SIDE // side, Image.Resampling.NEAREST)
        picture.thumbnail((LARGEST_SIDE, LARGEST_SIDE), Image.Resampling.BOX, reducing_gap=None)
        return picture

    def _advance(self, steps: int) -> None:
        if steps > 0 and not self.over:
            with self._in_game():
                self.scene.advance(steps)
            self.steps += steps

    @contextmanager
    def _in_game(self, keep_draws: bool = True) -> Iterator[None]:
        """Work in the config's folder, with this stage's states in the global generators."""
        with global_random.restored():
            global_random.set_states(self._generators)
            with self.setting.game.in_folder():
                yield
            if keep_draws:
                self._generators = global_random.states()


def _open_scene(setting: Setting, seed: int, live: bool) -> Any:
    config = setting.game.config
    if not callable(open_scene := getattr(setting.game.module, "open_scene", None)):
        problem = f"to be seen, a game needs a Python file with open_scene; {SEE_DOCS}"
        raise config.source.error(("game",), problem)
    if live and "live" not in inspect.signature(open_scene).parameters:
        problem = f"this game takes no keys; watch it with evo.replay, or add them: {SEE_DOCS}"
        raise config.source.error(("game",), problem)
    params = copy.deepcopy({**config.usual_values, **setting.values})
    scene = open_scene(params, seed, live=True) if live else open_scene(params, seed)
    for name in ["over", "advance", "draw", *(["press"] if live else [])]:
        if not hasattr(scene, name):
            raise InputError(f"what open_scene returns has no `{name}`; add it: {SEE_DOCS}")
    return scene


def _as_image(drawn: Any) -> Image.Image:
    if isinstance(drawn, np.ndarray) and drawn.dtype == np.uint8 and drawn.ndim in (2, 3):
        drawn = Image.fromarray(drawn)
    if not isinstance(drawn, Image.Image):
        kind = f"{drawn.dtype} {drawn.shape}" if isinstance(drawn, np.ndarray) else type(drawn)
        raise InputError(
            f"draw() must return a Pillow image or a uint8 array [height, width, 3], got {kind}"
        )
    return drawn.convert("RGB")  # Always a copy, so the scene keeps its own picture.
