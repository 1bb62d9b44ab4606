"""What the text layer costs and catches: chrF, false alarms, protection methods and time."""

import re
import tempfile
import textwrap
import time
from dataclasses import replace
from unittest.mock import patch

import sacrebleu

from benchmarks import material
from tulkki.models import installed
from tulkki.models.loaded import Runtime
from tulkki.models.routes import Leg
from tulkki.session import Session, TranslatedSegment
from tulkki.session.request import TranslationRequest
from tulkki.text import masking
from tulkki.text.document import ReadOptions
from tulkki.text.plain import PlainText
from tulkki.translation.checks import Flag
from tulkki.translation.pipeline import Pipeline
from tulkki_engine import CancelToken, Options

PER_PARAGRAPH = 4
LETTERS, NUMBERS = tuple("XYZQWVUKJ"), ("50", "30", "40", "60", "70", "80", "90")
METHODS = {
    "Taken out, placed by attention": (),
    "Letters: X, Y": (LETTERS,),
    "Numbers: 50, 30": (NUMBERS,),
    "Codes: X1, X2": (tuple(f"X{n}" for n in range(1, 9)),),
    "Names: Tom, Mary": (("Tom", "Mary", "John", "Alice"),),
    "Names, then numbers (shipped)": masking.STAND_INS,
}
ADDRESS = "info@example.org"


class Subject:
    def __init__(self, folder, token, threads) -> None:
        model = installed.describe(installed.UNLISTED, folder, None, None)
        target = next(code for code, own in model.targets.items() if own == (token or ""))
        self.session = Session(tempfile.mkdtemp())
        route = (Leg(model.sources[0], target, (model,)),)
        self.request = TranslationRequest(
            target=target, route=route, runtime=Runtime(threads=threads)
        )
        self.plan = self.session.plan(self.request, str)

    def raw(self, lines: list[str]) -> list[str]:
        plan = replace(self.plan, options=Options(raw=True))
        return [each.text for each in self.session.translate_raw(lines, plan, CancelToken())]

    def layered(self, blocks: list[str]) -> tuple[list[str], list[TranslatedSegment]]:
        text, cancel = "\n\n".join(blocks), CancelToken()
        document, job = self.session.text_job(text, self.request, self.plan, cancel)
        job = replace(job, pipeline=Pipeline(self.session.loaded))  # with nothing known
        done = list(job.results(job.events(cancel)))
        return document.render([each.text for each in done]).split("\n\n"), done


def chrf(texts: list[str], references: list[str]) -> str:
    return f"{sacrebleu.corpus_chrf(texts, [references]).score:.2f}"


def joined(lines: list[str]) -> list[str]:
    return [" ".join(lines[n : n + PER_PARAGRAPH]) for n in range(0, len(lines), PER_PARAGRAPH)]


def quality(subjects) -> None:
    rows = []
    for name, (subject, pairs) in subjects.items():
        sources, references = map(list, zip(*pairs, strict=True))
        clean, done = subject.layered(sources)
        wrapped, _ = subject.layered([textwrap.fill(each, 72) for each in joined(sources)])
        flagged = sum(bool(each.flags) for each in done) / len(done)
        by_sentence = [chrf(each, references) for each in (subject.raw(sources), clean)]
        by_paragraph = [chrf(each, joined(references)) for each in (joined(clean), wrapped)]
        rows.append([name, *by_sentence, *by_paragraph, f"{flagged:.1%}"])
    header = [
        "chrF",
        "Raw",
        "With the layer",
        "The same, by paragraph",
        "Pasted wrapped",
        "Flagged",
    ]
    material.print_table(header, rows)


def protection(subjects) -> None:
    """A name that both sides share is swapped for an address; chrF shows where it lands."""
    columns = {}
    for name in ("en-de, Tatoeba", "en-mul to French, Tatoeba", "t5-small, news"):
        subject, pairs = subjects[name]
        cases = []
        for source, reference in pairs:
            shared = set(re.findall(r"\b[A-Z][a-z]{2,}\b", source)) & set(
                re.findall(r"\w+", reference)
            )
            for word in sorted(w for w in shared if source.count(w) == reference.count(w) == 1)[:1]:
                cases.append((source.replace(word, ADDRESS), reference.replace(word, ADDRESS)))
        sources, references = map(list, zip(*cases[:100], strict=True))
        columns[f"{name}, {len(sources)} sentences"] = cells = []
        for kinds in METHODS.values():
            with patch.object(masking, "STAND_INS", kinds):
                texts, done = subject.layered(sources)
            assert all(text.count(ADDRESS) == 1 for text in texts)
            kept = len(texts) - sum(Flag.PROTECTED in each.flags for each in done)
            cells.append(f"{chrf(texts, references)}, {kept} kept")
    material.print_table(
        ["chrF, and stand-ins", *columns],
        [[*row] for row in zip(METHODS, *columns.values(), strict=True)],
    )


def segmenting_time(data) -> None:
    news = [source for source, _ in material.sentence_pairs(data, "newstest2014.en-de")]
    units = {
        "Wrapped paragraphs": "\n\n".join(textwrap.fill(each, 72) for each in joined(news)),
        "One line of sentences": " ".join(news),
        "One line without punctuation": "and then we walked on ",
        "One word": "a",
        "Chinese without punctuation": "雨",
    }
    rows = []
    for name, unit in units.items():
        seconds = []
        for size in (100_000, 1_000_000):
            text, started = (unit * (size // len(unit) + 1))[:size], time.process_time()
            PlainText(text, ReadOptions("en", "de"))
            seconds.append(time.process_time() - started)
        rows.append(
            [
                name,
                *(f"{each * 1000:,.0f} ms" for each in seconds),
                f"{seconds[1] / seconds[0]:.1f}×",
            ]
        )
    material.print_table(["Segmenting", "100,000 characters", "1,000,000", "Growth"], rows)


if __name__ == "__main__":
    parser = material.arguments(__doc__)
    parser.add_argument("--only", choices=["time", "protection", "quality"], action="append")
    parser.add_argument("--threads", type=int)
    given = parser.parse_args()
    subjects = {
        name: (Subject(folder, token, given.threads), pairs)
        for name, (folder, token, pairs) in material.test_sets(given.data, given.work, 400).items()
        if name != "en-de, news"
    }
    for name, measure, subject in (
        ("time", segmenting_time, given.data),
        ("protection", protection, subjects),
        ("quality", quality, subjects),
    ):
        if not given.only or name in given.only:
            measure(subject)
