"""Markdown and its dialects. Capitals stand for the translation."""

import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from tests.support.files import opened, rendered, texts
from tests.support.markup import chinese, reordered, same_length, structure, translated


def upper(source):
    return rendered(opened("a.md", source.encode()), str.upper).decode()


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    "settings",
    [
        "---\nlayout: post\ndraft: true\n---",
        "---\n\nlayout: post\n...",
        "---\n# set by hand\ntags:\n- one\n- two\nnote: |\n  text\n\n  more\n---",
        '---\n"og:type": post\nlast changed: {{date}}\n标题: x\n---',
        '---\n{"layout": "post"}\n---',
        "---toml\nlayout = 'post'\n---",
        "+++\n[params]\nlayout = 'post'\n+++",
        ';;;\n"layout": "post"\n;;;',
        '{\n  "layout": "post",\n  "a": {\n    "b": 1\n  }\n}',
        "Title: Home\nDate: 2020-01-01",
        "% Home\n% Nobody",
    ],
)
def test_front_matter_is_kept(settings, end):
    source = f"{settings}\n\nIt rains.\n".replace("\n", end)
    assert upper(source) == source.replace("It rains", "IT RAINS")


@pytest.mark.parametrize(
    "source",
    [
        "---\n# Hello\nToday: work.\n\nWe have work.\n---\n",
        "---\n\n# Hello\n\nNote: we work.\n\n---\n",
        "---\n- one\n- two\n\n---\n",
        "---\ntitle: never closed\n",
        "Title: a good one\n\nThe end.\n",
    ],
)
def test_prose_at_the_top_is_no_front_matter(source):
    assert upper(source).split() == source.upper().split()


@pytest.mark.parametrize(
    "expected",
    [
        "> [!warning]\n> IT IS HOT.\n",
        "> [!faq]- WHY NOT\n> IT IS HOT.\n>\n> > [!my-tip]+ TIP\n> > WAIT.\n",
        "- > [!tip]\r\n  > WAIT.\r\n",
        '!!! warning "BE CAREFUL"\n\n    IT IS HOT.\n\n        code here\n\nDONE.\n',
        '???+ note inline end "NOTE"\n    ONE.\n\n    !!! tip\n        - TWO.\nTHREE.\n',
        '!!! note ""\n\tONE.\n',
        '=== "FIRST TAB"\n\n    ONE.\n',
        "::: warning BE CAREFUL\nONE.\n:::\n",
        ":::: outer\n:::note[BE *CAREFUL*]{.big}\n- ONE\n:::\n::::\n",
        "::: {.callout-note #a} :::\nONE.\n:::\n",
        ":::{note} TITLE\n:class: tip\nONE.\n:::\n",
        "/// note | TITLE\nONE.\n///\n",
        "ONE.[^a]\n\n[^a]: TWO.\n\n    THREE.\n[^b]:\n    FOUR.\n",
        "TERM\n: ONE.\n: TWO.\n",
        "{% if a %}\nONE.\n{% endif %}\n\n[TOC]\n\nTWO.\n{: .big }\n",
        "# ONE {#one}\n\nSEE [@doe], ![[a.png]] :smile: AND https://a.org/b_c_d.\n",
        'PRESS <kbd>tab</kbd> IN <span translate="no">red <span>house</span> two</span>.\n',
        "> - ONE `a\n>   b` TWO  \n>   [THREE](\n>   /a)\n",
        "IT COSTS \\$A OR B\\$&nbsp;NOW.\n",
        "| A \\| B | `a\\|b` C |\n|-|-|\n| A | A |\n",
    ],
)
def test_markers_stay_and_prose_is_translated(expected):
    assert upper(re.sub(r"\b(?!TOC)[A-Z]+\b", lambda word: word[0].lower(), expected)) == expected


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("[a](#one-two)\n## One, two", '[A](#one-two)\n## <a id="one-two"></a>EINS, TWO'),
        ("[a](#one-1)\n# One\n# One", '[A](#one-1)\n# EINS\n# <a id="one-1"></a>EINS'),
        ("[a](#one_1)\n# One\n# One", '[A](#one_1)\n# EINS\n# <a id="one_1"></a>EINS'),
        ("[a](#one-%C3%A9)\n# One é", '[A](#one-%C3%A9)\n# <a id="one-é"></a>EINS É'),
        ("[a](#one-e)\n# One é", '[A](#one-e)\n# <a id="one-e"></a>EINS É'),
        ("[a]: #one-x\n\nOne `x`\n---", '[a]: #one-x\n\n<a id="one-x"></a>EINS `x`\n---'),
        ('<a href="#one">a</a>\n# One', '<a href="#one">A</a>\n# <a id="one"></a>EINS'),
        ("[a](#two)\n# Two\n# One", "[A](#two)\n# TWO\n# EINS"),
        ("[a](#eins)\n# One\n# Eins", "[A](#eins-1)\n# EINS\n# EINS"),
        ("See [[#One]]\n# One", "SEE [[#EINS]]\n# EINS"),
    ],
)
def test_a_link_to_a_heading_still_leads_there(source, expected):
    document = opened("a.md", source.encode())
    assert rendered(document, lambda text: text.replace("One", "eins").upper()).decode() == expected


@pytest.mark.parametrize(
    ("source", "aligned", "expected"),
    [
        ("**Note:** wait", {"注意：": "Note:", "等等": "wait"}, "**注意**：等等"),
        ("**Note: a** wait", {"注意：甲": "Note: a", "等": "wait"}, "**注意：甲**等"),
        ("a _big_ house", {"一": "a", "大": "big", "房": "house"}, "一*大*房"),
        ("read **(1)** now", {"读": "read", "(1)": "(1)", "吧": "now"}, "读(**1**)吧"),
        ("use **`x`**.", {"用": "use", "{_0}": "{_0}", "。": "."}, "&#29992;**`x`**。"),
        ("*big* **dog**", {"大": "big", "狗": "dog"}, "*大***狗**"),
        ("see www.a.org", {"见": "see", "{_0}": "{_0}", "。": "see"}, "见www.a.org 。"),
    ],
)
def test_markup_parses_without_spaces(source, aligned, expected):
    document = opened("a.md", source.encode(), target="zh")
    [text] = texts(document)
    origins = [text.index(old) for new, old in aligned.items() for _ in new]
    result = document.render(["".join(aligned)], lambda _: np.eye(len(text))[origins]).decode()
    assert result == expected
    assert structure(result) == structure(source)


_INLINE = st.recursive(
    st.sampled_from(["one", "three", "(two)", '"four"', "five,", "`x` six", "a\\*b"]),
    lambda inner: st.builds(
        str.format,
        st.sampled_from(["*{} {}*", "**{}** {}", "_{}_ {}", "~~{}~~ {}", "{} **{}**", "{} {}"]),
        inner,
        inner,
    ),
    max_leaves=6,
)


@given(_INLINE, _INLINE, st.sampled_from([same_length, reordered, chinese]))
def test_emphasis_and_links_survive_any_translation(first, second, model):
    source = f"so {first} [{second}](/a) end"
    assert structure(translated("a.md", source, model)) == structure(source)


@pytest.mark.parametrize(
    "written", ["- a", "1. a", "1) a", "# a", "a #", "> a", "===", "---", "~~~", "+ a", "::: a"]
)
@pytest.mark.parametrize("source", ["# One", "One", "One\\\nTwo"])
def test_a_translation_never_starts_a_block(source, written):
    result = rendered(opened("a.md", source.encode()), lambda _: written).decode()
    html = MarkdownIt().render(source)
    assert MarkdownIt().render(result) == re.sub("One|Two", written.replace(">", "&gt;"), html)


@pytest.mark.parametrize(
    ("source", "skipped"),
    [
        ("---\ntitle: Home\n---", ["front matter"]),
        ("---\nlayout: post\n---", []),
        ("<div>It rains.</div>", ["HTML blocks"]),
        ('<img alt="House" src="a.png">', ["HTML blocks"]),
        ('<script>run()</script>\n\n<p translate="no">Red House</p>', []),
        ('A <img alt="House">', ["text in HTML tags"]),
        ("A <svg><text>House</text></svg>", ["text in HTML tags"]),
        ('[a](/b "House")', ["link titles"]),
        ('![a][b]\n\n[b]: /b "House"', ["link titles"]),
        ("See [[Page|the house]]", ["labels of wiki links"]),
        ("*[WHO]: World Health Organization", ["definitions of abbreviations"]),
        ('{{< figure caption="A big house" >}}', ["text in template tags"]),
        ('::: {.note title="A big house"}', ["options of containers"]),
        ("```{note}\nIt rains.\n```", ["directives in code fences"]),
        ("```python\nprint('It is raining')\n```", []),
    ],
)
def test_prose_that_is_left_is_listed(source, skipped):
    assert opened("a.md", f"{source}\n\nHello.".encode()).skipped == skipped


@pytest.mark.parametrize("piece", ["<b", "<?", "&", "[", "*a ", "`a` "])
def test_markup_repeated_very_often_is_kept(piece):
    source = "Hi. " + piece * 20_000
    document = opened("a.md", source.encode())
    result = rendered(document, lambda text: text.replace("Hi", "Ho")).decode()
    assert re.sub(r"[\\ ]", "", result) == source.replace("Hi", "Ho").replace(" ", "")


def test_rendering_leaves_the_document_as_it_was():
    document = opened("guide.md")
    first = rendered(document, str.upper)
    assert rendered(document, str.lower) == rendered(opened("guide.md"), str.lower)
    assert rendered(document, str) == rendered(opened("guide.md"), str)
    assert rendered(document, str.upper) == first
