"""What the benchmarks share."""

import json
import os
import platform
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from itertools import pairwise
from pathlib import Path

from evofield.agents.workers.base import usable_cores


def print_machine():
    from llvmlite import binding

    processor = os.environ.get("NUMBA_CPU_NAME") or binding.get_host_cpu_name()
    vectors = "AVX-512" if binding.get_host_cpu_features().get("avx512f") else "no AVX-512"
    print(f"{usable_cores()} cores, {processor}, {vectors}, Python {platform.python_version()}")


def best_rate(work, repeats=5):
    """The highest rate of `work`, which returns its count of steps. A first call warms it up."""
    work()
    rates = []
    for _ in range(repeats):
        began = time.perf_counter()
        rates.append(work() / (time.perf_counter() - began))
    return max(rates)


@contextmanager
def private_folders():
    """Keep the user's runs, settings and recovered fields out of it. Yields the folder used."""
    with tempfile.TemporaryDirectory() as scratch:
        os.environ.update({f"XDG_{kind}_HOME": scratch for kind in ("CONFIG", "DATA", "STATE")})
        os.environ["EVOFIELD_RUNS"] = str(Path(scratch, "out"))
        yield scratch


def wait(seconds):
    """Run Qt's event loop for so long."""
    from PySide6.QtCore import QEventLoop, QTimer

    loop = QEventLoop()
    QTimer.singleShot(round(1000 * seconds), loop.quit)
    loop.exec()


def worst_stall_until(done):
    """Run Qt's event loop until `done()`, and return its longest pause in milliseconds."""
    from PySide6.QtCore import QEventLoop, Qt, QTimer

    loop, ticks = QEventLoop(), [time.perf_counter()]
    timer = QTimer(interval=5, timerType=Qt.TimerType.PreciseTimer)
    timer.timeout.connect(lambda: (ticks.append(time.perf_counter()), done() and loop.quit()))
    timer.start()
    loop.exec()
    timer.stop()
    return 1000 * max(after - before for before, after in pairwise(ticks))


def evofield(*words, env=None):
    """What a command prints with --json."""
    command = [sys.executable, "-m", "evofield.main", *map(str, words), "--json"]
    done = subprocess.run(command, capture_output=True, text=True, env=env)
    if done.returncode:
        sys.exit(done.stderr)
    return json.loads(done.stdout)


def peer(name):
    """The command that runs a peer's script, in the environment that its header asks uv for."""
    script = Path(__file__).with_name(name)
    subprocess.run(["uv", "sync", "--quiet", "--compile-bytecode", "--script", script], check=True)
    python = subprocess.check_output(["uv", "python", "find", "--script", script], text=True)
    return [python.strip(), script]


def train(*words, env=None):
    with tempfile.TemporaryDirectory() as scratch:
        return evofield("train", *words, "--out", Path(scratch) / "run", env=env)


def best_training_rate(*words, repeats=4):
    """Steps a second of the quickest of some whole runs, as peers get their quickest try."""
    runs = [train(*words, "--set", "test_episodes=0") for _ in range(repeats)]
    return max(run["env_steps"] / run["seconds"] for run in runs)
