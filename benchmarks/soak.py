"""Starts and stops training, switches tabs and edits the field for ten minutes, and prints what the
window holds after each round. It needs a display (try `xvfb-run -a`).

    python benchmarks/soak.py [MINUTES]
"""

import gc
import os
import random
import sys
import time
import traceback

import psutil
from common import print_machine, private_folders, wait
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from evofield.gui.app import open_window

FIELD, TICTACTOE, GYM, EXPERIMENTS = range(4)


def switch(window, index):
    window.pages.setCurrentIndex(index)
    wait(0.2)
    return window.current_tab


def scribble(tab, dice):
    canvas = dice.choice(tab.panes).canvas
    points = [QPoint(dice.randrange(canvas.width()), dice.randrange(canvas.height())) for _ in "ab"]
    QTest.mousePress(canvas, Qt.MouseButton.LeftButton, pos=points[0])
    QTest.mouseMove(canvas, points[1])
    QTest.mouseRelease(canvas, Qt.MouseButton.LeftButton, pos=points[1])
    wait(0.1)
    tab.editor.undo()


def one_round(window, dice, game):
    switch(window, GYM).choose_game(game)
    panels = [switch(window, index).training for index in (FIELD, TICTACTOE, GYM)]
    for index, panel in enumerate(panels):
        switch(window, index)
        panel.train()
        while not panel.champion:
            wait(0.1)
    field = switch(window, FIELD)
    for _ in range(5):
        scribble(field, dice)
    panels[FIELD].pause_action.trigger()
    switch(window, EXPERIMENTS)
    panels[FIELD].pause_action.trigger()
    for panel in panels:
        panel.stop()
    while any(panel.active for panel in panels):
        wait(0.1)


def holdings():
    wait(0.5)
    gc.collect()
    process = psutil.Process()
    children = process.children(recursive=True)
    megabytes = [each.memory_info().rss / 2**20 for each in (process, *children)]
    counts = process.num_threads(), len(children), len(process.open_files())
    return round(megabytes[0]), round(sum(megabytes[1:])), *counts, len(QApplication.allWidgets())


def main():
    print_machine()
    sys.excepthook = lambda *error: (traceback.print_exception(*error), os._exit(1))
    window, dice, began = open_window(), random.Random(0), time.monotonic()
    titles = "seconds", "runs", "MB", "child MB", "threads", "children", "files", "widgets"
    print(*(f"{title:>9}" for title in titles))
    runs = 0
    while time.monotonic() < began + 60 * float(sys.argv[1] if sys.argv[1:] else 10):
        for game in "CartPole-v1", "LunarLander-v3":
            one_round(window, dice, game)
            runs += 3
        figures = round(time.monotonic() - began), runs, *holdings()
        print(*(f"{figure:9}" for figure in figures), flush=True)
    window.close()


if __name__ == "__main__":
    with private_folders():
        main()
