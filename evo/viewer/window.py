"""A window with a keyboard. This is all that knows of pygame."""

import os
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from PIL import Image

from evo.core.errors import InputError

FRAMES_A_SECOND = 60
LONGEST_FRAME = 0.1  # Seconds. After a stall the game goes on; it does not catch up.
UNSEEN_DRIVERS = ("dummy", "offscreen", "evdev")
WASD_PLACES = {26: "w", 4: "a", 22: "s", 7: "d"}  # Scancodes, which hold on any keyboard layout.


@dataclass(frozen=True)
class FrameInput:
    """What has happened since the last frame. Keys go by pygame's names: `a`, `left`, `space`."""

    seconds: float
    pressed: frozenset[str]
    held: frozenset[str]


class Window:
    """It appears with the first frame shown. `seen` is false under an offscreen driver."""

    def __init__(self, pygame: Any) -> None:
        self._pygame = pygame
        self._last = self._due = time.perf_counter()
        self._held: set[str] = set()
        self.seen = pygame.display.get_driver() not in UNSEEN_DRIVERS

    def show(self, frame: Image.Image) -> None:
        pygame = self._pygame
        picture = pygame.image.frombuffer(frame.tobytes("raw", "RGBX"), frame.size, "RGBX")
        screen = pygame.display.get_surface() or self._appear(picture.get_rect())
        place = picture.get_rect().fit(screen.get_rect())
        if place.size != frame.size:
            picture = pygame.transform.smoothscale(picture, place.size)
            screen.fill(frame.getpixel((0, 0)))
        screen.blit(picture, place)
        pygame.display.flip()

    def wait(self) -> FrameInput | None:
        """Wait until the next frame is due. None once the user has left."""
        pygame, pressed = self._pygame, set()
        seconds = self._sleep()
        for event in pygame.event.get():
            if event.type == pygame.QUIT:
                return None
            if event.type == pygame.KEYDOWN:
                pressed.add(self._name(event))
                self._held.add(self._name(event))
            elif event.type == pygame.KEYUP:
                self._held.discard(self._name(event))
        if "escape" in pressed:
            return None
        return FrameInput(seconds, frozenset(pressed), frozenset(self._held))

    def _sleep(self) -> float:
        """The seconds since the last frame. Unlike pygame's clock, it makes up for waking late."""
        self._due = max(self._due + 1 / FRAMES_A_SECOND, time.perf_counter() - LONGEST_FRAME)
        time.sleep(max(self._due - time.perf_counter(), 0))
        before, self._last = self._last, time.perf_counter()
        return min(self._last - before, LONGEST_FRAME)

    def _name(self, event: Any) -> str:
        return WASD_PLACES.get(getattr(event, "scancode", 0)) or self._pygame.key.name(event.key)

    def _appear(self, wanted: Any) -> Any:
        pygame = self._pygame
        room = pygame.Rect((0, 0), pygame.display.get_desktop_sizes()[0]).scale_by(0.92)
        fits = not self.seen or (wanted.width <= room.width and wanted.height <= room.height)
        pygame.display.set_caption("evotune")
        return pygame.display.set_mode(
            (wanted if fits else wanted.fit(room)).size, pygame.RESIZABLE
        )


@contextmanager
def open_window(otherwise: str) -> Iterator[Window]:
    """`otherwise` tells a user who cannot have a window what to do instead."""
    os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")
    try:
        import pygame
    except ImportError:
        raise InputError(
            f'a window needs pygame-ce: run pip install ".[play]" in your clone of evotune, '
            f"or {otherwise}"
        ) from None
    no_display = InputError(
        f"there is no display to open a window on: use a desktop or ssh -X, or {otherwise}"
    )
    try:
        pygame.display.init()
    except pygame.error:
        raise no_display from None
    try:
        window = Window(pygame)
        if not window.seen and not os.environ.get("SDL_VIDEODRIVER"):  # SDL falls back silently.
            raise no_display
        yield window
    finally:
        pygame.display.quit()
