import io
import struct
import zlib

import numpy as np
import pytest
from PIL import Image

from tests.support.files import opened, rendered, texts
from tests.support.models import MODELS
from tests.support.pictures import encoded, needs_reading, picture_of
from tulkki.formats.pictures import networks
from tulkki.formats.pictures.document import Picture
from tulkki.formats.pictures.recognition import read_lines
from tulkki.formats.pictures.weights import without_vanishing_weights
from tulkki.text.document import ReadOptions
from tulkki_engine import Cancelled, CancelToken, InputError

pytestmark = needs_reading
STATION, BAHNHOF = "Where is the station?", "Wo ist der Bahnhof?"
TRANSLATE = ("translate", "--model", MODELS / "en-de")


def read(image, **options):
    return texts(opened("a.png", encoded(image, **options)))


@pytest.mark.parametrize("kind", ["PNG", "JPEG", "WEBP", "TIFF"])
def test_each_kind_is_read_as_its_exif_turns_it(kind):
    exif = Image.Exif()
    exif[0x0112] = 8
    data = encoded(picture_of(STATION).rotate(-90, expand=True), kind, exif=exif)
    document = Picture(data, ReadOptions("en", "de", saved_as=".png"))
    assert texts(document) == [STATION]
    assert struct.unpack(">II", rendered(document, str.upper)[16:24]) == (520, 120)


@pytest.mark.parametrize(
    "image",
    [
        lambda: picture_of(STATION, ink="#ddd", paper="#222", pixels=12),
        lambda: picture_of(STATION, ink="white", paper=(0, 0, 0, 0), mode="RGBA"),
        lambda: picture_of(STATION).convert("P"),
        lambda: Image.fromarray(
            np.asarray(picture_of(STATION, ink="#333").convert("L")) * np.uint16(257)
        ),
        lambda: picture_of(STATION).rotate(8, Image.BICUBIC, expand=True, fillcolor="white"),
        lambda: picture_of(STATION).rotate(90, expand=True),
        lambda: picture_of(STATION).rotate(180),
    ],
    ids=["dark", "transparent", "palette", "16 bits", "skewed", "sideways", "upside down"],
)
def test_ordinary_pictures_read_alike(image):
    assert read(image()) == [STATION]


def test_columns_come_in_order_with_their_wrapped_lines_joined():
    left = "The children are playing in\nthe garden with their friends."
    right = "My brother works at the hos-\npital near the old station.\n\n\nSave\nopen"
    assert read(picture_of(left, right, size=(640, 190))) == [
        left.replace("\n", " "),
        "My brother works at the hospital near the old station.",
        "Save",
        "open",
    ]


def test_the_command_line_gives_text_or_the_picture_with_the_translation(tulkki, tmp_path):
    before = picture_of(STATION, ink="#ffe000", paper="#203060")
    before.paste("red", (400, 70, 500, 110))
    before.save(shot := tmp_path / "shot.png")
    assert tulkki(*TRANSLATE, "--input", shot)[0] == 0
    assert (tmp_path / "shot.de.txt").read_text() == BAHNHOF + "\n"
    assert tulkki(*TRANSLATE, "--input", shot, "--output", tmp_path / "out.png")[0] == 0
    after = Image.open(tmp_path / "out.png")
    assert read(after) == [BAHNHOF]
    assert after.crop((0, 60, 520, 120)).tobytes() == before.crop((0, 60, 520, 120)).tobytes()
    red, green, blue = np.asarray(after.crop((0, 0, 520, 60))).max(axis=(0, 1))
    assert red > 220 and green > 190 and blue == 0x60  # yellow on the same blue


def test_a_long_translation_stays_in_its_place_and_is_noted():
    data = encoded(before := picture_of(STATION, "12"))
    document = Picture(data, ReadOptions("en", "de", saved_as=".png"))
    assert rendered(document, str) == data
    long = f"{BAHNHOF} " * 6
    after = Picture(rendered(document, lambda _: long), ReadOptions("de", "en"))._image
    for untouched in ((275, 0, 520, 120), (0, 50, 520, 120)):
        assert after.crop(untouched).tobytes() == before.crop(untouched).tobytes()
    assert "very small" in document.notes([long])[0]


def test_a_picture_is_known_by_its_bytes():
    assert texts(opened("shot", encoded(picture_of(STATION), "JPEG"))) == [STATION]


def test_a_picture_with_no_text_gets_one_line(tulkki, tmp_path):
    Image.new("RGB", (300, 200), "green").save(path := tmp_path / "a.png")
    status, _, error = tulkki(*TRANSLATE, "--input", path)
    assert (status, error) == (1, "tulkki: a.png can't be translated: it has no text\n")


def test_a_script_that_cannot_be_read_is_named_or_listed_and_never_guessed_at():
    data = encoded(
        picture_of(
            f"{STATION}\n\nЭто очень важный документ для нас\nОткрыть\nΚαλημέρα σας"
            "\nМОСКВА\nΠΡΟΣΟΧΗ ΚΙΝΔΥΝΟΣ",
            size=(520, 200),
        )
    )
    document = Picture(data, ReadOptions("", "de"))
    assert texts(document) == [STATION] and "another script" in document.skipped[0]
    for language, cause in (("ru", "install ocr/cyrillic"), ("he", "Hebrew"), ("vi", "Vietnamese")):
        with pytest.raises(InputError, match=cause):
            Picture(data, ReadOptions(language, "de"))


@pytest.mark.parametrize("text", ["ДОГОВОР АРЕНДЫ", "НЕ КУРИТЬ", "Настройки"])
def test_an_unknown_script_is_not_taken_for_latin_upside_down(text):
    with pytest.raises(InputError, match="could not be read"):
        read(picture_of(text, size=(420, 70), pixels=24))


def test_labels_far_apart_are_found_where_they_are():
    image = Image.new("RGB", (1200, 700), "white")
    for text, corner in (("Save", (0, 0)), ("Open", (1000, 0)), ("Close", (500, 600))):
        image.paste(picture_of(text, size=(120, 60)), corner)
    lines = {line.text: line.box[:2] for line in read_lines(image, "en", CancelToken())}
    wanted = {"Save": (20, 20), "Open": (1020, 20), "Close": (520, 620)}
    assert lines == {text: pytest.approx(place, abs=8) for text, place in wanted.items()}


def test_too_many_pixels_are_refused_before_decoding_and_damage_is_named():
    data = encoded(picture_of(STATION))
    for side in (9000, 60_000):
        header = b"IHDR" + struct.pack(">II", side, side) + data[24:29]
        huge = data[:12] + header + struct.pack(">I", zlib.crc32(header)) + data[33:]
        with pytest.raises(InputError, match="80 million pixels"):
            opened("a.png", huge)
    for damaged in (data[:200], b"Hello"):
        with pytest.raises(InputError, match="damaged"):
            opened("a.png", damaged)


def test_reading_stops_between_lines_when_cancelled(monkeypatch):
    cancel, calls, recognise = CancelToken(), [], networks.recognise
    monkeypatch.setattr("tulkki.formats.pictures.recognition.usable_threads", lambda: 1)
    monkeypatch.setattr(
        networks, "recognise", lambda *a: calls.append(cancel.cancel()) or recognise(*a)
    )
    with pytest.raises(Cancelled):
        Picture(encoded(picture_of("One\nTwo\nThree")), ReadOptions("en", "de", cancel=cancel))
    assert len(calls) == 1


def test_without_the_extra_the_message_gives_the_command(monkeypatch):
    monkeypatch.setattr(networks, "find_spec", lambda _: None)
    monkeypatch.setattr(networks, "_loaded", networks._loaded.__wrapped__)
    with pytest.raises(InputError, match=r"pip install 'tulkki\[pictures\]'"):
        read(picture_of("Not read before"))


def test_clearing_the_vanishing_weights_changes_nothing_that_is_found(monkeypatch):
    image, changed = picture_of(STATION, size=(256, 64)), []
    cleared = networks.text_chances(image)

    def kept(model):
        changed.append(without_vanishing_weights(model) != model)
        return model

    monkeypatch.setattr(networks, "without_vanishing_weights", kept)
    monkeypatch.setattr(networks, "_loaded", networks._loaded.__wrapped__)
    assert networks.text_chances(image) == pytest.approx(cleared, abs=1e-6)
    assert changed == [True]


def test_a_translation_flows_round_what_its_source_did():
    text = "The children are playing in\nthe garden with all of their\n"
    before = picture_of(text + "friends from school until it is time for them to eat.")
    before.paste("red", (270, 15, 500, 58))
    document = Picture(encoded(before), ReadOptions("en", "de", saved_as=".png"))
    after = Image.open(io.BytesIO(rendered(document, str.upper)))
    assert len(texts(document)) == 1
    assert after.crop((270, 15, 500, 58)).getcolors() == [(230 * 43, (255, 0, 0))]


def test_an_indent_or_an_items_letter_starts_a_paragraph():
    first, second = "We went to the old station by the river at noon.", "It was closed all day."
    image = picture_of(f"{first}\n      {second}", size=(520, 150))
    image.paste(picture_of("(a)    the name of the owner;\n(b)    the last invoice."), (0, 70))
    text = Picture(encoded(image), ReadOptions("en", "de")).as_text()[0]
    items = ["(a) the name of the owner;", "(b) the last invoice."]
    assert [" ".join(each.split()) for each in text.split("\n\n")] == [first, second, *items]
