"""Sizes, speeds and times as people say them."""


def size(byte_count: float) -> str:
    return f"{byte_count / 1e9:.1f} GB" if byte_count >= 1e9 else f"{byte_count / 1e6:.0f} MB"


def time_left(seconds: float) -> str:
    if seconds < 60:
        return f"{max(1, round(seconds))} s left"
    minutes = round(seconds / 60)
    return f"{minutes} min left" if minutes < 90 else f"{minutes / 60:.1f} h left"


def sentence(message: str) -> str:
    """An error's line as a sentence. A host or a path at its start keeps its case."""
    first = message.partition(" ")[0]
    return (message[:1].upper() + message[1:] if first.isalpha() else message).rstrip(".") + "."


def short_name(model_id: str) -> str:
    return model_id.rpartition("/")[2]
