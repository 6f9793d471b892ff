"""The shortest command that repeats a run or a comparison."""

import json
import os
import re
import shlex
import subprocess
from contextlib import suppress
from pathlib import Path
from typing import Any

from evofield.agents.experiments.plan import Plan, parse_varied
from evofield.agents.experiments.plan_file import read_plan
from evofield.agents.settings.presets import Values, load_settings, presets
from evofield.agents.settings.whole import Settings
from evofield.sim.errors import InputError

_OPTIONS = ("suite", "field", "env", "seed", "generations", "seconds", "target")
# The tuned defaults of other settings depend on these.
_DECIDING = ("env", "optimizer", "suite")


def train_command(settings: Settings) -> str:
    preset, given = _shortest(settings)
    return _joined(["evofield", "train", preset, *_options(given)])


def compare_command(folder: Path) -> str:
    """It runs that comparison anew. If no presets and values give its variants, as when they came
    from settings files, it finishes the one in the folder and prints its table."""
    plan = read_plan(folder)
    keys = dict.fromkeys(re.findall(r"(\w+)=", next(iter(plan.variants))))
    values = [settings.values() for settings in plan.variants.values()]
    varied = {key: list(dict.fromkeys(_text(each.get(key)) for each in values)) for key in keys}
    assignments = [f"{key}={','.join(texts)}" for key, texts in varied.items()]
    shortest = [_shortest(settings) for settings in plan.variants.values()]
    names = list(dict.fromkeys(preset for preset, _ in shortest))
    shared = {
        key: value for _, given in shortest for key, value in given.items() if key not in keys
    }
    with suppress(InputError):
        again = Plan.of(names, parse_varied(assignments), shared, plan.seeds)
        if list(again.variants.values()) == list(plan.variants.values()):
            words = [word for assignment in assignments for word in ("--vary", assignment)]
            words += ["--seeds", str(plan.seeds), *_options(shared)]
            return _joined(["evofield", "compare", *names, *words])
    return _joined(["evofield", "compare", "--out", str(folder)])


def _shortest(settings: Settings) -> tuple[str, Values]:
    """The preset that needs the fewest other values, and those."""
    game = settings.values()["game"]
    names = [name for name, values in presets().items() if values["game"] == game]
    return min(((name, _beyond(name, settings)) for name in names), key=lambda pair: len(pair[1]))


def _beyond(preset: str, settings: Settings) -> Values:
    wanted = settings.values()
    given = settings.limits.model_dump(exclude_none=True) | settings.game.code_settings()
    for keys in (*([key] for key in _DECIDING if key in wanted), wanted):
        usual = load_settings(preset, given).values()
        given |= {key: wanted[key] for key in keys if usual.get(key) != wanted[key]}
    if given.get("field"):
        given.pop("suite", None)
    return given


def _options(given: Values) -> list[str]:
    words = []
    for key, value in given.items():
        text = _text(value)
        words += [f"--{key}", text] if key in _OPTIONS else ["--set", f"{key}={text}"]
    return words


def _joined(words: list[str]) -> str:
    return subprocess.list2cmdline(words) if os.name == "nt" else shlex.join(words)


def _text(value: Any) -> str:
    return value if isinstance(value, str) else _toml(value)


def _toml(value: Any) -> str:
    if isinstance(value, dict):
        return "{" + ", ".join(f"{json.dumps(k)} = {_toml(v)}" for k, v in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(_toml, value)) + "]"
    return json.dumps(value, ensure_ascii=False)
