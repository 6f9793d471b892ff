"""Work that is usually instant, but not on the largest inputs."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from typing import TypeVar

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QDialog, QWidget

from evofield.gui.shared.jobs import ShareBar
from evofield.gui.shared.widgets import GAP, button, column, label, row

Result = TypeVar("Result")

_UNNOTICED_SECONDS = 0.04
_POLL_MS = 10


def waited_for(parent: QWidget, title: str, work: Callable[[], Result]) -> Result | None:
    """The result of `work`, or None if the user cancels the dialog that shows while it lasts.

    Cancelled work runs on to its end unseen, so it must change nothing.
    """
    helper = ThreadPoolExecutor(1, "evofield-wait")
    future = helper.submit(work)
    helper.shutdown(wait=False)
    if wait([future], _UNNOTICED_SECONDS).done or _shown_until(parent, title, future.done):
        return future.result()
    return None


def _shown_until(parent: QWidget, title: str, done: Callable[[], bool]) -> bool:
    dialog, bar = QDialog(parent), ShareBar()
    dialog.setWindowTitle("Evofield")
    dialog.setMinimumWidth(320)
    bar.show_share(None)
    buttons = row(None, button("Cancel", dialog.reject))
    dialog.setLayout(column(label(f"{title}…"), bar, buttons, margin=2 * GAP))
    timer = QTimer(dialog, interval=_POLL_MS)
    timer.timeout.connect(lambda: dialog.accept() if done() else None)
    timer.start()
    accepted = dialog.exec()
    timer.stop()
    dialog.deleteLater()
    return bool(accepted)
