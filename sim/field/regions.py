"""Which cells can be walked to."""

import numpy as np

from evofield.sim.arrays import Bools, Ints
from evofield.sim.errors import InputError
from evofield.sim.field.layout import OBSTACLE, Field, Position

_SIDES = np.array([[0, 1, 0], [1, 1, 1], [0, 1, 0]], bool)


def _numbered(included: Bools) -> Ints:
    """Each region's cells get its number, from 1."""
    from scipy import ndimage  # slow, and other games' kernels import this module too

    labels: Ints = ndimage.label(included, _SIDES)[0]
    return labels


def region_at(included: Bools, position: Position) -> Bools:
    """The included cells that connect to `position` side by side."""
    labels = _numbered(included)
    region: Bools = included & (labels == labels[position])
    return region


def largest_region(free: Bools) -> Bools:
    labels = _numbered(free)
    sizes = np.bincount(labels.ravel())
    sizes[0] = 0
    region: Bools = free & (labels == sizes.argmax())
    return region


def reachable(field: Field) -> Bools:
    """Where an agent can go: the start's region or, with no start, the largest."""
    free = field.cells != OBSTACLE
    return largest_region(free) if field.start is None else region_at(free, field.start)


def playable_region(field: Field) -> Bools:
    """`reachable`, refusing a field on which no move is possible."""
    region = reachable(field)
    if region.sum() >= 2:
        return region
    if field.start is not None:
        row, column = field.start
        raise InputError(f"the start (row {row + 1}, column {column + 1}) is walled in")
    if region.any():
        raise InputError("the field has no two free cells side by side")
    raise InputError("the field has no free cell")
