"""From the shortcut to the pop-up's first painted word, over a real editor."""

import json
import statistics
import tempfile
import time
from pathlib import Path

from benchmarks import material
from tests.support.x_desktop import XDesktop

SENTENCES = 20

if __name__ == "__main__":
    parser = material.arguments(__doc__)
    parser.add_argument("--model", type=Path, help="English to German (default: t5-small)")
    given = parser.parse_args()
    model = str(given.model or material.t5_small(given.work))
    material.print_setting("PySide6-Essentials")
    pairs = material.sentence_pairs(given.data, "newstest2014.en-de")
    news, times = [source for source, _ in pairs[:SENTENCES]], []
    with tempfile.TemporaryDirectory() as name, XDesktop(Path(name)) as desktop:
        (home := Path(name, "home")).mkdir()
        (home / "settings.json").write_text(json.dumps({"format": 1, "shortcuts": True}))
        tulkki = desktop.start_tulkki(home, "--background", "--model", model)
        tulkki.wait(idle=True)
        desktop.edit("news.txt", "\n".join(news))
        for number, sentence in enumerate(news):
            desktop.select("ctrl+Home", *["Down"] * number, "shift+End", text=sentence)
            started = time.monotonic()  # starting xdotool, which presses the keys, counts too
            desktop.run("xdotool", "key", "--delay", "0", "ctrl+alt+k")
            times.append(
                tulkki.wait(finished=True, active=True, painted=bool)["painted"][0] - started
            )
            desktop.press("Escape")
            tulkki.wait(shown=False, idle=True)
    figures = times[0], statistics.median(times), max(times)
    material.print_table(
        ["First selection", f"Median of {SENTENCES}", "Slowest"],
        [[f"{each * 1000:.0f} ms" for each in figures]],
    )
