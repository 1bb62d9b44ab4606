"""The language detector beside py3langid, whose weights it repacks. Needs the `tables` extra."""

import json
import subprocess
import sys
import time
from pathlib import Path

from benchmarks import material

SETS = {"tatoeba.en-de": "de", "tatoeba.en-fr": "fr", "newstest2014.en-de": "de"}
SHORT_WORDS = 4


def megabytes(field: str) -> float:
    """Linux only."""
    status = Path("/proc/self/status").read_text()
    return int(status.split(f"{field}:")[1].split()[0]) / 1000


def sentences(data: Path) -> list[tuple[str, str]]:
    return [
        each
        for name, code in SETS.items()
        for pair in material.sentence_pairs(data, name)
        for each in zip(pair, ("en", code), strict=True)
    ]


def measure(name: str, data: Path) -> dict:
    """In a process of its own, with NumPy and the code imported beforehand."""
    import py3langid

    from tulkki.languages.detection import load_detector

    def ours(text):
        return load_detector().labels[load_detector().chances(text).argmax()]

    detect = ours if name == "Tulkki" else lambda text: py3langid.classify(text)[0]
    texts = [text for text, _ in sentences(data)]
    before, started = megabytes("VmRSS"), time.process_time()
    detect("Good morning.")
    loaded = time.process_time()
    answers = [detect(text) for text in texts]
    return {
        "load": loaded - started,
        "each": (time.process_time() - loaded) / len(texts),
        "held": megabytes("VmRSS") - before,
        "peak": megabytes("VmHWM") - before,
        "answers": answers,
    }


def compare(data: Path) -> None:
    cases, rows, answers = sentences(data), [], []
    for name in ("Tulkki", "py3langid"):
        command = [sys.executable, "-m", __spec__.name, f"--data={data}", f"--only={name}"]
        found = json.loads(subprocess.check_output(command))
        answers.append(found["answers"])
        right = [a == code for a, (_, code) in zip(found["answers"], cases, strict=True)]
        short = [r for r, (t, _) in zip(right, cases, strict=True) if len(t.split()) <= SHORT_WORDS]
        rows.append(
            [
                name,
                f"{found['held']:.0f} MB, {found['peak']:.0f} MB",
                f"{found['load'] * 1000:,.0f} ms",
                f"{found['each'] * 1000:.2f} ms",
                *(f"{sum(each) / len(each):.1%} of {len(each):,}" for each in (right, short)),
            ]
        )
    header = ["Detector", "Memory: held, peak", "Load", "A sentence", "Right", "Right, if short"]
    material.print_table(header, rows)
    print(f"They agree on {sum(map(str.__eq__, *answers)) / len(cases):.1%}")


if __name__ == "__main__":
    parser = material.arguments(__doc__)
    parser.add_argument("--only", help="measure one detector, and print JSON")
    given = parser.parse_args()
    if given.only:
        print(json.dumps(measure(given.only, given.data)))
    else:
        compare(given.data)
