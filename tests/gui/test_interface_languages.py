import ast
import re

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QComboBox,
    QDialogButtonBox,
    QLabel,
    QTabBar,
    QWidget,
)

from tests.gui.editing import AUTO, CAR
from tests.gui.reviewing import review
from tools import translations, window_tour
from tulkki import languages, messages
from tulkki.gui.common.interface_language import SHIPPED, QtLanguage, choose
from tulkki.gui.common.mirroring import own_direction
from tulkki.gui.review.row_table import PLACE, SOURCE
from tulkki.messages import tr, tr_count
from tulkki.session import Session

PROSE = re.compile(r"[A-Za-z]{2,}[,:;]? [a-z]{2,}|^ \(?[a-z]{3,}")
# The command line and the service write for programs, and their words stay English.
ENGLISH_ONLY = (
    "cli/",
    "server/",
    "__init__.py",
    "__main__.py",
    "system_libraries.py",
    "gui/launch.py",
)
NOT_FOR_PEOPLE = {"common/theme.py", "panes/voices.py"}  # a style sheet; a script


@pytest.fixture
def speak(qapp):
    spoken = []

    def install(language):
        spoken.append(QtLanguage(language) if isinstance(language, str) else language)
        spoken[-1].install()

    yield install
    for language in spoken:
        language.remove()


def unmarked_prose(node):
    if translations.is_marked(node):
        return
    if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):
        return  # a docstring
    if isinstance(node, ast.Constant) and PROSE.search(str(node.value)):
        yield node.value
    for child in ast.iter_child_nodes(node):
        yield from unmarked_prose(child)


def bypasses(name, source):
    """All prose in the window's code; below it, that of the errors which it shows."""
    tree = ast.parse(source)
    if name.startswith("gui/"):
        return [] if name[4:] in NOT_FOR_PEOPLE else list(unmarked_prose(tree))
    raised = (node for node in ast.walk(tree) if isinstance(node, ast.Raise))
    return [text for node in raised for text in unmarked_prose(node)]


def test_no_sentence_in_the_code_bypasses_the_catalogue():
    assert bypasses("gui/a.py", 'label(f"{n} to check", tr("Not this"))') == [" to check"]
    assert bypasses("user/a.py", 'x = "no matter"\nraise E("it is bad")') == ["it is bad"]
    found = {
        name: texts
        for path in translations.CODE.rglob("*.py")
        if not (name := path.relative_to(translations.CODE).as_posix()).startswith(ENGLISH_ONLY)
        and (texts := bypasses(name, path.read_bytes()))
    }
    assert found == {}


def texts_of(top):
    for widget in (top, *top.findChildren(QWidget)):
        if isinstance(widget.parent(), QDialogButtonBox):
            continue  # Qt's own, which its own catalogue translates
        yield from (widget.windowTitle(), widget.toolTip(), widget.accessibleName())
        yield widget.property("placeholderText") or ""
        yield widget.property("specialValueText") or ""
        if isinstance(widget, QLabel | QAbstractButton):
            yield widget.text()
        elif isinstance(widget, QTabBar):
            yield from map(widget.tabText, range(widget.count()))
        elif isinstance(widget, QComboBox):
            yield from map(widget.itemText, range(widget.count()))
        elif isinstance(widget, QAbstractItemView) and (model := widget.model()):
            for section in range(
                model.columnCount(widget.rootIndex()) if hasattr(widget, "horizontalHeader") else 0
            ):
                yield str(model.headerData(section, Qt.Orientation.Horizontal) or "")
    yield from (action.text() for action in top.findChildren(QAction))


def test_no_word_on_the_screen_bypasses_the_catalogue(speak, theme, tmp_path):
    speak(window_tour.PseudoLanguage())
    seen = {text for _, widget in window_tour.tour(tmp_path) for text in texts_of(widget)}
    own_names = ["English", *(each.own_name for each in languages.all_languages().values())]
    # Values that were filled in, ids, keys, and the names and credits of models.
    names = re.compile(
        r".*(OPUS-MT|Firefox).*|\u2068.*?\u2069|\S*[/_-]\S*|(Ctrl|Alt|Shift)\+\S+|Tulkki|2026.txt"
    )
    latin = {text for text in seen - {*own_names} if re.search("[a-z]{3}", names.sub("", text))}
    assert len(seen) > 200
    assert latin == set()


@pytest.mark.parametrize("code", SHIPPED)
def test_a_catalogue_has_every_string_of_the_code_and_is_compiled(code, template, tmp_path):
    catalogue = translations.read(code)
    strings = translations.strings(catalogue)
    assert {each.id for each in strings} == template, "run python -m tools.translations"
    assert [each.id for each in strings if not translations.is_translated(each)] == []
    assert not any(translations.fault(each, catalogue.num_plurals) for each in strings)
    source = translations.FOLDER / f"{code}.po"
    translations.compile_catalogue(source, compiled := tmp_path / "again.qm")
    assert compiled.read_bytes() == source.with_suffix(".qm").read_bytes()


@pytest.fixture(scope="module")
def template():
    return {each.id for each in translations.strings(translations.extract())}


def characters(count):
    return tr_count("{n} character", "{n} characters", count)


def test_counts_take_each_language_s_forms_and_separators(speak):
    assert [characters(1), characters(1200)] == ["1 character", "1,200 characters"]
    speak("fi")
    assert [characters(1), characters(1200)] == ["1 merkki", "1\xa0200 merkkiä"]
    speak("fr")
    assert [characters(0), characters(2)] == ["0 caractère", "2 caractères"]


def test_arabic_is_mirrored_and_has_a_dual(speak, start, add_model, tmp_path):
    speak("ar")
    assert [characters(count) for count in (1, 2)] == ["حرف واحد", "حرفان"]
    counted = [re.sub("[\u200f\u2068\u2069]", "", characters(count)) for count in (3, 11, 1200)]
    assert counted == ["3 أحرف", "11 حرفًا", "1,200 حرف"]
    # Moroccan Arabic has only its English name, which must not turn the pair round.
    assert own_direction(languages.pair_name("ary", "de")) == Qt.LayoutDirection.RightToLeft

    add_model("en-de")
    user = start()
    window = user.window
    window.resize(1000, 500)
    user.paste(CAR)
    assert user.translation() == AUTO
    assert left_edge(window.source) > left_edge(window.output)
    assert ink(window.source.viewport()) == ink(window.output.viewport()) == "left"
    assert ink(window.cards.status) == "right"  # the model's name, in Latin letters

    bar = window.bar
    user.click(bar.menu_button)
    assert left_edge(bar.menu) == left_edge(bar.menu_button)
    assert any(each.text().endswith("\t\u2068Ctrl+,\u2069") for each in bar.menu.actions())
    bar.menu.close()

    (document := tmp_path / "2026.txt").write_text(CAR)
    rows = review(user, document).window.table
    rows.setColumnWidth(PLACE, 200)
    assert [ink(rows.viewport(), cell(rows, n)) for n in (PLACE, SOURCE)] == ["right", "left"]
    listed = window.reviews.show_list().table
    user.wait(lambda: listed.rows)
    assert listed.selected_rows() == [0]
    assert ink(listed.viewport(), cell(listed, 0)) == "left"  # the file's name


def left_edge(widget):
    return widget.mapToGlobal(widget.rect().topLeft()).x()


def cell(table, column):
    return table.visualRect(table.model().index(0, column))


def ink(widget, box=None):
    """The side to which the text is drawn."""
    image = widget.grab((box or widget.rect()).adjusted(2, 2, -2, -2)).toImage()
    lines = range(min(30, image.height()))
    shades = ([image.pixelColor(x, y).lightness() for y in lines] for x in range(image.width()))
    inked = [x for x, column in enumerate(shades) if max(column) - min(column) > 40]
    return "left" if inked[0] < image.width() - inked[-1] else "right"


def test_a_broken_translation_gives_way_to_english(speak):
    class Broken(QtLanguage):
        def lookup(self, text, count):
            return "{name.__class__} {"

    speak(Broken("de"))
    assert tr("{name} is missing", name="x") == "x is missing"
    assert messages.number(1234.5, 1) == "1.234,5"


@pytest.mark.parametrize(
    ("setting", "wanted", "spoken"),
    [
        ("", ["sv-FI", "fi-FI"], "fi"),
        ("", ["en-GB", "de"], "en"),
        ("", ["zh-Hans-CN"], "zh"),
        ("", ["C"], "en"),
        ("fr", ["de-AT"], "fr"),
        ("xx", ["de-AT"], "de"),
    ],
)
def test_the_window_speaks_the_chosen_language_or_the_system_s(setting, wanted, spoken):
    assert choose(setting, wanted) == spoken


@pytest.mark.parametrize(
    ("wanted", "pair"),
    [
        (["fi-Latn-FI", "fi-FI", "fi"], ("en", "fi")),
        (["en-US", "de"], ("auto", "en")),
        (["zh-Hant-TW", "zh-TW"], ("en", "zh-Hant")),
        (["C"], ("en", "de")),
    ],
)
def test_a_first_start_translates_into_the_system_s_language(wanted, pair):
    session = Session()
    session.selection.begin_with(wanted)
    assert (session.settings.source, session.settings.target) == pair


def test_each_language_of_the_window_has_a_name_in_the_list(user):
    box = user.window.open_preferences().language
    names = {box.itemData(number): box.itemText(number) for number in range(box.count())}
    assert all(names.values())
    assert (names["en"], names["de"]) == ("English", "Deutsch")
