"""What is stored in the test's own home."""

from tulkki.storage.home import find_home
from tulkki.user.glossaries import GlossaryStore
from tulkki.user.memory import Memory


def memory():
    return Memory(find_home().memory_file)


def recalled(source, target, sentences):
    return {text: own.text for text, own in memory().recall(source, target, sentences).items()}


def glossaries():
    return GlossaryStore(find_home().glossaries_file)


def terms(source, target):
    return list(glossaries().of(source, target).entries)


def bytes_in(folder):
    return sum(path.stat().st_size for path in folder.rglob("*") if path.is_file())
