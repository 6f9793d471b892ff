"""Time and peak memory of `evofield train` at ten times the population, area and generations.

uv run benchmarks/scaling.py
"""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
from common import print_machine

from evofield.sim.field.episodes import random_field
from evofield.sim.field.generators import scatter
from evofield.sim.field.text import write_field

# Each from a usual size and from a large one.
SIZES = {"population": (64, 640, 6400), "area": (1e4, 1e5, 1e6), "generations": (30, 300, 3000)}


def measure(scratch, population=64, area=400, generations=30):
    side = round(np.sqrt(area))
    write_field(random_field(scatter, side, side, 0.2, seed=1), scratch / "field.txt")
    words = f"train field-recurrent --field field.txt --out run --json --generations {generations}"
    settings = f"population={population}", "test_episodes=0", "validation_episodes=64"
    command = [sys.executable, "-m", "evofield.main", *words.split()]
    command += [word for setting in settings for word in ("--set", setting)]
    child = subprocess.Popen(
        command, cwd=scratch, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
    )
    run = json.load(child.stdout)
    return run["seconds"], run["env_steps"], os.wait4(child.pid, 0)[2].ru_maxrss / 1024


def main():
    print_machine()
    for name, sizes in SIZES.items():
        for size in sizes:
            with tempfile.TemporaryDirectory() as scratch:
                seconds, steps, megabytes = measure(Path(scratch), **{name: size})
            rate = steps / seconds / 1e6
            print(f"{name} {size:,.0f}: {seconds:.1f} s, {rate:.1f} M steps/s, {megabytes:.0f} MB")


if __name__ == "__main__":
    main()
