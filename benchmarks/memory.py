"""A look-up of near matches in a large memory, against rapidfuzz over all of its entries.

The entries are made by a seeded chain of word pairs from the test sentences, so many are alike;
for Chinese, each word is spelled as one or two characters. Half of the sentences that are looked
up are entries with a word changed. The peer has every entry in memory already, as a string with
one character for each word, which is its quickest form. Times are processor times.
"""

import random
import shutil
import statistics
import subprocess
import sys
import time
import zlib
from collections import defaultdict
from collections.abc import Callable
from itertools import pairwise
from pathlib import Path

from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from benchmarks import material
from tulkki.user.entries import DatedPair, Origin, TextPair
from tulkki.user.memory import LEAST_SIMILARITY, Memory
from tulkki.user.similarity import words_in
from tulkki_engine import CancelToken

_FIRST_LOOK_UP = """
import sys, time, pathlib
from tulkki.user.memory import Memory
started = time.process_time()
Memory(pathlib.Path(sys.argv[1])).near(sys.argv[2], "de", [sys.argv[3]])
print(time.process_time() - started)
"""


def made_sentences(data: Path, count: int, chance: random.Random) -> list[list[str]]:
    following = defaultdict(list)
    for name in ("newstest2014.en-de", "tatoeba.en-de"):
        for text, _ in material.sentence_pairs(data, name):
            for word, then in pairwise(["", *text.split(), ""]):
                following[word].append(then)
    made: dict[tuple[str, ...], None] = {}
    while len(made) < count:
        words = [chance.choice(following[""])]
        while len(words) < 60 and (word := chance.choice(following[words[-1]])):
            words.append(word)
        made[tuple(words)] = None
    return list(map(list, made))


def in_han(words: list[str]) -> str:
    codes = (zlib.crc32(word.encode()) for word in words)
    return "".join(
        chr(0x4E00 + code % 3000) + (chr(0x4E00 + code // 3000 % 3000) if len(word) > 4 else "")
        for word, code in zip(words, codes, strict=True)
    )


def timed(work: Callable[..., object], *arguments: object) -> tuple[float, object]:
    started = time.process_time()
    outcome = work(*arguments)
    return time.process_time() - started, outcome


def measure(language: str, entries: list[str], sought: list[str], folder: Path) -> dict[str, str]:
    shutil.rmtree(folder, ignore_errors=True)
    memory = Memory(path := folder / "memory.sqlite")
    units = (DatedPair(TextPair(language, "de", text, text)) for text in entries)
    storing, _ = timed(memory.take_in, units, Origin(), False, CancelToken())
    size = path.stat().st_size
    indexing, _ = timed(memory.prepare_index, CancelToken())
    command = [sys.executable, "-c", _FIRST_LOOK_UP, path, language, sought[0]]
    first = float(subprocess.run(command, check=True, capture_output=True).stdout)
    letters: dict[str, str] = defaultdict(lambda: chr(len(letters) + 1))

    def coded(text: str) -> str:
        return "".join(map(letters.__getitem__, words_in(text)))

    loading, choices = timed(lambda: list(map(coded, entries)))

    def peer(text: str) -> object:
        scorer = Levenshtein.normalized_similarity
        return process.extractOne(
            coded(text), choices, scorer=scorer, score_cutoff=LEAST_SIMILARITY
        )

    def own(text: str) -> object:
        return memory.near(language, "de", [text]).get(text)

    own(sought[0])
    ours, theirs = ([timed(find, text) for text in sought] for find in (own, peer))
    # Differences in case and punctuation, which the peer does not see, cost up to 0.03.
    sure = [(a, b) for (_, a), (_, b) in zip(ours, theirs, strict=True) if b and b[1] >= 0.73]
    found = sum(bool(a) and a.similarity >= b[1] - 0.031 for a, b in sure)
    memory.remember([TextPair(language, "de", "One more.", "Noch eins.")])
    after, _ = timed(own, sought[0])
    median, peers = (statistics.median(t for t, _ in each) for each in (ours, theirs))
    slowest = max(seconds for seconds, _ in ours)
    index = path.stat().st_size - size
    shutil.rmtree(folder)
    return {
        "A look-up, median and slowest": f"{median * 1e3:.1f}, {slowest * 1e3:.0f} ms",
        "rapidfuzz, median": f"{peers * 1e3:.1f} ms, {peers / median:.1f}×",
        "Its matches that Tulkki equals or betters": f"{found} of {len(sure)}",
        "The first look-up after a change": f"{after * 1e3:.0f} ms",
        "The first in a new process, with imports": f"{first * 1e3:.0f} ms",
        "Preparing rapidfuzz's list, at each start": f"{loading:.1f} s",
        "Storing the entries; indexing them, once": f"{storing:.1f} s; {indexing:.1f} s",
        "The entries on disk; the index": f"{size / 1e6:.0f} MB; {index / 1e6:.0f} MB",
    }


if __name__ == "__main__":
    parser = material.arguments(__doc__)
    parser.add_argument("--entries", type=int, default=500_000)
    parser.add_argument("--chinese", action="store_true")
    given, chance = parser.parse_args(), random.Random(0)
    material.print_setting("numpy", "rapidfuzz")
    sentences = made_sentences(given.data, given.entries + 100, chance)
    stored, new = sentences[100:], sentences[:100]
    for words in chance.sample(stored, 100):
        place = chance.randrange(len(words))
        new.append([*words[:place], "aardvark", *words[place + 1 :]])
    spell = in_han if given.chinese else " ".join
    entries, sought = list(map(spell, stored)), list(map(spell, new))
    figures = measure("zh" if given.chinese else "en", entries, sought, given.work / "memory")
    material.print_table([f"{given.entries:,} entries", ""], list(map(list, figures.items())))
