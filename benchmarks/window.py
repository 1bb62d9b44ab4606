"""The longest that the real window goes without handling events, with t5-small. Needs a display."""

import os
import statistics
import time
from itertools import pairwise

from PySide6.QtCore import QEventLoop, Qt, QTimer
from PySide6.QtWidgets import QApplication

from benchmarks import material
from benchmarks.speed import SINGLES
from tulkki.editing.parts import Spot
from tulkki.gui.common.theme import Theme
from tulkki.gui.window.main_window import MainWindow
from tulkki.languages.detection import load_detector
from tulkki.models import installed
from tulkki.session import Session

MEGABYTE = 1_000_000
WATCH_SECONDS = 15


def longest_stall(done, seconds: float = WATCH_SECONDS) -> float:
    loop, ticks = QEventLoop(), [time.perf_counter()]

    def tick() -> None:
        ticks.append(time.perf_counter())
        if done() or ticks[-1] - ticks[0] > seconds:
            loop.quit()

    timer = QTimer(interval=2, timerType=Qt.TimerType.PreciseTimer)
    timer.timeout.connect(tick)
    timer.start()
    loop.exec()
    timer.stop()
    return max(later - earlier for earlier, later in pairwise(ticks))


def measure(window: MainWindow, text: str) -> list[float]:
    window.source.clear()
    longest_stall(lambda: not window.live.is_busy)
    QApplication.clipboard().setText(text)
    started = time.perf_counter()
    window.source.paste()
    pasting = time.perf_counter() - started
    starting = longest_stall(lambda: not window.output.document().isEmpty())
    first_word = time.perf_counter() - started
    translating = longest_stall(lambda: window.live.is_complete)
    window.live.stop()
    return [first_word, max(pasting, starting, translating)]


def menu_times(window: MainWindow, text: str) -> list[float]:
    """From a paste to its whole translation, and from a click on its middle to the painted menu."""
    started = time.perf_counter()
    window.source.replace_text(text)
    longest_stall(lambda: window.live.is_complete)
    translating = time.perf_counter() - started
    window.output.setFocus()
    window.output.move_to(Spot(0, len(window.output.parts[0].text) // 2))
    started = time.perf_counter()
    window.tools.menu.open(by_keyboard=True)
    longest_stall(window.tools.menu.isVisible)
    window.tools.menu.repaint()
    menu = time.perf_counter() - started
    longest_stall(lambda: not window.context.helper.is_busy)
    return [translating, menu]


if __name__ == "__main__":
    given = material.arguments(__doc__).parse_args()
    material.print_setting("PySide6-Essentials")
    os.environ["TULKKI_HOME"] = str(given.work / "home")
    news = [source for source, _ in material.sentence_pairs(given.data, "newstest2014.en-de")]
    paragraphs = [" ".join(news[start : start + 4]) for start in range(0, len(news), 4)]
    words = " ".join(word for word in " ".join(news).lower().split() if word.isalpha())
    texts = {
        "Ten paragraphs": "\n\n".join(paragraphs[-11:-1]),
        "1 MB of paragraphs": ("\n\n".join(paragraphs) * 10)[:MEGABYTE],
        "1 MB line without punctuation": (words * 12)[:MEGABYTE],
    }
    application = QApplication([])
    Theme(application)
    window = MainWindow(Session())
    window.selection.use(
        installed.describe(installed.UNLISTED, material.t5_small(given.work), None, None)
    )
    window.show()
    load_detector()
    measure(window, news[-1])  # loads the model
    firsts, stalls = zip(*(measure(window, text) for text in news[:SINGLES]), strict=True)
    found = {f"One sentence, mean of {SINGLES}": [sum(firsts) / SINGLES, max(stalls)]}
    menus = [menu_times(window, text) for text in news[SINGLES : SINGLES + 50]]
    found |= {name: measure(window, text) for name, text in texts.items()}
    window.close()
    rows = [[name, *(f"{each * 1000:,.0f} ms" for each in times)] for name, times in found.items()]
    material.print_table(["Pasted", "First word on screen", "Longest stall"], rows)
    medians = [f"{statistics.median(each) * 1000:.0f} ms" for each in zip(*menus, strict=True)]
    material.print_table(["Median of 50: translating a sentence", "Its menu on screen"], [medians])
