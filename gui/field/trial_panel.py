"""The side page that tests both panes on a thousand fields, and lists their failures."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QGridLayout, QListWidget, QListWidgetItem, QWidget

from evofield.agents.field.replay.duel import Duel, Seat
from evofield.agents.halt import Halt
from evofield.gui.field.venue import Venue
from evofield.gui.shared.jobs import JobBar
from evofield.gui.shared.kernels import kernels
from evofield.gui.shared.widgets import Card, action, action_button, column, label, row, tooltip
from evofield.sim.field.layout import ENDINGS, Field

if TYPE_CHECKING:
    from evofield.agents.field.evaluation import FieldReport
    from evofield.agents.field.replay.trial import Trial

EPISODES = 1000
_LOW = Qt.AlignmentFlag.AlignBottom
_ROWS = (*(ending.label.capitalize() for ending in ENDINGS), "Prizes")
_INTRODUCTION = (
    "Both panes play the same 1,000 episodes, which no training has seen. An episode is a success "
    "if it lasts more than four steps for every cell."
)


class TrialPanel(Card):
    # The duel as it was tested, with that episode's field and seed; and a name for it.
    failure_chosen = Signal(Duel, str)

    def __init__(self, duel: Duel, own_field: Callable[[], Field]) -> None:
        super().__init__()
        self._duel, self._own_field = duel, own_field
        self.trial: Trial | None = None
        self._tested = duel
        self.venue = Venue("Test on", "small")
        self.test_action = action(self, "&Test on 1,000 fields", self._ask, "Ctrl+K")
        self.test_button = action_button(self.test_action, "test", primary=True)
        self.bar = JobBar()
        self.bar.busy_changed.connect(self.test_action.setDisabled)
        self._about = label(_INTRODUCTION, "muted", wrap=True)

        table = QGridLayout()
        table.setVerticalSpacing(0)
        self._names = [label(side, "heading") for side in ("Left", "Right")]
        self.figures = [{name: label("–", "heading") for name in _ROWS} for _ in duel.seats]
        self._intervals = [{name: label("", "muted") for name in _ROWS} for _ in duel.seats]
        for index, name in enumerate(_ROWS):
            table.addWidget(label(name), 1 + 2 * index, 0, _LOW)
            table.setRowMinimumHeight(1 + 2 * index, 21)
        for side, heading in enumerate(self._names):
            table.addWidget(heading, 0, 1 + side)
            table.setColumnStretch(1 + side, 1)
            for index, name in enumerate(_ROWS):
                table.addWidget(self.figures[side][name], 1 + 2 * index, 1 + side, _LOW)
                table.addWidget(self._intervals[side][name], 2 + 2 * index, 1 + side)
        table.setHorizontalSpacing(14)

        self.failures = [QListWidget() for _ in duel.seats]
        for failures, heading in zip(self.failures, self._names, strict=True):
            failures.setAccessibleName(f"{heading.text()} pane's failures")
            failures.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
            failures.setMinimumHeight(60)
            failures.setUniformItemSizes(True)
            failures.itemClicked.connect(self._choose)
            failures.itemActivated.connect(self._choose)
        self._lists = QWidget()
        self._lists.setLayout(
            column(label("Failures: click one to watch it", "heading"), row(*self.failures, gap=4))
        )
        self._lists.hide()
        self.fill(
            row(label("Test on"), (self.venue, 1)),
            self.test_button,
            self.bar,
            self._about,
            table,
            (self._lists, 100),
            None,
        )

    def _ask(self) -> None:
        kernels.when_ready("field", self._begin)

    def _begin(self) -> None:
        seats = [Seat(seat.name, seat.occupant, seat.memory_off) for seat in self._duel.seats]
        if not any(seat.contestant for seat in seats):
            self._about.setText("Only you are playing. Put an agent or a walker in a pane.")
            return
        tested = replace(self._duel, field=self._own_field(), seats=seats)
        work = partial(_run, tested, self.venue.suite)
        self.bar.run("Testing", work, partial(self._show, tested, self.venue.currentText()))

    def _show(self, tested: Duel, venue: str, trial: "Trial") -> None:
        self.trial, self._tested = trial, tested
        names = " against ".join(seat.title for seat in tested.seats if seat.contestant)
        self._about.setText(f"{names}. {venue}, with 95% intervals.")
        contestants = iter(range(len(trial.reports)))
        for side, seat in enumerate(tested.seats):
            index = next(contestants) if seat.contestant else None
            self._names[side].setToolTip(tooltip(seat.title))
            self._show_figures(side, None if index is None else trial.reports[index])
            self.failures[side].clear()
            for episode, outcome, steps in () if index is None else trial.failures(index):
                item = QListWidgetItem(f"{episode + 1}: {outcome.label}", self.failures[side])
                item.setToolTip(f"After {steps:,} steps")
                item.setData(Qt.ItemDataRole.UserRole, episode)
            if index is not None and not self.failures[side].count():
                QListWidgetItem("none", self.failures[side]).setFlags(Qt.ItemFlag.NoItemFlags)
        self._lists.show()

    def _show_figures(self, side: int, report: "FieldReport | None") -> None:
        for name, ending in zip(_ROWS, (*ENDINGS, None), strict=True):
            figure, interval = "–", ""
            if report:
                value, low, high = report.prizes if ending is None else report.rate(ending)
                spec = ",.1f" if ending is None else ".1%"
                figure, interval = (
                    f"{value:{spec}}",
                    f"{low:{spec}}".rstrip("%") + f"–{high:{spec}}",
                )
            self.figures[side][name].setText(figure)
            self._intervals[side][name].setText(interval)

    def _choose(self, item: QListWidgetItem) -> None:
        episode = item.data(Qt.ItemDataRole.UserRole)
        if self.trial and episode is not None:
            for failures in self.failures:
                if failures is not item.listWidget():
                    failures.clearSelection()
            field, seed = self.trial.episode(episode)
            chosen = replace(self._tested, field=field, seed=seed)
            self.failure_chosen.emit(chosen, f"Test episode {episode + 1}")


def _run(duel: Duel, suite: str | None, halt: Halt, progress: Callable[[float], None]) -> "Trial":
    from evofield.agents.field.replay.trial import run_trial
    from evofield.sim.field.episodes import OwnField, Suite
    from evofield.sim.field.suites import SUITES

    source = Suite(SUITES[suite], duel.prizes) if suite else OwnField(duel.field, duel.prizes)
    contestants = [seat.contestant for seat in duel.seats if seat.contestant]
    return run_trial(contestants, source, duel.respawn, EPISODES, halt, progress)
