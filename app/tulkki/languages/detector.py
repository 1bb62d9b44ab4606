"""Naive Bayes over byte n-grams, with py3langid's weights: see `tools/build_detector.py`."""

import unicodedata
from importlib.resources import files

import numpy as np
from numpy.typing import NDArray

WEIGHT_STEP = 1 / 8
_LONGEST_NGRAM = 6
_PLACES = 256 ** np.arange(_LONGEST_NGRAM - 1, -1, -1, dtype=np.int64)
_MASKS = 256 ** np.arange(_LONGEST_NGRAM, 1, -1, dtype=np.int64) - 1  # the longest first


class Detector:
    """Scores a text for each of `labels`. It never changes, so any thread may use it."""

    def __init__(self) -> None:
        path = files("tulkki_resources").joinpath("detector.npz")
        with path.open("rb") as file, np.load(file) as table:
            self.labels: list[str] = table["labels"].tolist()
            self._priors, self._floors = table["priors"], table["floors"]
            self._ngrams = table["ngrams"]
            # For each n-gram, a bit for each label that has it, and those labels' weights.
            self._present, self._weights = table["present"], table["weights"]
            self._counts = table["counts"]
        self._ends = self._counts.cumsum(dtype=np.int32)

    def chances(self, text: str) -> NDArray[np.float64]:
        """They add up to 1, and are all equal for a text that says nothing."""
        text = unicodedata.normalize("NFC", text.lower() if text.isupper() else text)
        data = text.encode("utf-8", "surrogatepass")
        rows, times = np.unique(self._rows(data), return_counts=True)
        if not len(rows):
            return np.full(len(self.labels), 1 / len(self.labels))
        # The root of the length keeps a long text from being surer than it should.
        scores = self._scores(rows, np.log1p(times)) / np.sqrt(len(data))
        chances: NDArray[np.float64] = np.exp(scores - scores.max())
        chances /= chances.sum()
        return chances

    def _rows(self, data: bytes) -> NDArray[np.intp]:
        """Of the longest known n-gram that ends at each byte."""
        padded = np.frombuffer(bytes(_LONGEST_NGRAM) + data, np.uint8).astype(np.int64)
        keys = np.correlate(padded, _PLACES)[:, None] & _MASKS
        rows = self._ngrams.searchsorted(keys).clip(max=len(self._ngrams) - 1)
        is_known = self._ngrams[rows] == keys
        places = np.flatnonzero(is_known.any(axis=1))
        longest: NDArray[np.intp] = rows[places, is_known.argmax(axis=1)[places]]
        return longest

    def _scores(
        self, rows: NDArray[np.intp], strengths: NDArray[np.float64]
    ) -> NDArray[np.float64]:
        counts = self._counts[rows].astype(np.intp)
        places = np.repeat(self._ends[rows] - counts.cumsum(), counts) + np.arange(counts.sum())
        is_present = np.unpackbits(self._present[rows], axis=1, count=len(self.labels)).view(bool)
        weights = np.zeros(is_present.shape, np.uint8)
        weights[is_present] = self._weights[places]
        above_floor = np.einsum("n,nl->l", strengths, weights) * WEIGHT_STEP
        scores: NDArray[np.float64] = above_floor + strengths.sum() * self._floors + self._priors
        return scores
