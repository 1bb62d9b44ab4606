"""Public files, which are not ours to ship, list what they leave."""

import pytest

from tests.support.files import opened
from tulkki_engine import InputError


@pytest.mark.parametrize(
    ("name", "kind"),
    [
        ("pdf/testAnnotations.pdf", "comments"),
        ("pdf/libreoffice-form.pdf", "form controls"),
        ("pdf/bookmark_sample.pdf", "bookmarks"),
        ("docx/testWORD_2006ml.docx", "content controls"),
        ("docx/links_cross_reference.docx", "cross-references"),
        ("docx/ComplexTextfield.docx", "fields"),
        ("docx/testWORD_signed.docx", "signature"),
        ("odt/bookmark-reference.odt", "cross-references"),
        ("odt/libreoffice-form.odt", "form controls"),
    ],
)
def test_real_files_list_what_they_leave(data, name, kind):
    assert kind in " ".join(opened(name, (data / "documents" / name).read_bytes()).skipped)


@pytest.mark.parametrize(
    ("name", "reason"),
    [
        ("pdf/testPopupAnnotation.pdf", "comments"),
        ("scan/skew.pdf", "only pictures"),
        ("docx/testAltChunkHTML.docx", "another file"),
        ("docx/testWORD_phonetic.docx", "ruby"),
        ("docx/testWORD_charts.docx", "charts"),
    ],
)
def test_real_files_are_refused_for_the_true_reason(data, name, reason):
    with pytest.raises(InputError, match=f": .*{reason}"):
        opened(name, (data / "documents" / name).read_bytes())
