"""Public files, which are not ours to ship, list what they leave."""

import pytest

from tests.support.files import opened, rendered, texts
from tulkki_engine import InputError


@pytest.mark.parametrize(
    ("name", "kind"),
    [
        ("pdf/testAnnotations.pdf", "comments"),
        ("pdf/libreoffice-form.pdf", "form controls"),
        ("pdf/bookmark_sample.pdf", "bookmarks"),
    ],
)
def test_real_files_list_what_they_leave(data, name, kind):
    assert kind in " ".join(opened(name, (data / "documents" / name).read_bytes()).skipped)


@pytest.mark.parametrize(
    ("name", "reason"),
    [
        ("pdf/testPopupAnnotation.pdf", "comments"),
        ("scan/skew.pdf", "only pictures"),
    ],
)
def test_real_files_are_refused_for_the_true_reason(data, name, reason):
    with pytest.raises(InputError, match=f": .*{reason}"):
        opened(name, (data / "documents" / name).read_bytes())


@pytest.mark.parametrize("ending", ["docx", "pptx", "xlsx", "odt", "odp", "ods"])
def test_real_office_files_are_translated_throughout(data, ending):
    paths = sorted((data / "documents" / ending).iterdir())
    assert paths
    for path in paths:
        document = opened(path.name, path.read_bytes())
        again = opened(path.name, rendered(document, str.upper))
        assert [each for each in texts(again) if each != each.upper()] == [], path.name
        assert again.skipped == document.skipped, path.name
