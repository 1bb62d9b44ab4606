"""Running the text layer on a small model, or on a stand-in that misbehaves as scripted."""

from dataclasses import dataclass

from tests.support.models import MODELS, translator
from tests.support.stored import memory
from tulkki.formats.exchange.glossary_entry import entry_from
from tulkki.models import installed
from tulkki.models.loaded import LoadedLeg
from tulkki.models.routes import Leg
from tulkki.text.document import ReadOptions
from tulkki.text.plain import PlainText
from tulkki.translation.events import Translation
from tulkki.translation.pipeline import Pipeline
from tulkki.translation.plan import Plan
from tulkki.user.glossary import Glossary
from tulkki_engine import CancelToken, Hypothesis, Options, Result


class Watched:
    """A real model whose inputs are noted. With `answer`, that gives the hypotheses instead."""

    def __init__(self, name="en-de", answer=None, reason="end", reads_everything=False):
        self.name, self.inputs, self.targets_asked = name, [], []
        self._real, self._answer, self._reason = translator(name), answer, reason
        if reads_everything:
            self.unknown_characters = lambda _: set()

    def __getattr__(self, name):
        return getattr(self._real, name)

    def stream(self, sentences, options, **more):
        texts = [request.text for request in sentences]
        self.inputs += texts
        self.targets_asked.append(more["target"])
        if self._answer is None:
            return self._real.stream(sentences, options, **more)
        return (Result(n, self._hypotheses(text)) for n, text in enumerate(texts))

    def _hypotheses(self, text):
        answers = self._answer(text)
        texts = [answers] if isinstance(answers, str) else answers
        return tuple(Hypothesis(each, (), (), -1, (), self._reason, (-1,)) for each in texts)


class _Given:
    def __init__(self, models):
        self._models = models

    def load(self, route, runtime, cancel):
        return legs_of(route, self._models)


def legs_of(route, translators):
    pairs = zip(route, translators, strict=True)
    return [LoadedLeg(leg.source, leg.target, leg.token, each) for leg, each in pairs]


@dataclass
class Outcome:
    text: str
    translations: list
    events: list

    @property
    def flags(self):
        return {flag for each in self.translations for flag in each.flags}


def pipeline_of(*models):
    return Pipeline(_Given(models))


def route_of(models, path):
    return [
        Leg(
            *path[n : n + 2], (installed.describe(installed.UNLISTED, MODELS / m.name, None, None),)
        )
        for n, m in enumerate(models)
    ]


def glossary_of(terms, pair=("en", "de")):
    return Glossary((entry_from(term, forms) for term, forms in (terms or {}).items()), pair)


def run(
    text, *models, path=("en", "de"), keep=(), unwrap=True, pipeline=None, terms=None, **options
):
    models = models or (Watched(),)
    route = route_of(models, path)
    document = PlainText(text, ReadOptions(path[0], path[-1], unwrap, keep))
    plan = Plan(tuple(route), Options(**options), keep, glossary_of(terms, (path[0], path[-1])))
    own = memory().recall(*plan.pair, [segment.text for segment in document.segments])
    pipeline = pipeline or pipeline_of(*models)
    events = list(pipeline.translate(document.segments, plan, own, CancelToken(), drafts=True))
    done = sorted((e for e in events if isinstance(e, Translation)), key=lambda each: each.index)
    return Outcome(document.render([each.text for each in done]), done, events)
