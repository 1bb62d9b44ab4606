"""The banner for text that is not in the chosen source language."""

from functools import partial

from tulkki import languages
from tulkki.gui.common.banner import Banner
from tulkki.gui.panes.live_translation import LiveTranslation
from tulkki.messages import tr


class LanguageWarning(Banner):
    """Names the text's language, and changes to it in one click."""

    def __init__(self, live: LiveTranslation) -> None:
        super().__init__()
        self._live, self._shown = live, ("", "", "")
        live.progressed.connect(self._refresh)

    def _refresh(self) -> None:
        found, selection = self._live.other_language or "", self._live.context.selection
        source, target = selection.source or "", selection.target
        if self._shown == (found, source, target):
            return
        self._shown = found, source, target
        if found in ("", source) or selection.detects:
            self.hide()
            return
        name = languages.name(found)
        self.say(
            tr("This looks like {language}", language=name),
            tr("It is being translated as if it were {language}.", language=languages.name(source)),
            (
                tr("Swap the languages")
                if found == target
                else tr("Translate from {language}", language=name),
                partial(selection.choose_source, found),
            ),
        )
