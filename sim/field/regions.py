"""Which cells can be walked to."""

import numpy as np

from evofield.sim.arrays import Bools, Ints
from evofield.sim.errors import InputError
from evofield.sim.field.layout import OBSTACLE, Field, Position

# Cells connect side by side, and never from one field of a stack to the next.
_SIDES = np.pad(np.array([[[0, 1, 0], [1, 1, 1], [0, 1, 0]]], bool), [(1, 1), (0, 0), (0, 0)])


def _numbered(included: Bools) -> Ints:
    """In a stack of fields, each region's cells get its number, from 1."""
    from scipy import ndimage  # slow, and other games' kernels import this module too

    labels: Ints = ndimage.label(included, _SIDES)[0]
    return labels


def region_at(included: Bools, position: Position) -> Bools:
    """The included cells that connect to `position` side by side."""
    labels = _numbered(included[None])[0]
    region: Bools = included & (labels == labels[position])
    return region


def largest_regions(free: Bools) -> Bools:
    """Of each field in a stack [field, row, column]. Among equals, the first."""
    labels = _numbered(free).reshape(len(free), -1)
    sizes = np.bincount(labels.ravel())
    sizes[0] = 0
    largest = np.take_along_axis(labels, sizes.take(labels).argmax(axis=1, keepdims=True), axis=1)
    regions: Bools = free & (labels == largest).reshape(free.shape)
    return regions


def reachable(field: Field) -> Bools:
    """Where an agent can go: the start's region or, with no start, the largest."""
    free = field.cells != OBSTACLE
    return largest_regions(free[None])[0] if field.start is None else region_at(free, field.start)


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
