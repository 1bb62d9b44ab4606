"""Telling a locked book from one that only has its fonts scrambled."""

from collections.abc import Callable, Collection

from tulkki.formats.xml_source import Node
from tulkki.messages import tr
from tulkki_engine import InputError

_ENCRYPTION = "META-INF/encryption.xml"
_FONT_SCRAMBLING = ("http://www.idpf.org/2008/embedding", "http://ns.adobe.com/pdf/enc#RC")
_LOCKS = {
    "META-INF/license.lcpl": "Readium LCP",
    "META-INF/sinf.xml": "Apple's FairPlay",
    "META-INF/rights.xml": "Adobe's DRM",
}


def check_is_unlocked(names: Collection[str], root_of: Callable[[str], Node]) -> None:
    """A rights file alone locks nothing: tools leave it behind in open books."""
    if "rights.xml" in names and root_of("rights.xml").name == "kdrm":
        raise InputError(tr("it is locked with Kobo's DRM"))
    encrypted = root_of(_ENCRYPTION).descendants("EncryptedData") if _ENCRYPTION in names else ()
    for part in encrypted:
        methods = part.children("EncryptionMethod")
        if not methods or methods[0].get("Algorithm") not in _FONT_SCRAMBLING:
            lock = next((lock for name, lock in _LOCKS.items() if name in names), "DRM")
            raise InputError(tr("it is locked with {lock}", lock=lock))
