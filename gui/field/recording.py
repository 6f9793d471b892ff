"""Recording field episodes with no window."""

from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
from PySide6.QtGui import QImage

from evofield.agents.agent import Agent
from evofield.agents.field.replay.duel import Duel, Seat
from evofield.agents.field.settings import FieldSettings
from evofield.gui.field.picture.scene import Overlays
from evofield.gui.field.picture.sheet import draw_sheet
from evofield.gui.field.roster import kind_of
from evofield.gui.shared.animation import MAX_FRAMES, check_ending, write_frames
from evofield.gui.shared.application import application
from evofield.sim.errors import InputError
from evofield.sim.seeds import Purpose, episode_seeds

FRAMES_A_SECOND = 10
PICTURE_SCALE = 2


def filmed_steps(length: int) -> list[int]:
    """Every step of a short episode, and evenly spaced ones of a long one."""
    steps: list[int] = np.linspace(0, length, min(length + 1, MAX_FRAMES), dtype=int).tolist()
    return steps


def record(
    agent: Agent,
    settings: FieldSettings,
    seed: int,
    out: Path,
    on_progress: Callable[[float], None],
    beside: Agent | None = None,
    steps: int | None = None,
) -> None:
    """One agent, or two side by side, to the end or for so many steps.

    The episode is the one that `evofield evaluate` plays with that seed: from the drawn start of
    the user's field, or else the first of the suite.
    """
    check_ending(out)
    application()
    field = settings.own_field()
    if field is None:
        seeds = episode_seeds(seed, Purpose.TEST, 1)
        field, seed = settings.source().deal(seeds).field(0), int(seeds[0])
    seats = [Seat(kind_of(each), settings.ruling(each)) for each in (agent, beside) if each]
    duel = Duel(field, seats, seed, settings.prizes, settings.respawn == "random")
    duel.restart()
    if duel.problem:
        raise InputError(duel.problem)
    if steps is None:
        duel.run_to_end()
    else:
        for replay in duel.replays:
            replay.seek(steps)  # simulates only that far
    last = duel.length if steps is None else min(steps, duel.length)
    animated = out.suffix.lower() == ".gif"

    def frames() -> Iterator[QImage]:
        for step in filmed_steps(last) if animated else [last]:
            duel.seek(step)
            on_progress(step / max(last, 1))
            yield draw_sheet(duel, Overlays(heatmap=not animated), 1 if animated else PICTURE_SCALE)

    write_frames(frames(), out, FRAMES_A_SECOND)
