"""Redraw the games' pictures in this folder: `python docs/images/draw_games.py`."""

from pathlib import Path

import matplotlib
import numpy as np
from matplotlib.figure import Figure
from PIL import Image

from evo.viewer.frames import BACKGROUND, BRIGHT, Compositor
from evo.viewer.gif import Gif
from evo.viewer.gif_export import speed_note
from evo.viewer.replays import watch
from game.ant_hunter.state import ATTACKING
from game.treasure_hunt import Hunt
from game.treasure_hunt import view_art as art
from game.treasure_hunt.layout import SECTION_COLUMNS, SECTION_ROWS
from game.treasure_hunt.view import HuntScene

HERE = Path(__file__).parent
README_COLOURS, README_SPEED, README_MS = 32, 2, 80
DARK = {"figure.facecolor": BACKGROUND, "font.size": 11} | dict.fromkeys(
    ["text.color", "axes.labelcolor", "ytick.color"], BRIGHT
)


def readme_replay():
    """The ambush with a good setting, in few colours to keep the file small."""
    tuned = {"settings": {"Treasure Hunt": {"obstacle_radius": 20, "remapping_rate": 6}}}
    (stage,) = watch("ambush", changes=tuned, seed=7).stages()
    compositor, frames = Compositor([stage]), []
    while not stage.over:
        stage.seek(len(frames) * README_SPEED * README_MS / 1000)
        frames.append(compositor.frame(speed_note(README_SPEED)))
    palette = _spread_palette(np.concatenate(frames[::20]).reshape(-1, 3))
    first, *rest = (frame.quantize(palette=palette, dither=0).convert("RGB") for frame in frames)
    gif = Gif(first, README_MS)
    for frame in rest:
        gif.add(frame, README_MS)
    gif.hold(2000)
    (HERE / "replay.gif").write_bytes(gif.finish())


def _spread_palette(pixels):
    """Colours that are both common and far from one another."""
    colours, counts = np.unique(pixels, axis=0, return_counts=True)
    gaps, chosen = np.full(len(colours), 1e6), []
    for _ in range(README_COLOURS):
        chosen.append(colours[(gaps * counts**0.7).argmax()])
        gaps = np.minimum(gaps, ((colours - chosen[-1].astype(float)) ** 2).sum(axis=1))
    palette = Image.new("P", (1, 1))
    palette.putpalette(np.ravel(chosen).tolist())
    return palette


def heuristic_map():
    hunt = Hunt({"enemies": 0}, 0)
    hunt.advance(1)  # The first plan.
    figure, axes = _map_axes(right=0.89)
    greys = matplotlib.colormaps["gray_r"].with_extremes(bad="#3d5a99")
    shades = axes.imshow(hunt.cost_to_treasure, cmap=greys)
    figure.colorbar(
        shades, figure.add_axes((0.9, 0.06, 0.015, 0.88)), label="ticks to the treasure"
    )
    rows, columns = np.transpose(hunt.route)
    axes.plot(columns, rows, ".", color=art.HUNTING, markersize=5)
    for sprite, (row, column) in ((art.hero, hunt.hero), (art.chest, hunt.layout.treasure)):
        axes.imshow(sprite(48), extent=(column - 1, column + 1, row + 1, row - 1), zorder=3)
    height, width = hunt.layout.floor.shape
    axes.set(xlim=(-0.5, width - 0.5), ylim=(height - 0.5, -0.5))
    figure.savefig(HERE / "heuristic-map.png")


def sections():
    scene = HuntScene({"obstacle_radius": 0, "blood_seeker_distance": 0}, 5)
    layout = scene.layout
    figure, axes = _map_axes(right=0.99)
    height, width = layout.floor.shape
    axes.imshow(scene.draw_dungeon(), extent=(0, width, height, 0))
    for number in range(SECTION_ROWS * SECTION_COLUMNS):
        rows, columns = np.nonzero(layout.sections == number)
        top, left = rows.min(), columns.min()
        dashes = {"color": BRIGHT, "linestyle": (0, (5, 4)), "linewidth": 1}
        if top:
            axes.plot([left, columns.max() + 1], [top, top], **dashes)
        if left:
            axes.plot([left, left], [top, rows.max() + 1], **dashes)
        name = f"{number + 1}" + ", the start's" * bool(number == layout.sections[layout.start])
        box = {"facecolor": BACKGROUND, "edgecolor": "none", "boxstyle": "round"}
        axes.text(columns.mean() + 0.5, top + 1.9, name, ha="center", weight="bold", bbox=box)
    figure.savefig(HERE / "sections.png")


def _map_axes(right):
    figure = Figure(figsize=(8.2 / (right + 0.01), 4.2), dpi=100)
    axes = figure.add_axes((0.01, 0.02, right - 0.01, 0.96))
    axes.set_axis_off()
    return figure, axes


def stills():
    radii = {f"radius {r}": {"obstacle_radius": r, "health_threshold": 201} for r in (25, 50)}
    zones = watch("paper", changes={"settings": radii}, seed=19, start=0.05)
    Compositor(zones.stages()).frame().save(HERE / "zones.png")
    _first_moment("ant_hunter", _is_a_skirmish).save(HERE / "ant-hunter.png")
    _first_moment("ant_hunter.foraging", _is_well_under_way).save(HERE / "foraging.png")


def _first_moment(game, is_telling):
    (stage,) = watch(game, seed=1).stages()
    compositor, seconds = Compositor([stage]), 0
    while not (is_telling(stage.scene) or stage.over):
        seconds += 0.05
        stage.seek(seconds)
    return compositor.frame()


def _is_a_skirmish(trial):
    shades = len(np.unique(np.ceil(trial.pheromones.strengths())))
    return shades > 2 and len(trial.lasers) and (trial.enemies["state"] == ATTACKING).sum() > 1


def _is_well_under_way(scene):
    return scene.score["arrived"] >= 12


if __name__ == "__main__":
    readme_replay()
    stills()
    with matplotlib.rc_context(DARK):
        heuristic_map()
        sections()
