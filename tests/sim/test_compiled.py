"""The cache of compiled kernels."""

import shutil
import subprocess
import sys
from pathlib import Path

import evofield

FIND_A_LOOP = """
import sys, numpy as np
from evofield.sim.field.loops import final_loop
print(final_loop(np.uint8([1, 3] * 4), 0, np.zeros(8, "i")))
print("loaded" if final_loop.stats.cache_hits else "compiled", "numba.np.arraymath" in sys.modules)
"""


def install(folder):
    source, package = Path(evofield.__file__).parent, folder / "evofield"
    shutil.copytree(source / "sim", package / "sim", ignore=shutil.ignore_patterns("*.pyc"))
    shutil.copy(source / "__init__.py", package)
    return folder


def find_a_loop(folder):
    command = [sys.executable, "-c", FIND_A_LOOP]
    return subprocess.check_output(command, cwd=folder, text=True).splitlines()


def test_kernels_load_without_the_compiler_until_their_source_or_place_changes(
    tmp_path, monkeypatch
):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    first, second = install(tmp_path / "first"), install(tmp_path / "second")
    assert find_a_loop(first) == ["(2, 8)", "compiled True"]
    assert find_a_loop(first) == ["(2, 8)", "loaded False"]
    assert find_a_loop(second) == ["(2, 8)", "compiled True"]
    assert len(list((tmp_path / "cache/evofield/kernels").iterdir())) == 2

    # A constant in another file, which numba's own check would miss: left no longer undoes right.
    layout = first / "evofield/sim/field/layout.py"
    layout.write_text(layout.read_text() + "\nMOVES = (*MOVES[:3], (0, 1))\n")
    assert find_a_loop(first) == ["(0, 0)", "compiled True"]
