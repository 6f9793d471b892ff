"""A run's curves, live."""

from collections.abc import Sequence
from itertools import cycle
from typing import Any

import numpy as np
from PySide6.QtCore import Qt

from evofield.agents.training.history import Record
from evofield.gui.shared.chart import Chart, pen
from evofield.gui.shared.theme import theme

_EARLIER_RUNS = 2
# A resumed run brings its whole history at once; it is taken in over several refreshes.
_RECORDS_AT_A_TIME = 10_000
_COLUMNS = ("generation", "stage", "best", "mean", "champion")


class TrainingPlot(Chart):
    """Best and mean fitness, and the champion's validation score, by generation.

    The champions of the runs before stay as dashed lines, for comparison.
    """

    def __init__(self) -> None:
        super().__init__("Generation", "Score")
        self._name = ""
        self._table = np.zeros((len(_COLUMNS), 0))
        self._earlier: list[Any] = []
        self._stage_marks: list[Any] = []
        self.curves = {name: self.curve(name) for name in ("mean", "best")}
        self.curves["champion"] = self.curve("champion (validation)")
        self._solved = self.mark(0, "solved", position=0.92)
        self._solved_at: float | None = None
        self.plot.setMouseEnabled(False, False)
        self._empty()

    @property
    def generations(self) -> int:
        return self._table.shape[1]

    def set_solved(self, score: float | None) -> None:
        """Mark the score at which the game counts as solved."""
        self._solved_at = score
        self._solved.setValue(score or 0)

    def begin(self, name: str) -> None:
        """Make room for a new run."""
        if self.generations:
            generation, *_, champion = self._table
            self._earlier.append(self.curve(self._name))
            self._earlier[-1].setData(generation, champion)
            self._drop_earlier(keep=_EARLIER_RUNS)
        self._name = name
        self._empty()

    def clear(self) -> None:
        """Forget all runs, as when scores are no longer comparable."""
        self._drop_earlier(keep=0)
        self._empty()

    def show_history(self, history: Sequence[Record], stage_titles: Sequence[str]) -> None:
        """Take in the records that are new since the last call."""
        new = history[self.generations : self.generations + _RECORDS_AT_A_TIME]
        if not new:
            return
        if not self.generations:
            self.show_hint("")
            self.plot.disableAutoRange()  # it would cost a second painting of every refresh
            self.plot.hideButtons()
            self._solved.setVisible(self._solved_at is not None)
        rows = [[getattr(record, name) for name in _COLUMNS] for record in new]
        self._table = np.hstack([self._table, np.array(rows).T])
        columns = dict(zip(_COLUMNS, self._table, strict=True))
        longest = max([self.generations, *(len(curve.yData) for curve in self._earlier)])
        self.plot.setXRange(0, longest)
        for name, curve in self.curves.items():
            curve.setData(columns["generation"], columns[name])
        others = [curve.yData for curve in self._earlier]
        others += [] if self._solved_at is None else [np.array([self._solved_at])]
        self.fit_scores([*(columns[name] for name in self.curves), *others])
        for last in np.flatnonzero(np.diff(columns["stage"]))[len(self._stage_marks) :]:
            stage = int(columns["stage"][last + 1])
            title = stage_titles[stage - 1] if stage_titles else f"stage {stage}"
            mark = self.mark(90, title, position=0.08, anchors=[(0, 0.5)] * 2)
            mark.setValue(last + 1.5)
            self._stage_marks.append(mark)
            self.restyle()

    def restyle(self) -> None:
        super().restyle()
        colors = theme.colors
        self.curves["mean"].setPen(pen(colors.orange, 1.2))
        self.curves["best"].setPen(pen(colors.green, 1.2))
        self.curves["champion"].setPen(pen(colors.blue, 2.5))
        for curve, color in zip(reversed(self._earlier), cycle((colors.purple, colors.muted))):
            curve.curve.setSegmentedLineMode("off")  # dashes need one unbroken path
            curve.setPen(pen(color, 1.5, Qt.PenStyle.DashLine))

    def _drop_earlier(self, keep: int) -> None:
        while len(self._earlier) > keep:
            self.remove(self._earlier.pop(0))

    def _empty(self) -> None:
        self._table = self._table[:, :0]
        for curve in self.curves.values():
            curve.setData([], [])
        while self._stage_marks:
            self.remove(self._stage_marks.pop())
        if not self._earlier:
            self._solved.hide()
            self.show_hint("Press Train to see\nthe scores grow")
        self.restyle()
