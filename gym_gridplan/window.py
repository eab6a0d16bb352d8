"""A pygame window that shows RGB frames."""

import os
import sys
from collections.abc import Iterable

from . import checks
from .game import Bytes
from .levels import Level

checks.require("pygame")
os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")

import pygame as pygame  # noqa: E402


def open_display(title: str, size: tuple[int, int]) -> pygame.Surface:
    try:
        # Without a display, SDL falls back on a driver that shows nothing.
        chosen = os.environ.get("SDL_VIDEODRIVER")
        if sys.platform == "linux" and not (
            chosen or {"DISPLAY", "WAYLAND_DISPLAY"} & {*os.environ}
        ):
            raise pygame.error
        pygame.display.init()
        if pygame.display.get_driver() in ("offscreen", "dummy") and not chosen:
            raise pygame.error
        pygame.display.set_caption(title)
        return pygame.display.set_mode(size)
    except pygame.error:
        raise OSError("there is no display to open a window on") from None


def to_surface(frame: Bytes) -> pygame.Surface:
    return pygame.surfarray.make_surface(frame.swapaxes(0, 1))


class Window:
    def __init__(self, title: str) -> None:
        self.title = title
        self.dismissed = False  # by the user; later frames are dropped
        self._clock = pygame.time.Clock()

    def show(self, frame: Bytes, fps: float) -> None:
        if self.dismissed:
            return
        size = frame.shape[1], frame.shape[0]
        screen = pygame.display.get_surface()
        if screen is None or screen.get_size() != size:
            screen = open_display(self.title, size)
        screen.blit(to_surface(frame), (0, 0))
        pygame.display.flip()
        if any(event.type == pygame.QUIT for event in pygame.event.get()):
            self.dismissed = True
            self.close()
        self._clock.tick(fps)

    def close(self) -> None:
        pygame.display.quit()


def show_episodes(episodes: Iterable[Iterable[Level]], fps: float = 8) -> None:
    """Play positions in a window, until they end or the user closes it."""
    window = Window("gym-gridplan")
    try:
        for positions in episodes:
            frames = [position.picture() for position in positions]
            for frame in frames + frames[-1:] * 4:
                window.show(frame, fps)
            if window.dismissed:
                return
    finally:
        window.close()
