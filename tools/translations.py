"""Keeps the window's catalogues: a .po file for each language, and the .qm that Qt reads.

    python -m tools.translations                    take new strings from the code, and compile
    python -m tools.translations --list de          what is untranslated, by number
    python -m tools.translations --fill de de.json  {"12": "Datei", "13": ["{n} Tag", "{n} Tage"]}
    python -m tools.translations --screenshots de FOLDER

A key of the JSON is a string's number or its English text. Numbers hold until the next update.
"""

import argparse
import ast
import json
import subprocess
import sys
import sysconfig
from io import BytesIO
from pathlib import Path

from babel.messages import Catalog, Message
from babel.messages.pofile import read_po, write_po

from tulkki.gui.common.interface_language import SHIPPED
from tulkki.messages import placeholders

ROOT = Path(__file__).parent.parent
CODE = ROOT / "app" / "tulkki"
FOLDER = ROOT / "resources" / "tulkki_resources" / "translations"
MARKERS = {"tr": 1, "tr_later": 1, "tr_count": 2}  # how many texts each takes
# Qt has no form of their own for millions, as Babel does.
_QT_PLURALS = {"es": "nplurals=2; plural=(n != 1);", "fr": "nplurals=2; plural=(n > 1);"}
_HEADER = """# Tulkki's window. These translations are model-made.
msgid ""
msgstr ""
"Language: {code}\\n"
"X-Language: {code}\\n"
"Content-Type: text/plain; charset=UTF-8\\n"
"Plural-Forms: {plural_forms}\\n"

"""


def is_marked(node: ast.AST) -> bool:
    return isinstance(node, ast.Call) and getattr(node.func, "id", "") in MARKERS


def extract() -> Catalog:
    template = Catalog()
    for path in sorted(CODE.rglob("*.py"), key=lambda path: ("gui" not in path.parts, path.parts)):
        calls = filter(is_marked, ast.walk(ast.parse(path.read_bytes())))
        for call in sorted(calls, key=lambda call: call.lineno):
            if isinstance(call.args[0], ast.Name):
                continue  # a constant that tr_later has marked
            texts = tuple(map(ast.literal_eval, call.args[: MARKERS[call.func.id]]))
            place = path.relative_to(CODE).as_posix()
            template.add(texts if len(texts) > 1 else texts[0], locations=[(place, None)])
    return template


def strings(catalogue: Catalog) -> list[Message]:
    return [message for message in catalogue if message.id]


def forms(text: str | tuple[str, ...] | list[str]) -> list[str]:
    return [text] if isinstance(text, str) else list(text)


def is_translated(message: Message) -> bool:
    return all(forms(message.string or ""))


def _header(code: str) -> bytes:
    rule = _QT_PLURALS.get(code) or Catalog(code).plural_forms
    return _HEADER.format(code=code, plural_forms=rule).encode()


def read(code: str, folder: Path = FOLDER) -> Catalog:
    with (folder / f"{code}.po").open("rb") as file:
        return read_po(file, locale=code, abort_invalid=True)


def write(code: str, catalogue: Catalog, folder: Path = FOLDER) -> None:
    path = folder / f"{code}.po"
    for message in strings(catalogue):
        message.flags.clear()  # Babel's guesses at a format; `fault` knows better
    with path.open("wb") as file:
        file.write(_header(code))
        write_po(file, catalogue, 0, omit_header=True, ignore_obsolete=True, include_lineno=False)
    compile_catalogue(path, path.with_suffix(".qm"))


def compile_catalogue(source: Path, target: Path) -> None:
    lrelease = Path(sysconfig.get_path("scripts")) / "pyside6-lrelease"
    subprocess.run([lrelease, "-silent", source, "-qm", target], check=True)


def update(code: str, template: Catalog, folder: Path = FOLDER) -> None:
    old = read(code, folder) if (folder / f"{code}.po").exists() else Catalog(code)
    new = read_po(BytesIO(_header(code)), locale=code)
    for message in strings(template):
        known = old.get(message.id)
        empty = ("",) * new.num_plurals if message.pluralizable else ""
        string = known.string if known and known.id == message.id else empty
        new.add(message.id, string, message.locations)
    write(code, new, folder)


def fault(message: Message, plural_forms: int) -> str:
    """What is wrong with a translation, if anything."""
    written, english = forms(message.string), forms(message.id)[-1]
    if len(written) != (needed := plural_forms if message.pluralizable else 1):
        return f"needs {needed} form(s), not {len(written)}"
    wanted = placeholders(english)
    count = placeholders("{n}") if message.pluralizable else set()
    for index, form in enumerate(written, 1):
        try:
            found = placeholders(form)
        except ValueError as error:
            return str(error)
        # A form for one number alone may spell it out. The last form is never such a one.
        if found != wanted and (index == len(written) or found | count != wanted | count):
            return f"{form!r} has other placeholders than {english!r}"
    return ""


def fill(code: str, translations: dict[str, str | list[str]], folder: Path = FOLDER) -> list[str]:
    """Takes the sound translations, and says what is wrong with the rest."""
    catalogue, faults = read(code, folder), []
    by_key = {str(number): each for number, each in enumerate(strings(catalogue), 1)}
    by_key |= {text: each for each in strings(catalogue) for text in forms(each.id)}
    for key, given in translations.items():
        if not (message := by_key.get(key)):
            faults.append(f"{key}: there is no such string")
        elif problem := fault(Message(message.id, given), catalogue.num_plurals):
            faults.append(f"{key}: {problem}")
        else:
            message.string = tuple(forms(given)) if message.pluralizable else forms(given)[0]
    write(code, catalogue, folder)
    return faults


def list_untranslated(code: str) -> None:
    place = ""
    for number, message in enumerate(strings(read(code)), 1):
        if not is_translated(message):
            if place != (place := message.locations[0][0]):
                print("#", place)
            print(number, json.dumps(message.id, ensure_ascii=False))


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--list", choices=SHIPPED)
    parser.add_argument("--fill", nargs=2, metavar=("LANGUAGE", "JSON"))
    parser.add_argument("--screenshots", nargs=2, metavar=("LANGUAGE", "FOLDER"))
    parser.add_argument("--only", choices=SHIPPED, help="update this language alone")
    arguments, faults = parser.parse_args(), []
    if arguments.list:
        list_untranslated(arguments.list)
    elif arguments.screenshots:
        from tools.window_tour import save_contact_sheets

        save_contact_sheets(arguments.screenshots[0], Path(arguments.screenshots[1]))
    else:
        codes = [arguments.only] if arguments.only else SHIPPED
        if arguments.fill:
            codes = arguments.fill[:1]
            faults = fill(codes[0], json.loads(Path(arguments.fill[1]).read_bytes()))
        else:
            template = extract()
            for code in codes:
                update(code, template)
        for code in codes:
            every = strings(read(code))
            print(f"{code}: {sum(map(is_translated, every))} of {len(every)} translated")
    sys.stderr.writelines(f"{each}\n" for each in faults)
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
