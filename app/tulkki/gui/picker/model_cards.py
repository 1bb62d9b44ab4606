"""A few cards for one pair of languages, to choose a model by without knowing any."""

from PySide6.QtWidgets import QFormLayout, QFrame, QWidget

from tulkki.gui.common import phrases
from tulkki.gui.common.context import Context
from tulkki.gui.common.widgets import STRETCH, button, column, label, row
from tulkki.gui.picker.installer import Installer
from tulkki.messages import tr, translated
from tulkki.models.choices import ModelChoice, choices_for, steps_of

_WIDEST_CARD = 320


class ModelCard(QFrame):
    """One choice, and the one thing that can be done with it."""

    def __init__(self, choice: ModelChoice, context: Context, installer: Installer) -> None:
        super().__init__()
        self.choice, self._selection, self._installer = choice, context.selection, installer
        present = {model.id for model in context.session.models.installed}
        self._missing = [entry for entry in choice.entries if entry.id not in present]
        self._coming = [each for each in choice.ids if each in installer.tasks]
        self.is_in_use = choice.steps == steps_of(context.selection.route)
        self.setObjectName("card")
        self.setProperty("current", self.is_in_use)
        self.setMaximumWidth(_WIDEST_CARD)
        self.setAccessibleName(choice.name)
        self.button = button(self._verb(), self._act)
        self.button.setAccessibleName(f"{self._verb()}: {choice.name}")
        self.button.setEnabled(not self.is_in_use)
        if choice.is_recommended and not self._coming:
            self.button.setObjectName("primary")
        self.facts = self._facts()
        form = QFormLayout(horizontalSpacing=14, verticalSpacing=7)
        for name, value in self.facts.items():
            form.addRow(label(name, "muted"), label(value, wrap=True))
        self.notes = label(self._notes(), "muted", wrap=True)
        layout = column(
            label(tr("Recommended") if choice.is_recommended else " ", "accent"),
            label(choice.name, "title", wrap=True),
            form,
            self.notes,
            STRETCH,
            self.button,
        )
        layout.setSpacing(10)
        layout.setContentsMargins(18, 14, 18, 16)
        self.setLayout(layout)

    def _verb(self) -> str:
        if self._coming:
            return tr("Cancel download")
        return tr("In use") if self.is_in_use else tr("Download") if self._missing else tr("Use")

    def _facts(self) -> dict[str, str]:
        choice, size = self.choice, sum(entry.megabytes for entry in self._missing) * 1e6
        licences = (entry.licence.upper() or tr("Not listed") for entry in choice.entries)
        facts = {
            tr("Quality"): translated(choice.quality),
            tr("Speed"): translated(choice.speed),
            tr("Download size"): tr("About {size}", size=phrases.size(size))
            if size
            else tr("Done"),
            tr("Licence"): ", ".join(dict.fromkeys(licences)),
        }
        return facts if choice.entries else {}

    def _notes(self) -> str:
        choice, notes = self.choice, []
        if len(choice.steps) > 1:
            notes.append(tr("Two models, by way of English."))
        if choice.weakness:
            notes.append(tr("A weak model: {weakness}.", weakness=translated(choice.weakness)))
        credits = dict.fromkeys(entry.credit for entry in choice.entries)
        notes += [f"{credit}." for credit in credits] or [tr("Not from the catalogue.")]
        return " ".join(notes)

    def _act(self) -> None:
        if self._coming:
            for model_id in self._coming:
                self._installer.cancel(model_id)
        elif self._missing:
            self._installer.download(*(entry.id for entry in self._missing))
        else:
            self._selection.use_steps(self.choice.steps)


class ModelCards(QWidget):
    """The cards of a pair, side by side."""

    def __init__(self, context: Context, installer: Installer) -> None:
        super().__init__()
        self._context, self._installer = context, installer
        self.cards: list[ModelCard] = []
        self._row = row(STRETCH)
        self._row.setSpacing(12)
        self._row.setContentsMargins(0, 0, 0, 0)
        self.setLayout(self._row)

    def show_pair(self, source: str, target: str) -> None:
        """There are no cards unless both are named."""
        context, selection = self._context, self._context.selection
        focused = [card.choice for card in self.cards if card.button.hasFocus()]
        for card in self.cards:
            self._row.removeWidget(card)
            card.hide()
            card.deleteLater()
        in_use = selection.route if (source, target) == (selection.source, selection.target) else ()
        models, prefers_firefox = context.session.models.installed, context.settings.prefers_firefox
        choices = (
            choices_for(source, target, models, in_use, prefers_firefox)
            if source and target
            else []
        )
        self.cards = [ModelCard(choice, context, self._installer) for choice in choices]
        for place, card in enumerate(self.cards):
            self._row.insertWidget(place, card, 1)
            card.show()
            if card.choice in focused:
                card.button.setFocus()
