"""What a game's settings offer: the way into training and testing on that game."""

from abc import abstractmethod
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, Self

from pydantic import Field, model_validator

from evofield.agents.network import MAX_HIDDEN, Activation, Network
from evofield.agents.settings.section import Section
from evofield.sim.errors import InputError

if TYPE_CHECKING:
    from evofield.agents.agent import Agent, Design
    from evofield.agents.report import Report
    from evofield.agents.training.course import Course
    from evofield.agents.workers.base import Workers


class GameSettings(Section):
    """Subclasses import compiled code only inside their methods, so that forms open quickly."""

    # The settings that name files. In a TOML file they are relative to that file.
    file_settings: ClassVar[tuple[str, ...]] = ("start_from",)

    hidden: int = Field(24, ge=0, le=MAX_HIDDEN)
    """Units in the hidden layer; with 0 the outputs read the inputs directly."""
    recurrent: bool = False
    """Feed the hidden layer back to itself, so that the agent has a memory."""
    activation: Activation = "tanh"
    """The hidden units' activation; half-tanh is tanh(x/2)."""
    biases: bool = True
    """Give every unit a threshold."""
    start_from: str = ""
    """An agent to go on from, with no stage one: a file, a run folder or a shipped agent's name."""

    @model_validator(mode="after")
    def _memory_needs_units(self) -> Self:
        if self.recurrent and not self.hidden:
            raise ValueError("a recurrent network needs hidden units: set hidden to 1 or more")
        return self

    @classmethod
    def for_agent(cls, arguments: Mapping[str, Any], overrides: Mapping[str, Any]) -> Self:
        """From a loaded agent's arguments, which may name no files, and the user's own values."""
        stored = {key: value for key, value in arguments.items() if key not in cls.file_settings}
        game = cls.pick({**stored, **overrides})
        game.check_code_is_named(overrides)
        return game

    def network(self, inputs: int, outputs: int) -> Network:
        return Network(
            inputs=inputs,
            hidden=self.hidden,
            outputs=outputs,
            memory=self.recurrent,
            biases=self.biases,
            activation=self.activation,
        )

    def needs_processes(self) -> bool:
        """Whether episodes run foreign Python code, which threads could not speed up or stop."""
        return False

    def code_settings(self) -> dict[str, Any]:
        """The settings whose values make the game import code."""
        return {}

    def check_code_is_named(self, named: Mapping[str, Any]) -> None:
        """A loaded file must never run code, so the user has to give those values again."""
        for key, value in self.code_settings().items():
            if named.get(key) != value:
                raise InputError(
                    f"the file's {key}, {value!r}, would import and run code; "
                    f"if you trust it, name it yourself with --{key}"
                )

    def kept_in(self, folder: Path) -> Self:
        """Copy the files that these settings name into a run folder, and name the copies."""
        from evofield.agents.storage import export_agent

        ancestor, copy = self.ancestor(), folder / "start.safetensors"
        if ancestor is None:
            return self
        export_agent(ancestor, copy)
        return self.model_copy(update={"start_from": str(copy)})

    def ancestor(self) -> "Agent | None":
        from evofield.agents.storage import load_agent

        return load_agent(self.start_from) if self.start_from else None

    @abstractmethod
    def check_design(self, design: "Design") -> None:
        """Refuse a loaded design that does not fit this game: kernels check no bounds."""

    @abstractmethod
    def course(self, seed: int, workers: "Workers") -> "Course":
        """What to train on."""

    def course_again(self, seed: int, workers: "Workers", design: "Design") -> "Course":
        """For going on from this design: what was measured for it is not measured again."""
        return self.course(seed, workers)

    @abstractmethod
    def evaluate(self, agent: "Agent", episodes: int, seed: int, workers: "Workers") -> "Report":
        """Test an agent on episodes that no training or validation uses."""
