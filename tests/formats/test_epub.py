import io
import zipfile

import pytest
from lxml import etree

from tests.support.books import CHAPTER, WORDS, book
from tests.support.files import opened, parts_of, rendered, texts, translate_file
from tulkki_engine import InputError

ENCRYPTION = (
    '<encryption><EncryptedData><EncryptionMethod Algorithm="{}"/></EncryptedData></encryption>'
)
AES = {"META-INF/encryption.xml": ENCRYPTION.format("http://www.w3.org/2001/04/xmlenc#aes128-cbc")}


def upper(data, target="de"):
    return parts_of(rendered(opened("a.epub", data, target), str.upper))


def test_a_model_translates_a_book(tmp_path):
    data = translate_file("book.epub", tmp_path).read_bytes()
    first = zipfile.ZipFile(io.BytesIO(data)).infolist()[0]
    assert (first.filename, first.compress_type) == ("mimetype", zipfile.ZIP_STORED)
    assert etree.fromstring(parts_of(data)[CHAPTER]).findtext(".//{*}em") == "Vater"


@pytest.mark.parametrize("version", [2, 3])
def test_only_words_and_the_language_change(version):
    shouted = {name: WORDS[name].upper() for name in ("title", "guide", "ncx", "nav")}
    shouted["metadata"] = WORDS["metadata"].replace("It is a good book", "IT IS A GOOD BOOK")
    expected = parts_of(book(version, body="<p>MY <em>FATHER</em></p>", **shouted))
    assert upper(book(version, **WORDS | {"body": "<p>My <em>father</em></p>"})) == {
        name: part.replace(b'lang="en"', b'lang="de"').replace(b"en-GB", b"de")
        for name, part in expected.items()
    }


@pytest.mark.parametrize("version", [2, 3])
def test_the_direction_follows_the_target(version):
    parts = upper(book(version, **WORDS), "ar")
    assert b'dir="rtl"' in parts[CHAPTER]
    assert (b'page-progression-direction="rtl"' in parts["text/book.opf"]) == (version == 3)


@pytest.mark.parametrize(
    "mark",
    [
        '<span epub:type="pagebreak" id="a" title="iv"/>',
        '<span role="doc-pagebreak" id="a">iv</span>',
        '<a id="a"/>',
    ],
)
def test_a_page_break_does_not_cut_a_sentence(mark):
    data = book(body=f"<p>The door{mark} is open.</p>")
    assert texts(opened("a.epub", data)) == ["The door is open."]
    assert f"THE DOOR{mark} IS OPEN.".encode() in upper(data)[CHAPTER]


@pytest.mark.parametrize(
    ("parts", "reason"),
    [
        (AES | {"META-INF/rights.xml": "<a/>"}, "locked with Adobe's DRM"),
        (AES | {"META-INF/license.lcpl": "{}"}, "locked with Readium LCP"),
        (AES | {"META-INF/sinf.xml": "<a/>"}, "locked with Apple's FairPlay"),
        ({"rights.xml": "<kdrm/>"}, "locked with Kobo's DRM"),
        (AES, "locked with DRM"),
        ({"META-INF/container.xml": "<a/>"}, "names no package document"),
        ({"text/book.opf": "<a>"}, r"not well-formed XML \(text/book.opf\)"),
    ],
)
def test_refusals_give_the_true_reason(parts, reason):
    with pytest.raises(InputError, match=reason):
        opened("a.epub", book(parts=parts, **WORDS))


def test_scrambled_fonts_are_no_lock_and_a_signature_is_removed():
    fonts = {"META-INF/encryption.xml": ENCRYPTION.format("http://www.idpf.org/2008/embedding")}
    data = book(parts=fonts | {"META-INF/signatures.xml": "<a/>"}, **WORDS)
    assert "signature" in opened("a.epub", data).skipped[-1]
    assert parts_of(data).keys() - upper(data).keys() == {"META-INF/signatures.xml"}
