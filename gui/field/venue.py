"""The choice between the field in the editor and a suite of random fields."""

from PySide6.QtWidgets import QComboBox

_SUITES = {
    "small": "Random 10×10 fields",
    "large": "Random 20×20 fields",
    "huge": "Random 40×40 fields",
    "mixed": "Mixed sizes and mazes",
    "compact": "Mostly small fields",
    "tricky": "Crowded fields, mazes",
}


class Venue(QComboBox):
    def __init__(self, purpose: str, suite: str | None) -> None:
        super().__init__()
        self.setAccessibleName(purpose)
        self.setToolTip("On this field, every episode has a new random start.")
        self.addItem("This field", None)
        for name, title in _SUITES.items():
            self.addItem(title, name)
        self.choose(suite)

    @property
    def suite(self) -> str | None:
        """None for the field in the editor."""
        suite: str | None = self.currentData()
        return suite

    def choose(self, suite: str | None) -> None:
        self.setCurrentIndex(max(0, self.findData(suite)))
