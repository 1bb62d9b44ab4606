"""Checks an installed or bundled Tulkki from outside, on any system. Needs only Python.

python3 tools/smoke_test.py dist/tulkki/tulkki
"""

import argparse
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
import urllib.parse
import urllib.request
import zipfile
from pathlib import Path

TESTS = Path(__file__).resolve().parent.parent / "tests"
MODEL = TESTS / "models" / "en-de"
SAMPLES = TESTS / "formats" / "samples"
PICTURE = TESTS / "formats" / "station.png"
PDF = b"""%PDF-1.4
1 0 obj <</Type/Catalog/Pages 2 0 R>> endobj
2 0 obj <</Type/Pages/Kids[3 0 R]/Count 1>> endobj
3 0 obj <</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Contents 4 0 R/Resources<</Font<</F
<</Type/Font/Subtype/Type0/BaseFont/HeiseiMin-W3/Encoding/90ms-RKSJ-H/DescendantFonts[
<</Type/Font/Subtype/CIDFontType0/BaseFont/HeiseiMin-W3/DW 500
/CIDSystemInfo<</Registry(Adobe)/Ordering(Japan1)/Supplement 2>>>>]>>>>>>>> endobj
4 0 obj <</Length 51>> stream
BT /F 12 Tf 50 500 Td (Where is the station?) Tj ET
endstream endobj
trailer <</Root 1 0 R/Size 5>>
startxref
0
%%EOF
"""
TMX = """<tmx version="1.4"><header srclang="en"/><body><tu>
<tuv xml:lang="en"><seg>I like this garden very much.</seg></tuv>
<tuv xml:lang="de"><seg>Dieser Garten gefällt mir sehr.</seg></tuv>
</tu></body></tmx>"""
Command = tuple[str | Path, ...]
PATIENCE_SECONDS = 120


def require(condition: object, what: str, evidence: str = "") -> None:
    if not condition:
        sys.exit(f"FAILED: {what}\n{evidence}")
    print(f"ok: {what}", flush=True)


def output_of(*command: str | Path, pasted: str = "") -> str:
    done = subprocess.run(
        command,
        input=pasted,
        capture_output=True,
        encoding="utf-8",
        errors="replace",
        timeout=PATIENCE_SECONDS,
    )
    if done.returncode:
        sys.exit(f"FAILED: {command} exited with {done.returncode}\n{done.stderr}")
    return done.stdout


def check_docx(path: Path, what: str) -> None:
    with zipfile.ZipFile(path) as package:
        text = re.sub("<[^>]*>", "", package.read("word/document.xml").decode())
    require("Bahnhof" in text and "station" not in text, what, text)


def check_doctor(program: Path, has_kernel: bool) -> None:
    report = output_of(program, "doctor")
    kernel = "int8" if has_kernel else "none"
    require(re.search(rf"Kernel: +{kernel}", report), f"the kernel is {kernel}", report)
    require("not installed" not in report, "every package knows its version", report)
    is_whole = re.search(r"^Window languages: +en(, \w+)+$", report, re.MULTILINE)
    require(is_whole, "each language of the window has its files", report)


def check_command_line(program: Path, reads_pictures: bool) -> None:
    output_of(program, "models", "add", MODEL)
    pasted = "I have a dog.\n\nWhere is the station?\n"
    text = output_of(program, "translate", "--to", "de", pasted=pasted)
    require("Hund" in text and "Bahnhof" in text, "a paste is detected and translated", text)
    translate = (program, "translate", "--from", "en", "--to", "de")
    output_of(*translate, "--input", SAMPLES, "--output", "out")  # each format's imports are lazy
    check_docx(Path("out/report.docx"), "a DOCX is translated, and the other formats open")
    check_glossary(translate)
    check_near_match(program, translate)
    check_pdf(translate)
    if reads_pictures:
        check_picture(translate)


def check_glossary(translate: Command) -> None:
    """Both plurals are irregular, so they need the two languages' word lists."""
    Path("terms.csv").write_text("man,Arzt\n", "utf-8")
    text = output_of(*translate, "--glossary", "terms.csv", "The men are here.")
    require("Ärzte" in text, "a glossary term is found in the plural, and inflected", text)


def check_near_match(program: Path, translate: Command) -> None:
    Path("memory.tmx").write_text(TMX, "utf-8")
    output_of(program, "memory", "import", "memory.tmx")
    listed = output_of(*translate, "--json", "I like this house very much.")
    match = json.loads(listed)["match"]
    require(match and "gefällt" in match["text"], "the memory gives a near match", listed)


def check_service(program: Path) -> None:
    command: Command = (program, "serve", "--port", "0", "--key", "smoke-test-key")
    with subprocess.Popen(command, stdout=subprocess.PIPE, encoding="utf-8") as service:
        try:
            said = service.stdout.readline() if service.stdout else ""
            require(said.startswith("Address: "), "the service starts", said)
            form = {"q": "Where is the station?", "source": "en", "target": "de"}
            body = urllib.parse.urlencode(form | {"api_key": str(command[-1])}).encode()
            direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
            with direct.open(f"{said.split()[1]}/translate", body, PATIENCE_SECONDS) as answer:
                text = answer.read().decode()
            require("Bahnhof" in text, "the service translates", text)
        finally:
            service.kill()


def check_pdf(translate: Command) -> None:
    Path("a.pdf").write_bytes(PDF)
    output_of(*translate, "--input", "a.pdf")
    text = Path("a.de.txt").read_text("utf-8")
    require("Bahnhof" in text, "a PDF is read, in a font that needs a character map", text)
    check_drawn(translate, "a.de.pdf", "its translation stands in the source's place")


def check_picture(translate: Command) -> None:
    output_of(*translate, "--input", PICTURE, "--output", "drawn.png")
    check_drawn(translate, "drawn.png", "a picture is read, and its translation drawn")


def check_drawn(translate: Command, name: str, what: str) -> None:
    listed = output_of(*translate, "--input", name, "--json")
    text = " ".join(json.loads(each)["source"] for each in listed.splitlines())
    require("Bahnhof" in text and "station" not in text, what, text)


def check_window(program: Path) -> None:
    """The window saves a translation beside the file that it was given, which shows it running."""
    document, saved = shutil.copyfile(SAMPLES / "report.docx", "given.docx"), Path("given.de.docx")
    # In German, which needs more of the bundle than English does.
    settings = {"format": 1, "interface_language": "de"}
    Path(os.environ["TULKKI_HOME"], "settings.json").write_text(json.dumps(settings))
    with subprocess.Popen([program, document]) as window:
        try:
            deadline = time.monotonic() + PATIENCE_SECONDS
            while not saved.exists() and window.poll() is None and time.monotonic() < deadline:
                time.sleep(0.1)
            require(saved.exists() and window.poll() is None, "the window runs and saves a file")
        finally:
            window.kill()
    check_docx(saved, "the window translates a DOCX")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("program", type=Path)
    parser.add_argument("--window", type=Path, help="the program for the window, if it is another")
    parser.add_argument("--no-kernel", action="store_true", help="expect the kernel to be missing")
    parser.add_argument("--no-pictures", action="store_true", help="it lacks the pictures extra")
    options = parser.parse_args()
    program, window = options.program.absolute(), (options.window or options.program).absolute()
    with tempfile.TemporaryDirectory(suffix=" käyttäjä", ignore_cleanup_errors=True) as folder:
        os.environ["TULKKI_HOME"] = str(Path(folder, "home"))
        os.chdir(folder)
        check_doctor(program, not options.no_kernel)
        check_command_line(program, not options.no_pictures)
        check_service(program)
        check_window(window)
        os.chdir(TESTS)  # Windows can't remove the current folder


if __name__ == "__main__":
    main()
