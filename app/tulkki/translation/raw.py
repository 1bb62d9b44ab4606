"""Each line to the model as it is: the mode for BLEU and for comparing engines."""

from collections.abc import Iterator, Sequence

from tulkki.models.loaded import LoadedModels
from tulkki.models.routes import Leg
from tulkki.translation.checks import Flag
from tulkki.translation.events import Translation
from tulkki.translation.stage import Preferences
from tulkki_engine import CancelToken, Result


def translate_lines(
    lines: Sequence[str],
    route: Sequence[Leg],
    models: LoadedModels,
    preferences: Preferences,
    cancel: CancelToken,
) -> Iterator[Translation]:
    """The only flag is for reaching the length limit."""
    texts, cut_off = list(lines), set()
    for leg, translator in zip(route, models.load(route, cancel), strict=True):
        for result in translator.stream(
            tuple(texts),
            (preferences if leg is route[-1] else preferences.on_the_way()).options,
            target=leg.token,
            batch_size=preferences.batch_size,
            cancel=cancel,
            drafts=False,
        ):
            assert isinstance(result, Result)
            texts[result.index] = result.text
            if result.reason == "length":
                cut_off.add(result.index)
            if leg is route[-1]:
                flags = (Flag.LENGTH,) * (result.index in cut_off)
                yield Translation(result.index, result.text, flags, result.hypotheses)
