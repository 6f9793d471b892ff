"""The obstacles of each standard suite. Changing one changes every run and test on it."""

from collections.abc import Callable
from functools import partial

import numpy as np

from evofield.sim.arrays import Bools
from evofield.sim.field.generators import maze, rooms, scatter


def _mixed(rng: np.random.Generator) -> Bools:
    """Many sizes and densities, with the corridors and dead ends that people draw."""
    rows, columns = np.clip(rng.integers(8, 41) + rng.integers(-4, 5, size=2), 6, 40).tolist()
    kind = rng.random()
    if kind < 0.7:
        return scatter(rng, rows, columns, rng.triangular(0, 0.25, 0.32))
    if kind < 0.85:
        return rooms(rng, rows, columns, rng.uniform(0, 0.5))
    return maze(rng, rows, columns, rng.uniform(0.35, 0.6))


def _compact(rng: np.random.Generator) -> Bools:
    """Mostly small scattered fields, on which an agent has the least time to find a doorway."""
    if rng.random() < 0.2:
        return _mixed(rng)
    side = int(9 * (26 / 9) ** (rng.random() ** 1.5))
    rows, columns = (side + rng.integers(-2, 3, size=2)).tolist()
    return scatter(rng, rows, columns, rng.uniform(0.12, 0.28))


def _tricky(rng: np.random.Generator) -> Bools:
    """Crowded fields, rooms, and mazes with corridors one or two cells wide."""
    rows, columns = (rng.integers(10, 25) + rng.integers(-2, 3, size=2)).tolist()
    kind = rng.random()
    if kind < 0.8:
        return scatter(rng, rows, columns, rng.uniform(0.16, 0.3))
    if kind < 0.85:
        return rooms(rng, rows, columns, rng.uniform(0, 0.5))
    if kind < 0.95:
        return maze(rng, rows, columns, rng.uniform(0.45, 0.65))
    return maze(rng, rows // 2 | 1, columns // 2 | 1, 0.5).repeat(2, axis=0).repeat(2, axis=1)


SUITES: dict[str, Callable[[np.random.Generator], Bools]] = {
    "small": partial(scatter, rows=10, columns=10, density=0.15),
    "large": partial(scatter, rows=20, columns=20, density=0.20),
    "huge": partial(scatter, rows=40, columns=40, density=0.25),
    "mixed": _mixed,
    "compact": _compact,
    "tricky": _tricky,
}
