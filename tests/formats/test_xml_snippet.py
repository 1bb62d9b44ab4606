import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml import etree

from tulkki.formats.xml_snippet import TagRules, XmlSnippet
from tulkki.text.document import ReadOptions
from tulkki_engine import InputError

LEAVES = [
    "Go home. ",
    "the red",
    " ",
    "\n",
    "a &lt; b &amp; c",
    "<e/>",
    "<!-- c -->",
    "<x>Kept</x>",
]
XML = st.recursive(
    st.sampled_from(LEAVES),
    lambda inner: st.builds(
        lambda name, parts: f"<{name}>{''.join(parts)}</{name}>",
        st.sampled_from("bps"),
        st.lists(inner, max_size=4),
    ),
    max_leaves=12,
)


@given(st.lists(XML, max_size=4).map("".join), st.booleans(), st.booleans())
def test_any_xml_stays_well_formed_and_loses_no_element(text, detects_outline, unwrap):
    rules = TagRules(frozenset("x"), frozenset("s"), frozenset("b"), detects_outline)
    snippet = XmlSnippet(text, ReadOptions("en", "de", unwrap), rules)
    sources = [each.text for each in snippet.segments]
    turned = [" ".join(["<new>", *each.split()[::-1]]) for each in sources]

    def links(index):
        return np.full((len(turned[index]), len(sources[index])), 1 / len(sources[index]), "f")

    assert snippet.render(sources, links) == text
    written = snippet.render(turned, links)
    before, after = (etree.fromstring(f"<r>{each}</r>") for each in (text, written))
    assert {each.tag for each in after.iter()} == {each.tag for each in before.iter()}
    for kept in ("<e/>", "<!-- c -->", "<x>Kept</x>", "<s>"):
        assert written.count(kept) == text.count(kept)
    assert written.count("&lt;new&gt;") == len(sources)


@pytest.mark.parametrize("text", ["<a>", "</a>", "<a><b></a></b>", "<a>" * 100 + "</a>" * 100])
def test_broken_or_too_deep_xml_is_refused(text):
    with pytest.raises(InputError, match="the XML"):
        XmlSnippet(text, ReadOptions("en", "de"), TagRules())
