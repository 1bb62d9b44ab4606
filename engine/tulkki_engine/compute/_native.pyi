import numpy as np
from numpy.typing import NDArray

from tulkki_engine.arrays import Floats, Ints

def instruction_set() -> str | None: ...
def linear(
    x: Floats,
    weights: NDArray[np.int8],
    scales: Floats,
    bias: Floats,
    out: Floats,
    activation: int,
    threads: int,
    /,
) -> None: ...
def norm(
    x: Floats,
    plus: Floats | None,
    gain: Floats,
    bias: Floats | None,
    epsilon: float,
    out: Floats,
    threads: int,
    /,
) -> None: ...
def attend(
    queries: Floats,
    keys_values: Floats,
    query_offsets: Ints,
    key_starts: Ints,
    key_counts: Ints,
    key_index: Ints | None,
    causal: bool,
    heads: int,
    scale: float,
    distance_bias: Floats | None,
    weights: Floats | None,
    out: Floats,
    threads: int,
    /,
) -> None: ...
def likeliest(logits: Floats, columns: Ints, scores: Floats, threads: int, /) -> None: ...
