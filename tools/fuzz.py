"""Coverage-guided fuzzing of Tulkki's own readers. It needs `pip install atheris`.

    python -m tools.fuzz torch|firefox|subtitles FOLDER [--minutes N]

FOLDER keeps the corpus between runs, and receives the input that failed.
"""

import argparse
import gzip
import re
import resource
import sys
import tempfile
import warnings
from collections import Counter
from collections.abc import Callable
from functools import partial
from pathlib import Path

import atheris
import numpy as np

with atheris.instrument_imports(include=["tulkki", "tulkki_engine", "zipfile", "pickletools"]):
    from tulkki.formats.encoding import decode
    from tulkki.formats.subtitles.document import Subtitles
    from tulkki.text.document import Links, ReadOptions
    from tulkki_engine import InputError, ModelError, Options, Translator
    from tulkki_engine.checkpoints.torch_file import TorchFile

from tests.faults import torch_files
from tests.support.firefox import random_firefox

MEMORY_CAP_MB = 1024
"""Of address space, so that an allocation fails even if it is never touched."""
SAMPLES = Path(__file__).parent.parent / "tests" / "formats" / "samples"
_SECONDS_PER_INPUT = 10
_WORDS = {
    "torch": [
        *(b"ctorch\nHalfStorage\n", b"PK\6\6", b"PK\6\7", b"\1\0\x08\0", b"\xff" * 4),
        *(b"\x8a\x08" + b"\xff" * 7 + b"\x7f", b"J\xff\xff\xff\x7f", b"K\0", b"\x8e", b"\x8d"),
    ],
    "firefox": [b"\xff" * 8, b"\0\0\xc0\x7f", b"\4\4\0\0", b"\1\x41\0\0", b"Wemb", b"\x1f\x8b\x08"],
    "subtitles": [
        each.encode()
        for each in (
            *("<i>", "</i>", "<v A>", "</v>", "{\\an8}", "<00:01.000>", "\n- ", ">> ", "TOM: "),
            *("\n0:01 --> 0:02\n", "\r\n", "\n\n", "&#10;", "&#13;", "&nbsp;", "&lt;", "&#", "|"),
            *("日本語", "。", "♪", "\ufeff", "\u2028", "\xa0", "{_0}", "[1]", "http://a.b", "..."),
            *("\\N", "\\h", "<br>", "NOTE: ", "<c>", "</c>", "<rt>a</rt>", "a\nb|b\nc", "।"),
        )
    ],
}
_ARROW_LINE = re.compile(r"(?:^|(?<=[\r\n]))(?:\d\d:)?\d\d:\d\d[.,]\d{3} --> \d\d:\d\d[^\r\n]*")
_PLACING = re.compile(r"[\r\n]\{\\an\d\}")
_NEW_WORD = "Zqx"
_CHANGES: list[Callable[[str], str]] = [
    lambda text: _NEW_WORD,
    lambda text: f"{_NEW_WORD} {text}",
    lambda text: f"{text[::-1]} {_NEW_WORD} {text.upper()}",
    lambda text: f"{_NEW_WORD} " + "これは長い文です、" * 4,
]


def check_torch(path: Path, data: bytes) -> None:
    """It is read as declared, or refused with ValueError. A pickle is put in both containers."""
    is_pickle = not data.startswith((b"PK", torch_files.LEGACY_START))
    for content in (
        [wrap(data) for wrap in torch_files.CONTAINERS.values()] if is_pickle else [data]
    ):
        path.write_bytes(content)
        try:
            file = TorchFile(path)
            tensors = {name: file.read(name) for name in file.shapes}
        except ValueError:
            continue
        for name, tensor in tensors.items():
            assert tensor.shape == file.shapes[name]
            assert len(tensor.tobytes()) <= len(content), "more values than the file holds"


def check_firefox(folder: Path, sound: dict[Path, bytes], data: bytes) -> None:
    """The first byte picks a file and its packing; the rest are changes of 3 + 4 bytes each.

    The folder translates, or is refused in one line.
    """
    choice = data[0] if data else 0
    path = sorted(sound)[choice % len(sound)]
    content = bytearray(gzip.compress(sound[path], 1, mtime=0) if choice & 64 else sound[path])
    for start in range(1, len(data), 7):
        place, new = int.from_bytes(data[start : start + 3]) % len(content), data[start + 3 :][:4]
        content[place : place + len(new)] = new
    path.write_bytes(gzip.compress(content, 1) if choice & 128 else content)
    try:
        model = Translator(folder, precision="auto" if choice & 32 else "float32", threads=1)
        assert len(model.translate(["A 😀 sea.", "Hi"], Options(max_length=3, beam_size=2))) == 2
    except ModelError as error:
        assert "\n" not in str(error), "more than one line"
    finally:
        path.write_bytes(sound[path])


def check_subtitles(data: bytes) -> None:
    """Unchanged text gives back the input. Changed text all arrives, and every cue stays whole."""
    change = _CHANGES[len(data) % len(_CHANGES)]
    data = data if b"-->" in data else _as_cues(data)
    try:
        document = Subtitles(data, ReadOptions("en", "de"))
    except InputError:
        return
    sources = [segment.text for segment in document.segments]

    def rendered(texts: list[str]) -> bytes:
        def links(index: int) -> Links:
            rows, columns = len(texts[index]), len(sources[index])
            return np.eye(columns, dtype=np.float32)[np.arange(rows) * columns // rows]

        return document.render(texts, links)

    assert rendered(sources) == data, "unchanged text changed the file"
    if sources:
        output = rendered([change(text) for text in sources])
        before, after = decode(data).text, decode(output).text
        assert not _timings(before) - _timings(after), "a timing was lost"
        assert after.count(_NEW_WORD[0]) >= len(sources), "a translation was lost"
        assert _empty_lines(after) <= _empty_lines(before), "an empty line cuts a cue short"
        assert after.count("{\\an") >= len(_PLACING.findall(before)), "a placing tag was lost"
        again = Subtitles(output, ReadOptions("de", "en")).segments
        assert any(_NEW_WORD[0] in each.text for each in again), "the new text is in no cue"


def _as_cues(data: bytes) -> bytes:
    """Sound timings around the texts between bars, so that more runs reach the cues' own text."""
    head, texts = (
        "WEBVTT\n\n" if data[:1] == b"V" else "",
        data[1:].decode(errors="ignore").split("|"),
    )
    cues = (
        f"{n + 1}\n00:{n % 60:02}.000 --> 00:{n % 60:02}.900\n{text}\n\n"
        for n, text in enumerate(texts)
    )
    return (head + "".join(cues)).encode()


def _timings(text: str) -> Counter[str]:
    return Counter(_ARROW_LINE.findall(text))


def _empty_lines(text: str) -> int:
    return sum(not line.strip(" \t") for line in re.split(r"\r\n|\r|\n", text))


def _seeds(target: str) -> list[bytes]:
    if target == "firefox":
        return [bytes([kind + n, 0, 0, 40, 1]) for kind in range(0, 256, 32) for n in range(3)]
    if target == "subtitles":
        texts = [b"<i>If so,</i>|we go.", b"- Hi <b>A\n- Yes</b>", b"<v A>a &amp;|{\\an8}b"]
        files = [(SAMPLES / name).read_bytes() for name in ("film.srt", "film.vtt")]
        return files + [kind + text for kind in (b"S", b"V") for text in texts]
    states = [torch_files.index(), torch_files.index(shape=(2,), strides=(2,), offset=1)]
    return states + [wrap(state) for state in states for wrap in torch_files.CONTAINERS.values()]


def main() -> None:
    parser = argparse.ArgumentParser(description="Fuzz one of Tulkki's readers.")
    parser.add_argument("target", choices=_WORDS)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--minutes", type=float, default=5)
    given = parser.parse_args()
    corpus, words = given.folder / given.target, given.folder / f"{given.target}.dict"
    corpus.mkdir(parents=True, exist_ok=True)
    for number, seed in enumerate(_seeds(given.target)):
        (corpus / f"seed-{number}").write_bytes(seed)
    escaped = ("".join(f"\\x{byte:02x}" for byte in word) for word in _WORDS[given.target])
    words.write_text("".join(f'"{word}"\n' for word in escaped))
    resource.setrlimit(resource.RLIMIT_AS, (MEMORY_CAP_MB << 20,) * 2)
    warnings.simplefilter("error", RuntimeWarning)
    flags = {
        "max_total_time": round(given.minutes * 60),
        "timeout": _SECONDS_PER_INPUT,
        "max_len": 1024,
        "dict": words,
        "artifact_prefix": f"{corpus}-",
        "print_final_stats": 1,
    }
    with tempfile.TemporaryDirectory(dir=given.folder) as scratch:
        checks = {"torch": partial(check_torch, Path(scratch, "a")), "subtitles": check_subtitles}
        if given.target == "firefox":
            random_firefox(Path(scratch), (16, 16, 1, 1))
            sound = {path: path.read_bytes() for path in Path(scratch).iterdir()}
            checks["firefox"] = partial(check_firefox, Path(scratch), sound)
        arguments = [sys.argv[0], str(corpus), *(f"-{key}={flags[key]}" for key in flags)]
        atheris.Setup(arguments, checks[given.target])
        atheris.Fuzz()


if __name__ == "__main__":
    main()
