"""Preferences. Each change takes effect when the dialog is accepted."""

from PySide6.QtWidgets import (
    QButtonGroup,
    QCheckBox,
    QComboBox,
    QDialog,
    QDoubleSpinBox,
    QFormLayout,
    QLayout,
    QPlainTextEdit,
    QRadioButton,
    QSpinBox,
    QTabWidget,
    QWidget,
)

from tulkki import languages
from tulkki.gui.common.context import Context
from tulkki.gui.common.interface_language import SPOKEN
from tulkki.gui.common.widgets import STRETCH, button, column, label, row
from tulkki.messages import tr, tr_later, translated
from tulkki.user.settings import MAX_BEAM, QUALITIES
from tulkki_engine import Translator

_EXPLANATIONS = {
    "Fast": tr_later("Fast: takes the likeliest word at each step"),
    "Balanced": tr_later("Balanced: weighs four wordings at once"),
    "Careful": tr_later("Careful: weighs eight, and takes longer"),
}


class PreferencesDialog(QDialog):
    """Changes the settings when it is accepted."""

    def __init__(
        self, context: Context, refusal: str, parent: QWidget, service_switch: QWidget
    ) -> None:
        """`refusal` says why a shortcut is not registered."""
        from tulkki.gui.dialogs.desktop_preferences import DesktopPreferences

        super().__init__(parent)
        self.setWindowTitle(tr("Preferences – Tulkki"))
        self._settings = settings = context.settings
        self.qualities = {name: QRadioButton(translated(_EXPLANATIONS[name])) for name in QUALITIES}
        self._group = QButtonGroup(self)
        for name, choice in self.qualities.items():
            self._group.addButton(choice, QUALITIES[name])
        self.firefox = QCheckBox(tr("Prefer Firefox's models, which are smaller and faster"))
        self.firefox.setChecked(settings.prefers_firefox)
        self.unwrap = QCheckBox(tr("Join lines that a PDF or an e-mail has wrapped"))
        self.unwrap.setChecked(settings.unwrap)
        self.keep = QPlainTextEdit("\n".join(settings.keep), tabChangesFocus=True)
        self.keep.setPlaceholderText(tr("Names and terms, one a line"))
        self.keep.setAccessibleName(tr("Never translate"))
        self.keep.setFixedHeight(84)
        self.desktop = DesktopPreferences(context, refusal)
        self.appearance = QComboBox()
        self.appearance.setAccessibleName(tr("Colours"))
        self.appearance.addItem(tr("As the system's"), "system")
        self.appearance.addItem(tr("Light"), "light")
        self.appearance.addItem(tr("Dark"), "dark")
        self.appearance.setCurrentIndex(max(0, self.appearance.findData(settings.appearance)))
        self.language = QComboBox()
        self.language.setAccessibleName(tr("Language of the window"))
        self.language.addItem(tr("As the system's"), "")
        for code in SPOKEN:
            language = languages.all_languages()[languages.require(code)]
            self.language.addItem(language.own_name or language.name, code)
        self.language.setCurrentIndex(max(0, self.language.findData(settings.interface_language)))
        self.keep_text = QCheckBox(tr("Keep the text and its corrections for the next start"))
        self.keep_text.setChecked(settings.keep_text)

        self.beam_size = QSpinBox(minimum=1, maximum=MAX_BEAM, value=settings.beam_size)
        self.length_penalty = QDoubleSpinBox(minimum=0, maximum=3, singleStep=0.1, decimals=1)
        self.length_penalty.setValue(settings.length_penalty)
        self.length_penalty.setToolTip(tr("Higher values favour longer translations"))
        self.threads = QSpinBox(maximum=Translator.MAX_THREADS, value=settings.threads)
        self.threads.setSpecialValueText(tr("Automatic"))
        self._advanced = QWidget(visible=False)
        form = QFormLayout(self._advanced)
        form.addRow(tr("Beam size"), self.beam_size)
        form.addRow(tr("Length penalty"), self.length_penalty)
        form.addRow(tr("Threads"), self.threads)
        self.advanced_button = button(tr("Advanced…"), self._show_advanced)

        save = self.save_button = button(tr("Save"), self.accept, "primary")
        save.setDefault(True)
        self.desktop.checked.connect(save.setEnabled)
        self.pages = QTabWidget()
        self.pages.tabBar().setAccessibleName(tr("Pages"))
        self.add_page(
            tr("Translation"),
            label(tr("Quality"), "heading"),
            *self.qualities.values(),
            label(tr("Models"), "heading"),
            self.firefox,
            label(tr("Text"), "heading"),
            self.unwrap,
            label(tr("Never translate, in any language"), "heading"),
            self.keep,
            self._advanced,
            row(self.advanced_button, STRETCH),
        )
        self.add_page(
            tr("Window"),
            label(tr("Language of the window"), "heading"),
            row(self.language, STRETCH),
            label(
                tr("It changes at the next start. All but English are model-made translations."),
                "muted",
                wrap=True,
            ),
            label(tr("Colours"), "heading"),
            row(self.appearance, STRETCH),
            label(tr("Text"), "heading"),
            self.keep_text,
            label(tr("It is stored on this computer, where only you can read it."), "muted"),
        )
        self.add_page(tr("Other programs"), self.desktop, service_switch)
        layout = column(self.pages, row(STRETCH, button(tr("Cancel"), self.reject), save))
        layout.setSpacing(10)
        layout.setContentsMargins(22, 18, 22, 18)
        layout.setSizeConstraint(layout.SizeConstraint.SetFixedSize)
        self.setLayout(layout)
        self._group.idClicked.connect(self.beam_size.setValue)
        self.beam_size.valueChanged.connect(self._mark_quality)
        self._mark_quality(settings.beam_size)
        if self._group.checkedButton() is None:
            self._show_advanced()

    def add_page(self, title: str, *items: QWidget | QLayout) -> None:
        page, layout = QWidget(), column(*items, STRETCH)
        layout.setSpacing(10)
        layout.setContentsMargins(0, 14, 0, 0)
        page.setLayout(layout)
        self.pages.addTab(page, title)

    def accept(self) -> None:
        settings = self._settings
        settings.beam_size, settings.threads = self.beam_size.value(), self.threads.value()
        settings.length_penalty = self.length_penalty.value()
        settings.prefers_firefox = self.firefox.isChecked()
        settings.unwrap = self.unwrap.isChecked()
        settings.appearance = self.appearance.currentData()
        settings.interface_language = self.language.currentData()
        settings.keep_text = self.keep_text.isChecked()
        self.desktop.save()
        settings.keep = [
            line.strip() for line in self.keep.toPlainText().splitlines() if line.strip()
        ]
        super().accept()

    def _show_advanced(self) -> None:
        self._advanced.show()
        self.advanced_button.hide()

    def _mark_quality(self, beam_size: int) -> None:
        self._group.setExclusive(False)  # so that a beam size of one's own marks none
        for name, choice in self.qualities.items():
            choice.setChecked(QUALITIES[name] == beam_size)
        self._group.setExclusive(True)
