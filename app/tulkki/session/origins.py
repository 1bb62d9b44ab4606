"""Where an entry of the memory came from, in words."""

from tulkki.messages import tr
from tulkki.user.entries import Origin, OriginKind


def origin_text(origin: Origin) -> str:
    match origin:
        case OriginKind.IMPORTED, file:
            return tr("Imported from {file}", file=file)
        case OriginKind.CORRECTED, "":
            return tr("Confirmed in Tulkki")
        case OriginKind.CORRECTED, file:
            return tr("Confirmed in {file}", file=file)
        case OriginKind.EDITED, "":
            return tr("Edited in the memory")
        case OriginKind.EDITED, file:
            return tr("From {file}, edited", file=file)
    return tr("Not recorded")
