"""Workers for games written in Python, which may hang or crash and must then be killed."""

import faulthandler
import os
import re
import signal
import tempfile
import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import BrokenExecutor, Future
from pathlib import Path
from typing import Any, TextIO

import loky
import psutil

from evofield.agents.halt import Halt
from evofield.agents.workers.base import Item, Result, Workers, usable_cores
from evofield.sim.errors import GameError

_REWIND_SECONDS = 0.25


class Processes(Workers):
    """They start with the first job and live until `close`."""

    uneven_jobs = True

    def __init__(self, count: int | None = None, halt: Halt | None = None) -> None:
        super().__init__(count or usable_cores(), halt)
        self._notes = tempfile.TemporaryDirectory(prefix="evofield-", ignore_cleanup_errors=True)
        self._pool = loky.ProcessPoolExecutor(
            self.count,
            initializer=_settle_in,
            initargs=(os.getpid(),),
            env={
                "OPENBLAS_NUM_THREADS": "1",
                "PYGAME_HIDE_SUPPORT_PROMPT": "1",
                "PYTHONFAULTHANDLER": "",
            },
        )

    def map(self, job: Callable[[Item, Halt], Result], items: Sequence[Item]) -> list[Result]:
        try:
            return super().map(job, items)
        except BrokenExecutor as error:
            raise GameError(self._cause_of_death(error)) from None

    def _submit(self, job: Callable[[Item, Halt], Result], item: Item) -> Future[Result]:
        future: Future[Result] = self._pool.submit(
            _watch, job, item, self.patience, self._notes.name
        )
        return future

    def _abandon(self, futures: set[Future[Any]]) -> None:
        """`close` fails them all. The pool would trip over one that was cancelled first."""

    def close(self) -> None:
        self._pool.shutdown(kill_workers=True)
        self._notes.cleanup()

    def _cause_of_death(self, error: BrokenExecutor) -> str:
        notes = "".join(note.read_text() for note in Path(self._notes.name).iterdir())
        if "Timeout" in notes:
            place = re.search(r"File (.*)", notes.rpartition("Thread 0x")[2])
            where = f", at {place[1]}" if place else ""
            return f"the game hung: no step in {self.patience:g} s (see step_timeout){where}"
        code = re.search(r"\{(.+?)\}", str(error))
        return "the game killed its worker process" + (f" with {code[1]}" if code else "")


class _Watchdog(Halt):
    """From the first `check` on, ends the process if no other follows in time.

    faulthandler's timer needs no GIL, so it also catches a hang inside compiled code.
    """

    def __init__(self, patience: float, note: TextIO) -> None:
        super().__init__()
        self._patience = patience
        self._note = note
        self._rewind_at = 0.0

    def check(self) -> None:
        if time.monotonic() >= self._rewind_at:
            self._rewind_at = time.monotonic() + _REWIND_SECONDS
            timeout = self._patience + _REWIND_SECONDS
            faulthandler.dump_traceback_later(timeout, exit=True, file=self._note)


def _watch(job: Callable[[Item, Halt], Result], item: Item, patience: float, notes: str) -> Result:
    with (Path(notes) / str(os.getpid())).open("w") as note:
        try:
            return job(item, _Watchdog(patience, note))
        finally:
            faulthandler.cancel_dump_traceback_later()


def _settle_in(parent: int) -> None:
    # Ctrl-C reaches every process; the parent saves the run and then ends these.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # What a game prints stays out of `--json`.
    os.dup2(2, 1)

    def follow_parent() -> None:
        try:
            psutil.Process(parent).wait()
        finally:
            os._exit(1)

    threading.Thread(target=follow_parent, daemon=True).start()
