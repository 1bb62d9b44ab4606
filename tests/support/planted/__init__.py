"""Files with one marked sentence, for every place in which each format can hold prose.

Each module has `FORMATS`: by ending, a function that makes a file of a place and an ordinary
sentence, and the places. A place is a piece of a file, or of each of its parts, with {} for the
sentence. With it goes a word of the kind under which the sentence must be listed if it is not
translated. A format's first place is one where all is translated.
"""

from tests.support.planted import books, office, pdf, records, text

SENTENCE = "The zebra sleeps here."
ORDINARY = "This is ordinary text."

_FORMATS = text.FORMATS | records.FORMATS | books.FORMATS | office.FORMATS | pdf.FORMATS
PLACES = [(ending, *place) for ending, (_, places) in _FORMATS.items() for place in places]
FIRST_PLACES = {ending: places[0][0] for ending, (_, places) in _FORMATS.items()}


def planted(ending, place, beside=""):
    """A file with the sentence in `place`, and `beside` in an ordinary one."""
    make, _ = _FORMATS[ending]
    if isinstance(place, str):
        return make(place.replace("{}", SENTENCE), beside)
    return make({name: piece.replace("{}", SENTENCE) for name, piece in place.items()}, beside)
