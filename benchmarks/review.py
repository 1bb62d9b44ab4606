"""A review of 20,000 rows in the real window, with t5-small. Needs a display."""

import os
import shutil
import time

import docx
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from benchmarks import material
from benchmarks.window import longest_stall
from tulkki.editing.rows import RowState
from tulkki.gui.common.theme import Theme
from tulkki.gui.window.main_window import MainWindow
from tulkki.models import installed
from tulkki.session import Session
from tulkki.translation.events import Translation

ROWS = 20_000


def timed(action, done=lambda: True, seconds: float = 120) -> list[float]:
    """Until it is done, and the longest stall meanwhile."""
    started = time.perf_counter()
    action()
    acting = time.perf_counter() - started
    stall = longest_stall(done, seconds)
    return [time.perf_counter() - started, max(acting, stall)]


def repeated(action, times: int = 60) -> list[float]:
    """Each step, and the painting after it."""
    return max(timed(action) for _ in range(times))


def measure(main: MainWindow, path) -> dict[str, list[float]]:
    entry = main.files.add(path)
    longest_stall(lambda: entry.review_button.isVisible(), 120)

    def window():
        return next(iter(main.reviews.windows.values()))

    found = {
        "First opening, to the rows": timed(entry.review_button.click, lambda: window().table.shown)
    }
    found["Until the rest is read"] = timed(lambda: None, lambda: window().work.file)
    review, table, bar = window().work.review, window().table, window().table.verticalScrollBar()
    assert len(review.rows) >= ROWS
    found["Translating, watched for 10 s"] = timed(lambda: None, lambda: False, 10)
    found["Meanwhile, a key"] = repeated(lambda: QTest.keyClicks(window().output, "e"))
    found["Meanwhile, confirming"] = repeated(window().commands.confirm, 20)
    found["Meanwhile, scrolling"] = repeated(lambda: bar.setValue(bar.value() + 300))
    for index, row in enumerate(review.rows):  # the rest would take the model minutes
        if row.is_waiting:
            review.note_translation(index, row, Translation(index, row.source[::-1]))
    main.reviews.stop()
    longest_stall(lambda: not main.context.writer.is_busy)
    found["Opening again, to the rows"] = timed(
        entry.review_button.click, lambda: window().table.shown
    )
    found["Until the document is read too"] = timed(lambda: None, lambda: window().work.file)
    finder, table = window().finder, window().table
    finder.words.setText("e")
    finder.new.setText("E")
    found["Finding"] = timed(finder.settle)
    found["Replacing in all rows"] = timed(
        window().commands.replace_all, lambda: window().work.edits
    )
    assert window().work.review.states()[RowState.EDITED] > 0.9 * len(table.shown)
    found["Keeping that, watched for 3 s"] = timed(lambda: None, lambda: False, 3)
    found["Undoing it"] = timed(window().editor.undo)
    return found


if __name__ == "__main__":
    given = material.arguments(__doc__).parse_args()
    material.print_setting("PySide6-Essentials")
    os.environ["TULKKI_HOME"] = str(given.work / "home")
    shutil.rmtree(given.work / "home" / "reviews", ignore_errors=True)
    sentences = [source for source, _ in material.sentence_pairs(given.data, "tatoeba.en-de")]
    document = docx.Document()
    for number in range(ROWS // 2):
        first, second = (sentences[(2 * number + n) % len(sentences)] for n in (0, 1))
        paragraph = document.add_paragraph(f"On day {number}: {first} ")
        paragraph.add_run("Note").bold = True
        paragraph.add_run(f" that {second}")
    document.save(given.work / "long.docx")
    application = QApplication([])
    Theme(application)
    main = MainWindow(Session())
    main.settings.memory = False
    main.selection.use(
        installed.describe(installed.UNLISTED, material.t5_small(given.work), None, None)
    )
    main.show()
    figures = measure(main, given.work / "long.docx")
    main.quit()
    rows = [[name, *(f"{each * 1000:,.0f} ms" for each in own)] for name, own in figures.items()]
    material.print_table(["", "Time", "Longest stall"], rows)
