"""Sentences a second through `tulkki serve`, sent one by one, against the same in a document.

python -m benchmarks.service --data FOLDER
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from pathlib import Path
from statistics import median
from typing import NamedTuple

from benchmarks.material import arguments, print_setting, print_table, sentence_pairs, t5_small
from tulkki import Session

KEY = "benchmark"
WARM_UP = "This sentence loads the model."


class Times(NamedTuple):
    """In seconds."""

    clock: float
    processor: float


@contextmanager
def serving(model: Path, home: str):
    """A new process each time, since the service remembers what it has translated."""
    command = [sys.executable, "-m", "tulkki", "serve", "--port=0", "--key", KEY, "--model", model]
    environment = os.environ | {"TULKKI_HOME": home}
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, env=environment
    ) as process:
        try:
            yield int(process.stdout.readline().rpartition(b":")[2])
        finally:
            process.terminate()


def send_each(port: int, sentences) -> None:
    with closing(HTTPConnection("127.0.0.1", port)) as connection:
        for sentence in sentences:
            body = json.dumps({"q": sentence, "source": "en", "target": "de", "api_key": KEY})
            connection.request("POST", "/translate", body, {"Content-Type": "application/json"})
            assert json.load(connection.getresponse())["translatedText"]


def through_service(model: Path, home: str, sentences: list[str], clients: int) -> Times:
    """Its processor time is that of the whole process, so it includes the start."""
    before = os.times()
    with serving(model, home) as port, ThreadPoolExecutor(clients) as pool:
        send_each(port, [WARM_UP])
        start, shared = time.perf_counter(), iter(sentences)
        list(pool.map(send_each, [port] * clients, [shared] * clients))
        clock = time.perf_counter() - start
    after = os.times()
    user = after.children_user - before.children_user
    return Times(clock, user + after.children_system - before.children_system)


def as_document(model: Path, home: str, sentences: list[str]) -> Times:
    (path := Path(home, "document.txt")).write_text("\n\n".join(sentences), "utf-8")
    with Session(home) as session:
        session.translate(WARM_UP, "de", source="en", model=model)
        start = Times(time.perf_counter(), time.process_time())
        session.translate_file(path, "de", source="en", model=model)
        return Times(time.perf_counter() - start.clock, time.process_time() - start.processor)


def summary(shares: list[float]) -> str:
    return f"{median(shares):.0%} ({min(shares):.0%} to {max(shares):.0%})"


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--model", type=Path, help="English to German (default: t5-small)")
    parser.add_argument("--set", default="newstest2014.en-de")
    parser.add_argument("--sentences", type=int, default=200)
    parser.add_argument("--clients", type=int, nargs="+", default=[8])
    parser.add_argument("--rounds", type=int, default=3)
    given = parser.parse_args()
    model = given.model or t5_small(given.work)
    sentences = list(dict(sentence_pairs(given.data, given.set)))[: given.sentences]
    print_setting("flask", "waitress")
    documents, served = [], {clients: [] for clients in given.clients}
    with tempfile.TemporaryDirectory() as home:
        for _ in range(given.rounds):  # in turns, so that a busy moment hits all alike
            documents.append(as_document(model, home, sentences))
            for clients, times in served.items():
                times.append(through_service(model, home, sentences, clients))
        idle = through_service(model, home, [], 1).processor
    rows = [["A document", f"{len(sentences) / median(e.clock for e in documents):.1f}", "", ""]]
    for clients, times in served.items():
        pairs = list(zip(documents, times, strict=True))
        by_clock = [document.clock / own.clock for document, own in pairs]
        by_processor = [document.processor / (own.processor - idle) for document, own in pairs]
        speed = f"{len(sentences) / median(each.clock for each in times):.1f}"
        rows.append([f"Clients: {clients}", speed, summary(by_clock), summary(by_processor)])
    print_table(["", "Sentences a second", "Of a document's", "By processor time"], rows)


if __name__ == "__main__":
    main()
