import gettext
import io
import shutil
import subprocess
from pathlib import Path

import pytest
from babel.messages.pofile import read_po

from tests.support.files import SAMPLES, opened, rendered, texts, translate_file
from tulkki_engine import InputError

PLURAL = '#, c-format\nmsgid "{}"\nmsgid_plural "%d files"\nmsgstr[0] ""\nmsgstr[1] ""\n'


def compiled(data):
    """By gettext's own checker, with the fuzzy entries."""
    if not shutil.which("msgfmt"):
        pytest.skip("msgfmt, of gettext, is not installed")
    command = ["msgfmt", "--check", "--use-fuzzy", "--output-file=-", "-"]
    done = subprocess.run(command, input=data, capture_output=True, check=False)
    assert done.returncode == 0, done.stderr.decode()
    return gettext.GNUTranslations(io.BytesIO(done.stdout))


def translation(message, change, flag=""):
    data = f'#, {flag}\nmsgid "{message}"\nmsgstr ""\n\nmsgid "_Open"\nmsgstr ""\n'.encode()
    return list(read_po(io.BytesIO(rendered(opened("a.po", data), change))))[1].string


def test_a_template_becomes_a_catalogue_that_gettext_accepts(tmp_path):
    saved = translate_file(Path(shutil.copy(SAMPLES / "program.po", tmp_path / "a.pot")), tmp_path)
    assert saved.name == "a.de.po"
    catalogue = compiled(saved.read_bytes())
    assert catalogue.info()["language"] == "de"
    books = [catalogue.ngettext("I have one book.", "", count) for count in (1, 2)]
    assert books == ["Ich habe ein Buch.", "Ich habe %d Bücher."]
    assert catalogue.pgettext("menu", "&Open the door").count("&") == 1
    assert all(each.fuzzy for each in read_po(io.BytesIO(saved.read_bytes())) if each.id)


def test_nothing_but_empty_entries_and_the_header_changes():
    head = 'msgid ""\nmsgstr "Language: de_AT\\nContent-Type: text/plain; charset=UTF-8\\n"\n'
    head += '"Plural-Forms: nplurals=2; plural=n>1;\\n"\n\n#, fuzzy\nmsgid  "No"\nmsgstr "Nein"\n'
    before = '#~ msgid "Old"\n#~ msgstr ""\n# A\n#| msgid "Ye"\nmsgid ""\n  "Y" "es"\nmsgstr "" # B'
    after = before.replace("#|", "#, fuzzy\n#|").replace('msgstr "" #', 'msgstr "YES" #')
    assert rendered(opened("a.po", (head + before).encode()), str.upper).decode() == head + after


@pytest.mark.parametrize(
    ("target", "singular", "shown", "forms"),
    [
        ("de", "One file", ["One file", "21 files"], 2),
        ("ja", "One file", ["21 files"], 1),
        ("ru", "One file", ["21 files", "22 files", "25 files"], 3),
        ("pl", "%d file", ["%d file", "22 files", "21 files"], 3),
        ("fr", "%d file", ["%d file", "21 files"], 3),
        (
            "ar",
            "%d file",
            ["0 files", "%d file", "2 files", "103 files", "21 files", "100 files"],
            6,
        ),
    ],
)
def test_each_plural_form_is_translated_with_a_number_that_takes_it(target, singular, shown, forms):
    document = opened("a.pot", PLURAL.format(singular).encode(), target)
    assert texts(document) == shown
    data = rendered(document, lambda text: text.replace("file", "Datei"))
    assert data.count(b"msgstr[") == forms
    assert compiled(data).ngettext(singular, "", 21) == "%d Dateis"


@pytest.mark.parametrize(
    ("flag", "message", "written", "expected"),
    [
        ("c-format", "Copy %s to %d now", "Nach %d kopiere %s", "Nach %s kopiere %d"),
        ("c-format", "Copy %1$s to %2$s", "Nach %2$s kopiere %1$s", "Nach %2$s kopiere %1$s"),
        ("c-format", "Copy %s now\\n", "Kopiere", "Kopiere %s\n"),
        ("c-format", "Half of %s", "50% von %s %s", "50%% von %s %%s"),
        ("c-format", "Only 5%% of %<PRIu64> left", "Nur 5% von {_0}", "Nur 5%% von %<PRIu64>"),
        ("python-brace-format", "Hello {name!r:>{w}}", "{ Hallo {_0}", "{{ Hallo {name!r:>{w}}"),
        ("qt-format", "Copy %1 to %L2", "Nach {_1} kopiere {_0}", "Nach %L2 kopiere %1"),
        ("", "Use --force or $file", "Nimm", "Nimm--force$file"),
        ("", "Save &As…", "Speichern als…", "Speichern &als…"),
        ("", "E&xit", "Beenden & gehen", "&Beenden && gehen"),
        ("", "Pre_ferences…", "设置…", "设置(_F)…"),
        ("", "_Open %s", "%s laden", "%s _laden"),
        ("", "<no name>", "<kein Name>", "<kein Name>"),
        ("", "Our R&D team", "Forschung", "Forschung"),
        ("", "Bad theme_name", "Falscher theme_name", "Falscher theme_name"),
        ("", "<b>Yes</b>", "<i>Ja", "<b>&lt;i>Ja</b>"),
    ],
)
def test_what_the_program_needs_survives(flag, message, written, expected):
    assert translation(message, lambda _: written, flag) == expected


def test_a_wrapped_sentence_is_read_whole_and_wrapped_again():
    message = "\\nThis is the first line of a long sentence that goes\\non in the second one.\\n"
    seen = []
    result = translation(message, lambda text: seen.append(text) or f"Well, {text}")
    assert seen[0].endswith("goes on in the second one.")
    assert (
        result
        == "\nWell, This is the first line of a long sentence\nthat goes on in the second one.\n"
    )


def test_the_headers_old_encoding_is_believed_and_replaced():
    text = 'msgid ""\nmsgstr ""\n"Content-Type: text/plain; charset=ISO-8859-3\\n"\n\n'
    text += 'msgid "Ĉu"\nmsgstr "Ĝi"\n\nmsgid "Yes\\303\\251"\nmsgstr ""\n'
    data = rendered(opened("a.po", text.encode("iso8859-3")), str.upper)
    assert compiled(data).gettext("Ĉu") == "Ĝi"
    assert 'msgstr "YESÉ"' in data.decode()


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ('msgid ""\nmsgstr "Language: fi\\n"\nmsgid "A"\nmsgstr "B"', "into Finnish.*with German"),
        ('msgid "Yes"\nmsgstr "Ja"', "have a translation already"),
        ('msgid "Yes"\nmsgstr "Ja', "line 2 is not part"),
        ('msgid "Yes"\nmsgid "No"\nmsgstr ""', "line 2 is not part"),
        ('msgid "Yes"', "lacks msgid or msgstr"),
    ],
)
def test_refusals_give_the_true_reason(text, reason):
    with pytest.raises(InputError, match=reason):
        opened("a.po", text.encode())


@pytest.mark.parametrize(
    "name", ["sphinx.pot", "POT-Test01.pot", "AllCasesTest.po", "fi-sphinx.po"]
)
def test_real_catalogues_pass_msgfmt_with_their_words_reversed(data, name):
    document = opened(name, (data / "documents/po" / name).read_bytes(), "fi")
    new = rendered(document, lambda text: " ".join(text.split(" ")[::-1]) + " % {")
    assert compiled(new).info()["language"] == "fi"


@pytest.mark.parametrize(("target", "is_listed"), [("de", True), ("fr", False)])
def test_translations_in_a_language_that_is_not_named_are_listed(target, is_listed):
    french = "Le fichier ne peut pas être ouvert, parce que vous n'avez pas le droit de le lire."
    text = f'msgid "No"\nmsgstr "{french}"\nmsgid "Yes"\nmsgstr ""'
    assert ("in French" in "".join(opened("a.po", text.encode(), target).skipped)) == is_listed
