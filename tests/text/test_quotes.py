"""Every pair of the table of quotes works wherever quotes matter."""

import pytest

from tulkki.languages import quotes
from tulkki.text.protection import protected_spans
from tulkki.text.sentences import split_sentences
from tulkki.translation.checks import problems


@pytest.mark.parametrize("pair", quotes.PAIRS)
def test_a_closing_quote_stays_with_its_sentence(pair):
    first = f"Er rief: {pair[0]}Komm her.{pair[1]}"
    text = f"{first} Dann ging er."
    assert [text[start:end] for start, end in split_sentences(text, "de")] == [
        first,
        "Dann ging er.",
    ]


@pytest.mark.parametrize("pair", quotes.PAIRS)
def test_quotes_around_an_address_are_protected_with_it(pair):
    quoted = f"{pair[0]}https://example.org/a{pair[1]}"
    assert [span.text for span in protected_spans(f"Open {quoted} now.")] == [quoted]


@pytest.mark.parametrize("pair", quotes.DOUBLE_PAIRS)
def test_a_quotation_may_stay_in_the_sources_language(pair):
    song = "we are the champions of the world"
    assert problems(f'He sang "{song}".', f"Er sang {pair[0]}{song}{pair[1]}.", "en", "de") == []
