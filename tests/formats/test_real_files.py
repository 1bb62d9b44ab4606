"""Public files, which are not ours to ship, list what they leave."""

import pytest

from tests.support.files import opened, rendered, texts


@pytest.mark.parametrize(
    ("name", "kind"),
    [
        ("pdf/testAnnotations.pdf", "comments"),
        ("pdf/libreoffice-form.pdf", "form controls"),
    ],
)
def test_real_files_list_what_they_leave(data, name, kind):
    assert kind in " ".join(opened(name, (data / "documents" / name).read_bytes()).skipped)


@pytest.mark.parametrize(
    ("name", "segment"),
    [
        ("table-curves-example", "Eye haemorrhage (including conjunctival haemorrhage)"),
        ("table-curves-example", "Anaemia"),
        ("testPDFVarious", "Footnote appears here"),
        ("2305.03393v1-pg9", "order to compute the TED score."),
        ("libreoffice-form", "Agree to privacy policy"),
    ],
)
def test_real_pdfs_are_cut_as_a_person_would(data, name, segment):
    assert segment in texts(opened("a.pdf", (data / "documents/pdf" / f"{name}.pdf").read_bytes()))


@pytest.mark.parametrize("ending", ["docx", "pptx", "xlsx", "odt", "odp", "ods"])
def test_real_office_files_are_translated_throughout(data, ending):
    paths = sorted((data / "documents" / ending).iterdir())
    assert paths
    for path in paths:
        document = opened(path.name, path.read_bytes())
        again = opened(path.name, rendered(document, str.upper))
        assert [each for each in texts(again) if each != each.upper()] == [], path.name
        assert again.skipped == document.skipped, path.name
