"""Jobs that workers run on the real Gymnasium game."""

import threading
from collections import deque
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from typing import Self

import numpy as np

from evofield.agents.agent import Agent, Design
from evofield.agents.gym.episode import check_fit, moments, step_limit
from evofield.agents.gym.settings import GymSettings
from evofield.agents.halt import Halt
from evofield.agents.player import Player
from evofield.sim.arrays import Doubles, Floats, Seeds
from evofield.sim.game import RECORD_SIZE, REWARD, STEPS
from evofield.sim.gym.making import Blueprint, Env

# Threads would only fight over the GIL here, and few games are safe to share between them.
_one_at_a_time = threading.Lock()


@contextmanager
def fresh_game(blueprint: Blueprint, halt: Halt) -> Iterator[Env]:
    with _one_at_a_time:
        halt.check()
        with blueprint.blamed(), closing(blueprint.make()) as env:
            yield env


@dataclass(frozen=True)
class RealGame:
    blueprint: Blueprint
    design: Design
    max_steps: int
    reusable: bool

    @classmethod
    def of(cls, settings: GymSettings, design: Design) -> Self:
        blueprint = Blueprint.find(settings.env, settings.env_args)
        return cls(blueprint, design, settings.max_steps, settings.reuse_game)

    def play_many(self, seeds: Seeds, cut: int, genomes: Floats, halt: Halt) -> Doubles:
        """The records [individual, episode, column]. A `cut` of 0 plays episodes to the end."""
        players = [Player(Agent(self.design, genome)) for genome in genomes]
        players[0].warm_up()
        records = np.zeros((len(genomes), len(seeds), RECORD_SIZE))
        jobs = list(np.ndindex(records.shape[:2]))
        # BipedalWalker, for one, plays a seed differently after other episodes, which would make a
        # result depend on how the work was shared out.
        for batch in [jobs] if self.reusable else [[job] for job in jobs]:
            with fresh_game(self.blueprint, halt) as env:
                check_fit(self.design, env, self.blueprint)
                limit = step_limit(env, self.max_steps)
                for individual, episode in batch:
                    player, seed = players[individual], int(seeds[episode])
                    played = self._play(env, player, seed, min(limit, cut or limit), halt)
                    records[individual, episode, [STEPS, REWARD]] = played
        return records

    def play_one(self, genome: Floats, seeds: Seeds, halt: Halt, cut: int = 0) -> Doubles:
        """The records [episode, column]."""
        records: Doubles = self.play_many(seeds, cut, genome[None], halt)[0]
        return records

    def _play(
        self, env: Env, player: Player, seed: int, limit: int, halt: Halt
    ) -> tuple[int, float]:
        episode = moments(env, self.blueprint.id, player, seed, limit, halt)
        steps, (_, total, _) = deque(enumerate(episode), maxlen=1)[0]
        return steps, total
