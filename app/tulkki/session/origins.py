"""Where an entry of the memory came from and when, in words."""

from tulkki.messages import moment, tr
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


def date_text(changed: int) -> str:
    return moment(changed)
