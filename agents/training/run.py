"""A training run: generations until a limit or a stop, with a clock and checkpoints."""

import math
import threading
import time
from collections.abc import Callable, Mapping
from contextlib import ExitStack, suppress
from dataclasses import replace
from pathlib import Path
from typing import Any, Self

from evofield.agents.agent import Agent
from evofield.agents.durations import time_left
from evofield.agents.halt import Halt, Halted
from evofield.agents.settings.run import Limits
from evofield.agents.settings.toml import write_settings
from evofield.agents.settings.whole import Settings
from evofield.agents.storage import export_agent
from evofield.agents.training.checkpoint import Checkpoint
from evofield.agents.training.folder import RunFolder
from evofield.agents.training.history import Record
from evofield.agents.training.trainer import Progress, Trainer
from evofield.agents.workers.choice import Hardware
from evofield.sim.errors import EvofieldError

CHECKPOINT_SECONDS = 2.0


class Run:
    """`train` blocks, once. Other threads may pause or stop it, and read the public attributes:
    `history` and `champions` only ever grow."""

    def __init__(
        self, settings: Settings, out: Path | None = None, hardware: Hardware | None = None
    ) -> None:
        """A new run, saved in the folder `out` if one is given."""
        self.settings = settings
        self.folder = RunFolder(out) if out else None
        self.hardware = hardware or Hardware()
        self.history: list[Record] = []
        self.champions: list[Agent] = []
        self.stage_titles: list[str] = []  # filled in once compiling is over
        self.seconds = 0.0
        self._resuming = self._saving = self._complete = False
        self._halt = Halt()
        self._unpaused = threading.Event()
        self._unpaused.set()
        self._saved_records = self._saved_champions = 0

    @classmethod
    def resume(
        cls,
        path: Path,
        limits: Limits | None = None,
        hardware: Hardware | None = None,
        named: Mapping[str, Any] | None = None,
    ) -> Self:
        """The run in that folder, to go on to its own limits or to new ones, which are totals.

        `named` holds those of its `code_settings` that the user has confirmed.
        """
        settings = RunFolder(path).settings()
        settings.game.check_code_is_named(named or {})
        run = cls(replace(settings, limits=limits or settings.limits), path, hardware)
        run._resuming = True
        return run

    def train(self, on_generation: Callable[[Record], object] | None = None) -> None:
        """Train to the first limit or until `stop`. Whatever ends it, the run is saved."""
        with ExitStack() as stack, suppress(Halted):
            game, seed = self.settings.game, self.settings.schedule.seed
            checkpoint = None
            if self.folder and self._resuming:
                stack.enter_context(self.folder.locked())
                checkpoint = self.folder.rewind(self.settings)
            elif self.folder:
                self.folder.check_unused()
            workers = stack.enter_context(self.hardware.open(game.needs_processes(), self._halt))
            ancestor = None if checkpoint else game.ancestor()
            if before := checkpoint or ancestor:
                trainer = Trainer(self.settings, game.course_again(seed, workers, before.design))
            else:
                trainer = Trainer(self.settings, game.course(seed, workers))
            if checkpoint:
                self._take_up(trainer, checkpoint)
            else:
                self._progress = trainer.begin(ancestor)
            # Only now that the game is known to work is anything made.
            if self.folder and not self._resuming:
                stack.enter_context(self.folder.locked())
                self.folder.create(self.settings)
            elif self.folder and not self.finished:
                write_settings(self.settings, self.folder.config)
            self._design = trainer.course.design
            if not self.finished:
                trainer.course.warm_up()
                self.stage_titles = [task.title for task in trainer.course.tasks]
                self._evolve(trainer, on_generation)

    def pause(self, paused: bool = True) -> None:
        """Wait after the current generation, or go on. Waiting is not training time."""
        if paused and not self._halt.requested:
            self._unpaused.clear()
        else:
            self._unpaused.set()

    def stop(self) -> None:
        """Drop the current generation and end."""
        self._halt.request()
        self._unpaused.set()

    @property
    def champion(self) -> Agent:
        """The best agent so far, by validation."""
        if not self.champions:
            raise EvofieldError("the run has no champion: it ended before its first generation")
        return self.champions[-1]

    @property
    def finished(self) -> bool:
        """Whether a limit is reached, or the last stage has ended."""
        target = self.settings.limits.target
        on_target = (
            target is not None and bool(self.history) and self.history[-1].champion >= target
        )
        return self._complete or on_target or (self.share_done or 0) >= 1

    @property
    def share_done(self) -> float | None:
        """How near the run is to its limit of generations or seconds, if it has one."""
        limits = self.settings.limits
        used = (len(self.history), limits.generations), (self.seconds, limits.seconds)
        return max((min(1.0, so_far / limit) for so_far, limit in used if limit), default=None)

    @property
    def seconds_left(self) -> float | None:
        """An estimate, at the pace of the latest generations."""
        limits, recent = self.settings.limits, self.history[-21:]
        estimates = [limits.seconds - self.seconds] if limits.seconds else []
        if limits.generations and len(recent) > 1:
            pace = (recent[-1].seconds - recent[0].seconds) / (len(recent) - 1)
            estimates.append(pace * (limits.generations - recent[-1].generation))
        return max(0.0, min(estimates)) if estimates else None

    @property
    def status(self) -> str:
        """One line on where training stands."""
        record = self.history[-1]
        stage = f" ({self.stage_titles[record.stage - 1]})" if len(self.stage_titles) > 1 else ""
        scores = f"best {record.best:.5g}, champion {record.champion:.5g}"
        parts = f"generation {record.generation:,}{stage}", scores, time_left(self.seconds_left)
        return ", ".join(filter(None, parts))

    def _take_up(self, trainer: Trainer, checkpoint: Checkpoint) -> None:
        assert self.folder
        trainer.check_fits(checkpoint.progress, checkpoint.design)
        self._progress, self.seconds = checkpoint.progress, checkpoint.seconds
        self._complete = trainer.is_complete(self._progress)
        self.history += self.folder.history()
        self.champions += self.folder.champions()
        self._saved_records, self._saved_champions = len(self.history), len(self.champions)
        export_agent(trainer.champion(self._progress), self.folder.best)

    def _evolve(self, trainer: Trainer, on_generation: Callable[[Record], object] | None) -> None:
        origin = time.perf_counter() - self.seconds
        saved_at = -math.inf
        try:
            while not self.finished:
                if not self._unpaused.is_set():
                    self._halt.deadline = math.inf
                    self._save()
                    self._unpaused.wait()
                    origin = time.perf_counter() - self.seconds
                # The first generation always finishes, so that there is a champion.
                if self.history and self.settings.limits.seconds:
                    self._halt.deadline = origin + self.settings.limits.seconds
                try:
                    self._halt.check()
                    progress, record = trainer.advance(self._progress)
                finally:
                    self.seconds = time.perf_counter() - origin
                self._record(trainer, progress, record._replace(seconds=round(self.seconds, 4)))
                pace = self.seconds - (self.history[-2].seconds if len(self.history) > 1 else 0)
                if self.seconds + pace >= saved_at + CHECKPOINT_SECONDS:
                    self._save()
                    saved_at = self.seconds
                if on_generation:
                    on_generation(self.history[-1])
        finally:
            self._save()

    def _record(self, trainer: Trainer, progress: Progress, record: Record) -> None:
        if progress.champion_generation == progress.generation:
            self.champions.append(trainer.champion(progress))
        self.history.append(record)
        self._progress, self._complete = progress, trainer.is_complete(progress)

    def _save(self) -> None:
        progress = self._progress
        # After a save that broke off, the folder stays at its last whole checkpoint.
        if not self.folder or not progress.generation or self._saving:
            return
        self._saving = True
        records = self.history[self._saved_records : progress.generation]
        champions = self.champions[self._saved_champions :]
        checkpoint = Checkpoint(progress, self.seconds, self._design, self.settings.recipe())
        self.folder.save(checkpoint, records, champions)
        self._saved_records, self._saved_champions = progress.generation, len(self.champions)
        self._saving = False
