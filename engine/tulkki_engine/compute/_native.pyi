import numpy as np
from numpy.typing import NDArray

from tulkki_engine.arrays import Floats, Ints

def paths() -> tuple[str, ...]: ...
def use_path(name: str, /) -> None: ...
def logits(
    x: Floats,
    weights: NDArray[np.int8],
    scale_and_bias: Floats,
    spread: Floats,
    centre: Floats,
    ids: Ints | None,
    out: Floats,
    threads: int,
    /,
) -> None: ...
def leaders(
    x: Floats,
    weights: NDArray[np.int8],
    scale_and_bias: Floats,
    spread: Floats,
    centre: Floats,
    turned: Floats,
    signs: NDArray[np.uint8],
    rough_scale_and_bias: Floats,
    covered: Ints,
    own: Ints,
    ids: Ints,
    out: Floats,
    threads: int,
    /,
) -> None: ...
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
