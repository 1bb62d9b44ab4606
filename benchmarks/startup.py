"""The size of a packaged Tulkki, and its time from launch to a usable window, beside this
environment's own `tulkki`. Needs an X display with a window manager, xdotool and xclip."""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks import material

SENTENCE, WORD_OF_TRANSLATION = "Where is the station?", "Bahnhof"
_POLL_SECONDS = 0.02
_PATIENCE_SECONDS = 60


def output_of(*command: str) -> str:
    return subprocess.run(command, capture_output=True, text=True, timeout=10).stdout.strip()


def launch(program: Path) -> tuple[float, float]:
    """Seconds until the window shows, and until the clipboard's translation can be copied."""
    subprocess.run(["xclip", "-selection", "clipboard"], input=SENTENCE, text=True, check=True)
    started = time.perf_counter()
    with subprocess.Popen([program, "--clipboard"]) as tulkki:

        def wait() -> None:
            if tulkki.poll() is not None or time.perf_counter() - started > _PATIENCE_SECONDS:
                sys.exit(f"{program} gave no translation")
            time.sleep(_POLL_SECONDS)

        try:
            while not output_of("xdotool", "search", "--onlyvisible", "--pid", str(tulkki.pid)):
                wait()
            shown = time.perf_counter() - started
            while WORD_OF_TRANSLATION not in output_of("xclip", "-selection", "clipboard", "-o"):
                output_of("xdotool", "key", "ctrl+shift+c")
                wait()
            return shown, time.perf_counter() - started
        finally:
            tulkki.terminate()


def megabytes(path: Path) -> str:
    files = [each for each in (path, *path.rglob("*")) if each.is_file() and not each.is_symlink()]
    return f"{sum(each.stat().st_size for each in files) / 1e6:.0f} MB"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path, help="the packaged program")
    parser.add_argument("package", type=Path, help="the file that it was installed from")
    parser.add_argument("--runs", type=int, default=9)
    given = parser.parse_args()
    material.print_setting("PySide6-Essentials")
    sizes = [megabytes(given.package), megabytes(given.program.resolve().parent)]
    material.print_table(["Download", "Installed"], [sizes])

    programs = (given.program, Path(sys.executable).with_name("tulkki"))
    with tempfile.TemporaryDirectory() as home:
        os.environ["TULKKI_HOME"] = home
        Path(home, "settings.json").write_text('{"format": 1}')  # English to German, anywhere
        add = [given.program, "models", "add", material.SMALL_MODELS / "en-de"]
        subprocess.run(add, check=True, capture_output=True)
        # They take turns, so that other load falls on both. The first turn warms the disk cache.
        turns = [[launch(program) for program in programs] for _ in range(given.runs + 1)][1:]
    rows = []
    for index, moment in enumerate(("Window shown", "First translation copied")):
        packaged, source = (
            statistics.median(turn[side][index] for turn in turns) for side in range(2)
        )
        rows.append([moment, f"{packaged:.2f} s", f"{source:.2f} s", f"{packaged / source:.2f}"])
    material.print_table([f"Median of {given.runs}", "Package", "Source install", "Ratio"], rows)


if __name__ == "__main__":
    main()
