"""The command line and the API, for `features.py`.

A method gets a feature ready and returns the work to time, which writes only to the folder `out`.
"""

import shutil
import subprocess
import sys
from functools import partial

import evofield


def copy_of(run):
    return shutil.copytree(run, "out/run")


class CommandLine:
    warm_ups = 0

    def train(self, preset, settings):
        return self._command("train", preset, test_episodes=0, **settings)

    def resume(self, run, generations):
        return self._command("resume", copy_of(run), "--generations", generations)

    def evaluate(self, agent, settings):
        return self._command("evaluate", agent, **settings)

    def export(self, agent, ending):
        return self._command("export", agent, f"out/agent{ending}")

    def record(self, agent, settings):
        return self._command("record", agent, "out/episode.gif", **settings)

    def read_map(self, file):
        return self._command("field", file)

    def compare(self, preset, seeds, settings):
        return self._command("compare", preset, "--seeds", seeds, **settings)

    def _command(self, *words, **settings):
        options = [f"--set={key}={value}" for key, value in settings.items()]
        command = [sys.executable, "-m", "evofield.main", *map(str, words), *options]
        return partial(subprocess.run, command, capture_output=True, check=True)


class Api:
    warm_ups = 1

    def train(self, preset, settings):
        return partial(evofield.train, preset, "out/run", **settings)

    def resume(self, run, generations):
        return partial(evofield.resume, copy_of(run), generations=generations)

    def evaluate(self, agent, settings):
        return partial(evofield.evaluate, agent, **settings)

    def export(self, agent, ending):
        return partial(evofield.export, agent, f"out/agent{ending}")
