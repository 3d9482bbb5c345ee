"""Time the Review screen on a study of the paper's size: 8 simulated readers × 48 ASAP essays at 500 Hz.

    python scripts/benchmark_review.py FOLDER

The study is recorded into FOLDER the first time, from the essays under GAZELAB_REFERENCE. Each figure is given as
wall time, and as CPU time, which a busy machine inflates less.
"""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from itertools import pairwise
from pathlib import Path
from typing import Any
from unittest.mock import patch

from PySide6.QtCore import QEventLoop, QTimer
from PySide6.QtWidgets import QApplication, QComboBox

from gazelab_ui.qt import start_qt
from gazelab_ui.shell import controls
from gazelab_ui.shell.window import MainWindow

READERS = 8
Times = tuple[float, float]  # wall and CPU, in seconds


def make_study(folder: Path) -> None:
    def gazelab(*arguments: object) -> None:
        subprocess.run([sys.executable, "-m", "gazelab_ui", *map(str, arguments)], check=True, capture_output=True)

    essays = Path(os.environ["GAZELAB_REFERENCE"]) / "asap/essays.tsv"
    gazelab("new", folder, "--essays", essays, "--prompts", "3,4,5,6", "--select", 12)
    for number in range(1, READERS + 1):
        gazelab("record", folder, "--reader", f"R{number:02d}", "--tracker", "simulated", "--unattended")


def settle(window: MainWindow) -> Times:
    """Run the window until its jobs end and it is painted. Gives its longest stall, with the window's own CPU time."""
    loop, timer = QEventLoop(), QTimer(interval=5)
    ticks = [(time.perf_counter(), time.process_time())]

    def tick() -> None:
        ticks.append((time.perf_counter(), time.process_time()))
        if not window.workspace.jobs:
            loop.quit()

    timer.timeout.connect(tick)
    timer.start()
    loop.exec()
    QApplication.processEvents()
    gaps = [(after[0] - before[0], after[1] - before[1]) for before, after in pairwise(ticks)]
    return max(wall for wall, _ in gaps), max(cpu for _, cpu in gaps)


def timed(action: Callable[[], object]) -> Times:
    wall, cpu = time.perf_counter(), time.process_time()
    action()
    QApplication.processEvents()
    return time.perf_counter() - wall, time.process_time() - cpu


def show(name: str, *times: Times) -> None:
    wall, cpu = ([1000 * value for value in values] for values in zip(*times, strict=True))
    medians = f" (medians {statistics.median(wall):.0f} and {statistics.median(cpu):.0f})" * (len(times) > 1)
    print(f"{name:52} {max(wall):6.0f} ms wall {max(cpu):6.0f} ms CPU{medians}", flush=True)


def each_item(box: QComboBox, items: range) -> list[Times]:
    return [timed(partial(box.setCurrentIndex, index)) for index in items]


def time_opening(window: MainWindow, folder: Path) -> None:
    """The first time in a process, so the libraries that each screen loads are counted."""

    def settled(action: Callable[[], None]) -> None:
        action()
        settle(window)

    show("opening the study", timed(lambda: settled(partial(window.workspace.open, folder))))
    show("then Review, up to a painted heatmap", timed(lambda: settled(partial(window.workspace.go, "Review"))))


def review_of(window: MainWindow) -> Any:
    return window.screens["Review"]


def time_changes(window: MainWindow) -> None:
    choices = review_of(window).heatmaps.choices
    show("slowest change of essay", *each_item(choices.essay, range(1, choices.essay.count())))
    show("slowest change of feature", *each_item(choices.feature, range(4, -1, -1)))
    readers = choices.readers
    show("slowest change of reader", *each_item(readers, range(readers.count() - 1 - READERS, readers.count() - 1)))
    readers.setCurrentIndex(0)
    choices.values.setCurrentText("Smooth map")
    show("slowest change of essay, smooth map", *each_item(choices.essay, range(12)))
    choices.values.setCurrentText("Bins")
    choices.compare.setCurrentText("Side by side")
    show("slowest change of essay, side by side", *each_item(choices.essay, range(12)))
    choices.compare.setCurrentText("No comparison")


def time_export(window: MainWindow, name: str, click: Callable[[], object], path: Path) -> None:
    start = time.perf_counter()
    with patch.object(controls, "choose_output", return_value=path):
        clicked = timed(click)
    stall = settle(window)
    if not path.exists():
        sys.exit(f"{name} was not written.")
    show(
        f"longest stall, {name} ({time.perf_counter() - start:.1f} s)",
        (max(clicked[0], stall[0]), max(clicked[1], stall[1])),
    )


def time_exports(window: MainWindow, scratch: Path) -> None:
    from gazelab_ui.review.heatmap_page import SaveAllDialog

    review = review_of(window)
    time_export(window, "one heatmap as PNG", review.heatmaps.save.click, scratch / "map.png")
    review.heatmaps.save_all.click()
    settle(window)
    time_export(window, "48 heatmaps as PNG", review.findChild(SaveAllDialog).save.click, scratch / "maps")
    window.workspace.go("Review", "Export")
    settle(window)
    time_export(window, "dataset as .tsv", review.export.dataset.click, scratch / "dataset.tsv")
    time_export(window, "BIDS", review.export.bids.click, scratch / "bids")


def main(folder: Path) -> None:
    if not folder.exists():
        make_study(folder)
    start_qt()
    window = MainWindow()
    window.resize(1920, 1080)
    window.show()
    settle(window)
    time_opening(window, folder)
    binned = review_of(window).heatmaps.binned
    print(
        f"({len(binned.trials())} trials, {len(binned.words.labels):,} words, {len(binned.gaze.fixations):,} fixations)"
    )
    time_changes(window)
    with tempfile.TemporaryDirectory() as scratch:
        time_exports(window, Path(scratch))


if __name__ == "__main__":
    main(Path(sys.argv[1]) if len(sys.argv) == 2 else sys.exit(__doc__))
