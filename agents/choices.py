"""What networks choose for each of a fixed list of observations, with no memory of the others."""

import numpy as np
from numpy.typing import ArrayLike

from evofield.agents.agent import Design
from evofield.agents.brain import Brain, new_brain, think
from evofield.agents.halt import Halt
from evofield.sim.arrays import Bytes, Floats
from evofield.sim.compiled import kernel
from evofield.sim.lane_arrays import load, store
from evofield.sim.lanes import LANES, filled


class Questions:
    """Observations [question, input], laid out for lanes."""

    def __init__(self, observations: ArrayLike) -> None:
        rows = np.asarray(observations, np.float32)
        self.count, inputs = rows.shape
        padded = np.pad(rows, ((0, -self.count % LANES), (0, 0)))
        self.blocks = np.ascontiguousarray(padded.reshape(-1, LANES, inputs).transpose(0, 2, 1))

    def choices(self, design: Design, genomes: Floats, halt: Halt) -> Bytes:
        """The discrete actions [individual, question]."""
        actions = np.zeros((len(genomes), len(self.blocks) * LANES), np.uint8)
        _choose(new_brain(design, genomes), self.blocks, actions, halt.flag)
        halt.check()
        return actions[:, : self.count]


@kernel
def _choose(brain: Brain, blocks: Floats, actions: Bytes, halted: Bytes) -> None:
    for individual in range(len(actions)):
        if halted[0]:
            return
        brain.playing[0] = individual
        for block in range(len(blocks)):
            for index in range(len(brain.observations)):
                store(brain.observations, index, load(blocks[block], index))
            for unit in range(len(brain.hidden)):
                store(brain.hidden, unit, filled(0.0))
            think(brain)
            chosen = actions[individual, block * LANES :]
            for lane in range(LANES):
                chosen[lane] = np.int32(brain.actions[0, lane])
