"""The language of the window itself: which one it is, and handing it to Qt."""

from collections.abc import Iterable
from datetime import datetime
from importlib.resources import files
from pathlib import Path

from PySide6.QtCore import QDateTime, QLibraryInfo, QLocale, Qt, QTranslator
from PySide6.QtWidgets import QApplication

from tulkki import languages, messages

SHIPPED = ("ar", "de", "es", "fi", "fr", "zh")
SPOKEN = (languages.ENGLISH, *SHIPPED)
CATALOGUES = Path(str(files("tulkki_resources"))) / "translations"


def system_languages() -> list[str]:
    """The user's own, the most wanted first, as tags such as de-AT."""
    return QLocale.system().uiLanguages()


def choose(setting: str, wanted: Iterable[str]) -> str:
    """The setting, else the first of the `wanted` languages that the window speaks."""
    codes = map(languages.base, (setting, *wanted))
    return next((code for code in codes if code in SPOKEN), languages.ENGLISH)


class QtLanguage:
    """A compiled catalogue, with the locale's numbers, dates and names of languages."""

    def __init__(self, code: str, folder: Path = CATALOGUES) -> None:
        from babel import Locale  # an English start does without it

        system = QLocale.system()  # it knows the region, and the user's own formats
        self.locale = system if system.language() == QLocale(code).language() else QLocale(code)
        if self.locale.language() == QLocale.Language.Arabic and self.locale.zeroDigit() != "0":
            # Pages and ports come in Western digits, and the Eastern zero looks like the dot
            # between two counts.
            self.locale = QLocale("ar_AE")
        self.is_right_to_left = self.locale.textDirection() == Qt.LayoutDirection.RightToLeft
        self._names = Locale(code)
        self._ours, self._qts = QTranslator(), QTranslator()
        has_ours = self._ours.load(str(folder / f"{code}.qm"))
        qts_folder = QLibraryInfo.path(QLibraryInfo.LibraryPath.TranslationsPath)
        has_qts = self._qts.load(QLocale(code), "qtbase", "_", qts_folder)
        self.is_whole = has_ours and has_qts

    def install(self) -> None:
        """Before any widget is made."""
        QApplication.installTranslator(self._qts)
        QApplication.installTranslator(self._ours)
        QLocale.setDefault(self.locale)
        QApplication.setLayoutDirection(self.locale.textDirection())
        messages.install(self)

    def remove(self) -> None:
        QApplication.removeTranslator(self._qts)
        QApplication.removeTranslator(self._ours)
        QLocale.setDefault(QLocale.system())
        QApplication.setLayoutDirection(Qt.LayoutDirection.LeftToRight)
        messages.install(None)

    def lookup(self, text: str, count: int | None) -> str:
        if not text.replace("\n", "").isprintable():
            return ""  # not one of ours, and Qt may be unable to encode it
        return self._ours.translate("", text, None, -1 if count is None else count) or ""

    def number(self, value: float, decimals: int) -> str:
        return self.locale.toString(float(value), "f", decimals)

    def moment(self, when: datetime) -> str:
        stamp = QDateTime.fromSecsSinceEpoch(int(when.timestamp()))
        return self.locale.toString(stamp, QLocale.FormatType.ShortFormat)

    def language_name(self, code: str) -> str:
        names, (base, *variants) = self._names, code.split("-")
        name: str = names.languages.get(code.replace("-", "_"), "")
        if not name and base in names.languages:
            places = (names.scripts.get(v) or names.territories.get(v, v) for v in variants)
            name = f"{names.languages[base]} ({', '.join(places)})"
        if not name and self.is_right_to_left:
            # The English name stands in. Unmarked, it would turn a pair against its arrow.
            return "\u200f" + languages.english_name(code)
        return name[:1].upper() + name[1:]


def is_whole(code: str) -> bool:
    """Whether this installation has all the files that the language needs."""
    from babel import UnknownLocaleError

    try:
        return QtLanguage(code, CATALOGUES).is_whole
    except UnknownLocaleError:
        return False


def speak(setting: str) -> None:
    """Give the application its language. English needs nothing."""
    if (code := choose(setting, system_languages())) != languages.ENGLISH:
        QtLanguage(code).install()
