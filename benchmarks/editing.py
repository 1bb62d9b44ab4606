"""The models and sentences for measuring the glossary and the editing tools."""

from pathlib import Path

from benchmarks import material
from tulkki.models import installed
from tulkki.models.loaded import LoadedLeg
from tulkki.models.routes import Leg
from tulkki.translation.events import Translation
from tulkki.translation.plan import Plan
from tulkki.translation.prepare import Source
from tulkki.translation.route import translate_route
from tulkki.user.glossary import Glossary
from tulkki_engine import CancelToken, Options, Translator


class Setup:
    """An English to German model behind the text layer, as the window has it."""

    def __init__(self, folder: Path) -> None:
        model = installed.describe(installed.UNLISTED, folder, None, None)
        self.route = (Leg("en", "de", (model,)),)
        self.legs = [LoadedLeg("en", "de", model.targets["de"], Translator(folder))]

    def plan(self, glossary: Glossary | None = None) -> Plan:
        options = Options(beam_size=4, pruning=self.legs[0].translator.pruning)
        return Plan(self.route, options, glossary=glossary or Glossary())

    def translate(self, text: str, glossary: Glossary | None = None) -> Translation:
        plan = self.plan(glossary)
        source = Source(text, plan.glossary, ())
        return list(translate_route([source], self.legs, plan, CancelToken(), False))[-1]


def editing_sets(data: Path, work: Path) -> dict[str, tuple[Setup, list]]:
    models = {
        "Small en-de, Tatoeba": (material.SMALL_MODELS / "en-de", "tatoeba.en-de"),
        "t5-small, news": (material.t5_small(work), "newstest2014.en-de"),
    }
    return {
        name: (Setup(folder), material.sentence_pairs(data, sentences))
        for name, (folder, sentences) in models.items()
    }
