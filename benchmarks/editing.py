"""The models and sentences for measuring the glossary and the editing tools."""

from pathlib import Path

from benchmarks import material
from tulkki.models import installed
from tulkki.models.routes import Leg
from tulkki.translation.events import Translation
from tulkki.translation.relay import Relay
from tulkki.translation.stage import Preferences
from tulkki_engine import CancelToken, Translator


class Setup:
    """An English to German model behind the text layer, as the window has it."""

    def __init__(self, folder: Path) -> None:
        model = installed.describe(installed.UNLISTED, folder, None, None)
        self.route, self.translators = [Leg("en", "de", (model,))], [Translator(folder)]

    def translate(self, text: str, preferences: Preferences) -> Translation:
        relay = Relay(self.route, self.translators, preferences)
        return list(relay.run([text], CancelToken(), False))[-1]


def editing_sets(data: Path, work: Path) -> dict[str, tuple[Setup, list]]:
    models = {
        "Small en-de, Tatoeba": (material.SMALL_MODELS / "en-de", "tatoeba.en-de"),
        "t5-small, news": (material.t5_small(work), "newstest2014.en-de"),
    }
    return {
        name: (Setup(folder), material.sentence_pairs(data, sentences))
        for name, (folder, sentences) in models.items()
    }
