"""One frame, for a file and a window alike: the scenes side by side, with their captions."""

from collections.abc import Mapping, Sequence

from PIL import Image, ImageDraw

from evo.study.text import values_text
from evo.viewer.stage import Stage
from evo.viewer.text import LINE, text_image

BACKGROUND, BRIGHT, DIM = "#14161f", "#f2f4f8", "#9aa3b8"
MARGIN = 10
NARROWEST = 420  # Pixels to a panel, so that its captions fit.
WIDEST = 1900  # Panels past this go on another row.
SWATCH = 10


class Compositor:
    """Lays out these stages. Every frame has the size of the first."""

    def __init__(self, stages: Sequence[Stage]) -> None:
        self.stages = stages
        sizes = [stage.picture().size for stage in stages]
        self._width = max(NARROWEST, *(width for width, _ in sizes))
        self._height = max(height for _, height in sizes)
        labelled = any(stage.setting.label for stage in stages)
        self._heading = MARGIN + (1 + labelled) * LINE + 4
        count = len(stages)
        self._columns = count if count * self._width <= WIDEST else min(count, 2)
        self._pitch = self._width + MARGIN, self._heading + self._height + MARGIN - 4
        rows = -(-count // self._columns)
        self.size = self._columns * self._pitch[0] + MARGIN, rows * self._pitch[1] + 2 * LINE + 4

    def frame(self, note: str = "", banner: str = "") -> Image.Image:
        """The stages as they stand, above the legend, the seed and `note`, under `banner`."""
        frame = Image.new("RGB", self.size, BACKGROUND)
        for number, stage in enumerate(self.stages):
            row, column = divmod(number, self._columns)
            self._draw_panel(frame, stage, MARGIN + column * self._pitch[0], row * self._pitch[1])
        first, top = self.stages[0], frame.height - 2 * LINE - 6
        _draw_legend(frame, getattr(first.scene, "legend", {}), top)
        footer = text_image(f"seed {first.seed}   {note}", frame.width - 2 * MARGIN)
        frame.paste(DIM, (MARGIN, top + LINE), footer)
        if banner:
            _draw_banner(frame, banner)
        return frame

    def _draw_panel(self, frame: Image.Image, stage: Stage, left: int, top: int) -> None:
        if stage.setting.label:
            label = text_image(stage.setting.label, self._width, bold=True)
            frame.paste(BRIGHT, (left, top + MARGIN - 2), label)
            if (room := self._width - label.width - MARGIN) > 3 * LINE:
                rest = text_image(stage.setting.rest, room)
                frame.paste(DIM, (left + self._width - room, top + MARGIN - 2), rest)
        status = getattr(stage.scene, "status", None) or values_text(stage.metrics)
        below = top + self._heading
        frame.paste(BRIGHT, (left, below - LINE - 6), text_image(str(status), self._width))
        picture = stage.picture()
        picture.thumbnail((self._width, self._height))
        frame.paste(picture, (left + (self._width - picture.width) // 2, below))


def _draw_banner(frame: Image.Image, banner: str) -> None:
    words = text_image(banner, frame.width, bold=True)
    left, top = (frame.width - words.width) // 2, (frame.height - LINE) // 2
    box = left - 18, top - 10, left + words.width + 16, top + LINE + 10
    ImageDraw.Draw(frame).rounded_rectangle(box, 8, BACKGROUND, DIM)
    frame.paste(BRIGHT, (left, top), words)


def _draw_legend(frame: Image.Image, legend: Mapping[str, str], top: int) -> None:
    pen, left = ImageDraw.Draw(frame), MARGIN
    for name, colour in legend.items():
        pen.rounded_rectangle((left, top + 5, left + SWATCH, top + 5 + SWATCH), 2, colour)
        words = text_image(str(name), frame.width)
        frame.paste(DIM, (left + SWATCH + 6, top), words)
        left += SWATCH + words.width + 20
