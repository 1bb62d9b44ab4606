"""How the time to read and write a file grows with its size, apart from the model.

python -m benchmarks.text_documents [--records N]
"""

import argparse
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np

from tests.support.books import book
from tulkki.formats.opening import open_document
from tulkki.text.document import Links, ReadOptions

_WORDS = "The red car number {0} is in {1}the garage{2} today."


def _records(template: str, count: int, opening: str = "", closing: str = "") -> str:
    return "".join(template.format(n, _WORDS.format(n, opening, closing)) for n in range(count))


def _xliff(count: int) -> bytes:
    unit = '<trans-unit id="{}"><source>{}</source></trans-unit>\n'
    units = _records(unit, count, '<g id="1">', "</g>")
    return f'<xliff version="1.2"><file><body>{units}</body></file></xliff>'.encode()


def _ass(count: int) -> bytes:
    line = "Dialogue: 0,{0}:00:01.00,{0}:00:02.00,Default,,0,0,0,,{1}\n"
    return _records(line, count, r"{\i1}", r"{\i0}").encode()


FILES: dict[str, Callable[[int], bytes]] = {
    "csv": lambda count: ("id,text\n" + _records("{},{}\n", count)).encode(),
    "po": lambda count: _records('#: a.c:{}\nmsgid "{}"\nmsgstr ""\n\n', count, "%s ").encode(),
    "xlf": _xliff,
    "ass": _ass,
    "epub": lambda count: book(body=_records('<p id="p{}">{}</p>\n', count, "<em>", "</em>")),
}


def seconds(ending: str, count: int) -> float:
    """Of the processor. The model's stand-in changes one word."""
    data, start = FILES[ending](count), time.process_time()
    document = open_document(Path(f"a.{ending}"), data, ReadOptions("en", "de"))
    translations = [each.text.replace("garage", "Garage") for each in document.segments]

    def links(index: int) -> Links:
        return np.eye(len(translations[index]), dtype=np.float32)

    document.render(translations, links)
    return time.process_time() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--records", type=int, default=1000)
    count = parser.parse_args().records
    print(f"| Format | {count:,} sentences | {10 * count:,} | Ratio |\n|---|---|---|---|")
    for ending in FILES:
        seconds(ending, 10)  # imports
        usual, large = seconds(ending, count), seconds(ending, 10 * count)
        print(f"| {ending.upper()} | {usual:.2f} s | {large:.1f} s | {large / usual:.1f} |")


if __name__ == "__main__":
    main()
