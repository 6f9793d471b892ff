"""Seeded obstacle layouts. Each generator returns which cells are blocked."""

from collections.abc import Callable

import numpy as np

from evofield.sim.arrays import Bools

Generator = Callable[[np.random.Generator, int, int, float], Bools]

_SMALLEST_ROOM = 3
_LARGEST_ROOM = 9


def scatter(rng: np.random.Generator, rows: int, columns: int, density: float) -> Bools:
    """Each cell is an obstacle with chance `density`."""
    return rng.random((rows, columns)) < density


def maze(rng: np.random.Generator, rows: int, columns: int, density: float) -> Bools:
    """Corridors one cell wide. At a density of 0.5 or more there is one way between any two
    cells; below that, walls are knocked through at random."""
    from scipy.sparse import coo_array, csgraph

    cell = np.arange(rows * columns).reshape(rows, columns)
    crossings = cell[::2, ::2]
    ends = (
        np.concatenate([crossings[:, :-1].ravel(), crossings[:-1].ravel()]),
        np.concatenate([crossings[:, 1:].ravel(), crossings[1:].ravel()]),
    )
    lengths = 1 + rng.random(len(ends[0]))
    tree = csgraph.minimum_spanning_tree(coo_array((lengths, ends), (cell.size, cell.size))).tocoo()
    blocked = np.ones(cell.size, bool)
    blocked[crossings] = False
    blocked[(tree.row + tree.col) // 2] = False
    blocked &= rng.random(cell.size) < 2 * density
    return blocked.reshape(rows, columns)


def rooms(rng: np.random.Generator, rows: int, columns: int, density: float) -> Bools:
    """Rooms joined by doors, with furniture on a tenth of the `density`."""
    blocked = scatter(rng, rows, columns, density / 10)
    halls = [blocked]
    doorways = []
    while halls:
        hall = halls.pop()
        hall = hall if hall.shape[0] >= hall.shape[1] else hall.T
        length, width = hall.shape
        if length <= _LARGEST_ROOM - 1:
            continue
        wall = rng.integers(_SMALLEST_ROOM, length - _SMALLEST_ROOM)
        hall[wall] = True
        for door in rng.integers(width, size=1 + width // _LARGEST_ROOM):
            doorways.append(hall[wall - 1 : wall + 2, door : door + 2])
        halls += [hall[:wall], hall[wall + 1 :]]
    # Doors are cut last, so that no later wall stands in one.
    for doorway in doorways:
        doorway[:] = False
    return blocked


GENERATORS: dict[str, Generator] = {"scatter": scatter, "maze": maze, "rooms": rooms}
