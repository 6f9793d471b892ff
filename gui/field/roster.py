"""Everyone whom a pane can show."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count

from PySide6.QtCore import QObject, Signal

from evofield.agents.agent import Agent
from evofield.agents.field.contestants import Baseline
from evofield.agents.field.replay.moments import Human, Occupant
from evofield.agents.storage import read_agent, shipped_agents

_SHIPPED = ("field-feedforward", "field-recurrent", "field-mazes")  # the first entries
_OTHERS: dict[str, Occupant] = {
    "Random walker": Baseline.RANDOM,
    "Least-visited walker": Baseline.LEAST_VISITED,
    "You": Human.SEEING_ALL,
    "You, seeing only 3×3": Human.SEEING_VIEW,
}


@dataclass(eq=False)
class Entry:
    name: str
    versions: Sequence[Occupant]  # a run's champions, the earliest first; the list may grow


class Roster(QObject):
    added = Signal(Entry)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        *agents, for_mazes = (read_agent(shipped_agents()[name]) for name in _SHIPPED)
        self.entries = [Entry(kind_of(agent), [agent]) for agent in agents]
        self.entries.append(Entry("Recurrent (mazes)", [for_mazes]))
        self.entries += [Entry(name, [occupant]) for name, occupant in _OTHERS.items()]

    def add(self, name: str, versions: Sequence[Occupant]) -> Entry:
        taken = {entry.name for entry in self.entries}
        names = (name if copy == 1 else f"{name} {copy}" for copy in count(1))
        entry = Entry(next(name for name in names if name not in taken), versions)
        self.entries.append(entry)
        self.added.emit(entry)
        return entry


def kind_of(agent: Agent) -> str:
    return "Recurrent (memory)" if agent.network.memory else "Feedforward (no memory)"
