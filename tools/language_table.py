"""Turns the many spellings of languages in model cards into one table, using langcodes."""

from collections.abc import Iterable

from langcodes import Language

GROUPS = {"alv", "ine", "map", "mul", "phi", "poz", "pqe", "pqw", "bnt", "bat", "roa", "sal"}
RIGHT_TO_LEFT = {"Arab", "Hebr", "Syrc", "Thaa", "Nkoo", "Adlm"}

# Languages that models name in ways no standard relates, best target token first.
SPELLINGS = {
    "zh-Hans": "cmn_Hans zho_Hans zh_CN zho_CN zhs cmn zho zh cmn_Hani zh_SG cn ze_zh chi",
    "zh-Hant": "cmn_Hant zho_Hant zh_TW zho_TW zht zh_HK zho_HK zh_MO",
    "sr-Cyrl": "srp_Cyrl srp sr",
    "cnr": "cnr",
    "sr-Latn": "srp_Latn",
    "pt-BR": "pob pt_BR por_BR",
    "nb": "nob nb nor no nb_NO nob_NO nor_nb no_nb",
    "fa": "pes fas fa",
    "ms": "zsm_Latn zsm msa ms zlm_Latn zlm",
    "sw": "swa swh sw",
    "ro": "ron ro mol",
    "tl": "tgl tgl_Latn tl fil",
    "sh": "hbs sh hbs_Latn",
    "tw": "twi tw",
    "yue": "yue yue_Hant yue_Hans zh_yue zho_yue",
    "ne": "npi nep ne",
}
NAMES = {
    "zh-Hans": ("Chinese (Simplified)", "简体中文"),
    "zh-Hant": ("Chinese (Traditional)", "繁體中文"),
    "sr-Cyrl": ("Serbian (Cyrillic)", "српски"),
    "sr-Latn": ("Serbian (Latin)", "srpski"),
    "pt-BR": ("Portuguese (Brazil)", "português do Brasil"),
    "nb": ("Norwegian Bokmål", "norsk bokmål"),
    "bn": ("Bengali", "বাংলা"),
    "tl": ("Tagalog", "Filipino"),
    "sh": ("Serbo-Croatian", "srpskohrvatski"),
    "tw": ("Twi", ""),
    "lah": ("Lahnda", ""),
    "cnr": ("Montenegrin", "crnogorski"),
}
OTHER_NAMES = {
    "zh-Hans": "Chinese Mandarin",
    "sr-Cyrl": "Serbian",
    "nb": "Norwegian",
    "fa": "Farsi",
}
_FIXED = {each.lower(): code for code, spelled in SPELLINGS.items() for each in spelled.split()}


def code_of(spelling: str) -> str | None:
    """Our code for a card's spelling; None for a group of languages."""
    base = spelling.split("_")[0]
    if base in GROUPS or base == "multi":
        return None
    fixed = _FIXED.get(spelling.lower()) or _FIXED.get(base)
    return fixed or Language.get(base).language


def name_of(spelling: str) -> str:
    code = spelling if spelling in NAMES else code_of(spelling) or spelling
    if spelling == "mul":
        return "Many languages"
    return NAMES[code][0] if code in NAMES else Language.get(code).display_name()


def _row(code: str, seen: set[str]) -> dict:
    language = Language.get(code)
    likely = language.maximize()
    # langcodes answers "Latin, United States" for a language it knows nothing about.
    guessed = likely.territory == "US" and likely.script == "Latn" and code != "en"
    scripts = sorted(each[-4:] for each in seen if each[-5:-4] == "_" and each[-4:].istitle())
    script = scripts[0] if guessed and scripts and "Latn" not in scripts else likely.script
    if code in SPELLINGS:
        spellings = SPELLINGS[code].split()
    else:
        three = language.to_alpha3()
        spellings = [three, code, f"{three}_{script}", language.to_alpha3(variant="B")]
        spellings += sorted(each for each in seen if "_" not in each)
    name = name_of(code)
    own = NAMES[code][1] if code in NAMES else language.autonym()
    return {
        "name": name,
        "own_name": own if own != name and not own.startswith("Unknown") else "",
        "other_names": OTHER_NAMES.get(code, "").split(),
        "spellings": list(dict.fromkeys(spellings)),
        "rtl": script in RIGHT_TO_LEFT,
    }


def build_table(spellings: Iterable[str]) -> dict[str, dict]:
    seen: dict[str, set[str]] = {code: set() for code in SPELLINGS}
    for spelling in spellings:
        if code := code_of(spelling):
            seen.setdefault(code, set()).add(spelling)
    return {code: _row(code, seen[code]) for code in sorted(seen)}
