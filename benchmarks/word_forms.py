"""What the first use of a language's word forms costs, against simplemma's own two readers."""

import subprocess
import sys

from benchmarks import material

SENTENCES = {
    "en": "house | We have seen the two old houses behind the station",
    "de": "Haus | Wir haben in den beiden alten Häusern hinter dem Bahnhof gewohnt",
    "fi": "talo | Olemme asuneet kahdessa vanhassa talossa aseman takana",
}
SIMPLEMMA = (
    "import simplemma.strategies as s; d = s.{}().get_dictionary(code); [*map(d.get, words)]"
)
READERS = {
    "Tulkki": "[lemma_of(word, code) for word in words]; phrase_of(term, code)",
    "simplemma": SIMPLEMMA.format("DefaultDictionaryFactory"),
    "simplemma, low memory": SIMPLEMMA.format("StreamDictionaryFactory"),
}
PROGRAM = """
import sys, time
from resource import RUSAGE_SELF, getrusage
from tulkki.languages.inflection import lemma_of, phrase_of
code, term, _, *words = sys.argv[1:]
memory, started = getrusage(RUSAGE_SELF).ru_maxrss, time.process_time()
{}
seconds, grown = time.process_time() - started, getrusage(RUSAGE_SELF).ru_maxrss - memory
print(f"{{seconds:.2f}} s, {{grown / 1e3:.0f}} MB")
"""


def cost(reader: str, code: str) -> str:
    command = [sys.executable, "-c", PROGRAM.format(reader), code, *SENTENCES[code].split()]
    return subprocess.check_output(command, text=True).strip()


if __name__ == "__main__":
    material.print_setting("simplemma")
    rows = [[name, *(cost(each, code) for code in SENTENCES)] for name, each in READERS.items()]
    material.print_table(["Reader", *SENTENCES], rows)
