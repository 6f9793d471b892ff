"""Making a Gymnasium game, and turning its failures into one line."""

import os
import sys
import warnings
from collections.abc import Iterator, Mapping
from concurrent.futures import CancelledError
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import gymnasium
from gymnasium.envs.registration import EnvSpec
from gymnasium.wrappers import OrderEnforcing, TimeLimit

import evofield.sim.envs  # noqa: F401
from evofield.sim.errors import EvofieldError, GameError, InputError

Env = gymnasium.Env[Any, Any]


def bare(env: Env) -> Env:
    """Without the two wrappers that `make` adds, for a caller that counts the steps itself."""
    for added in (TimeLimit, OrderEnforcing):
        if isinstance(env, gymnasium.Wrapper) and type(env) is added:
            env = env.env
    return env


@dataclass(frozen=True)
class Blueprint:
    """All that another process needs to make the game."""

    id: str
    arguments: Mapping[str, Any]
    spec: EnvSpec | None  # if it is registered here, perhaps by the user's own program

    @classmethod
    def find(cls, id: str, arguments: Mapping[str, Any]) -> Self:
        """This imports nothing, even for an id such as `module:Env-v0`."""
        if "render_mode" in arguments:
            raise InputError("env_args cannot set render_mode: Evofield does the drawing")
        return cls(id, arguments, gymnasium.registry.get(id))

    def make(self, drawn: bool = False) -> Env:
        """With `drawn`, `render` gives pictures if the game has any. Do that in a process of its
        own: closing one game quits pygame for all."""
        if ":" in self.id and str(Path.cwd()) not in sys.path:
            sys.path.append(str(Path.cwd()))
        env = self._make()
        if drawn and "rgb_array" in env.metadata.get("render_modes", ()):
            os.environ.update(SDL_VIDEODRIVER="dummy", SDL_AUDIODRIVER="dummy")
            env.close()
            env = self._make(render_mode="rgb_array")
        return env

    def _make(self, **extra: Any) -> Env:
        try:
            with warnings.catch_warnings(action="ignore"):
                arguments = {**self.arguments, **extra, "disable_env_checker": True}
                return gymnasium.make(self.spec or self.id, **arguments)
        except Exception as error:
            raise InputError(f"cannot make {self.id}: {error or type(error).__name__}") from None

    @contextmanager
    def blamed(self) -> Iterator[None]:
        """Report whatever the game's code raises as the game's fault."""
        try:
            yield
        except (EvofieldError, CancelledError):
            raise
        except (Exception, SystemExit) as error:
            raise GameError(f"{self.id} raised {type(error).__name__}: {error}") from None
