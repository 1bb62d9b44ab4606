"""The compiled kernel against NumPy. It also runs under qemu and AddressSanitizer, with
nothing but NumPy and pytest installed: see tools/check_kernel.sh."""

import numpy as np
import pytest

from tulkki_engine.arrays import ints, offsets_of
from tulkki_engine.compute.backend import Spans
from tulkki_engine.compute.exact import ExactBackend, ExactLinear
from tulkki_engine.compute.kernel import kernel_name

if kernel_name() is None:
    pytest.skip("the kernel is not built", allow_module_level=True)

from tulkki_engine.compute import _native
from tulkki_engine.compute.int8 import Int8Backend

exact = ExactBackend()
random = np.random.default_rng(0)


def noise(*shape):
    return random.standard_normal(shape, np.float32)


@pytest.fixture(params=[1, 3], ids=["one thread", "three threads"])
def tuned(request):
    return Int8Backend(request.param, {})


@pytest.mark.parametrize("activation", ["none", "relu", "swish"])
@pytest.mark.parametrize(
    ("rows", "outputs", "inputs"),
    [
        (1, 1, 1),
        (2, 17, 7),
        (3, 300, 129),
        (4, 512, 512),
        (5, 9, 200),
        (13, 40, 128),
        (70, 33, 2048),
    ],
)
def test_linear(tuned, activation, rows, outputs, inputs):
    matrix, bias, x = noise(outputs, inputs), noise(outputs), noise(rows, inputs + 3)[:, 3:]
    layer = tuned.linear("", lambda: (matrix, bias))
    rounded = layer.rows(np.arange(outputs))
    assert np.abs(rounded - matrix).max() <= np.abs(matrix).max() / 253
    out = np.full((rows, outputs + 2), 7, np.float32)
    layer(x, activation, out[:, 1:-1])
    expected = ExactLinear(rounded, bias)(x, activation)
    assert np.allclose(out[:, 1:-1], expected, atol=3e-4 * inputs**0.5)
    assert (out[:, [0, -1]] == 7).all()
    some = random.integers(0, outputs, 19)
    assert np.array_equal(layer.subset(some)(x), layer(x)[:, some])


def test_the_largest_products_do_not_saturate(tuned):
    layer = tuned.linear(
        "", lambda: (np.full((16, 4096), -2, np.float32), np.zeros(16, np.float32))
    )
    x = np.array([[3], [-3], [0]], np.float32).repeat(4096, axis=1)
    assert np.allclose(layer(x), [[-24576], [24576], [0]])


@pytest.mark.parametrize("width", [1, 13, 512])
@pytest.mark.parametrize("centred", [True, False])
def test_norm(tuned, width, centred):
    given = noise(70, width) + 3, noise(width), noise(width) if centred else None, 1e-5
    for plus in (None, noise(70, width)):
        assert np.allclose(tuned.norm(*given, plus), exact.norm(*given, plus), atol=1e-4)


@pytest.mark.parametrize("size", [5, 48, 64])
@pytest.mark.parametrize("causal", [True, False])
def test_attention(tuned, size, causal):
    counts, heads = ints([9, 1, 4, 23]), 3
    index = random.permutation(40) if causal else None
    spans = Spans(offsets_of([9, 1, 0, 5]), offsets_of(counts)[:-1], counts, index, causal)
    given = (
        noise(15, 3 * heads * size)[:, : heads * size],
        noise(40, 2 * heads * size),
        spans,
        heads,
    )
    for bias in (None, noise(heads, 7)):
        ours, theirs = np.zeros((2, 15, heads, 23), np.float32)
        found = tuned.attend(*given, 0.3, bias, ours)
        assert np.allclose(found, exact.attend(*given, 0.3, bias, theirs), atol=1e-4)
        assert np.allclose(ours, theirs, atol=1e-5)


@pytest.mark.parametrize("width", [3, 21, 5000])
def test_likeliest(tuned, width):
    logits = np.round(noise(6, width) * 4)  # many ties
    logits[1, 2:] = logits[2] = -np.inf
    with np.errstate(invalid="ignore"):
        log_probs = logits - np.logaddexp.reduce(logits.astype(float), axis=1, keepdims=True)
    for backend in (tuned, exact):
        columns, scores = backend.likeliest(logits.copy(), 8)
        for row in range(6):
            expected = np.argsort(-logits[row], kind="stable")[
                : min(8, np.isfinite(logits[row]).sum())
            ]
            assert columns[row, : len(expected)].tolist() == expected.tolist()
            assert np.allclose(scores[row, : len(expected)], log_probs[row, expected], atol=1e-4)
            assert (scores[row, len(expected) :] == -np.inf).all()


def test_shapes_and_types_are_checked_at_the_boundary(tuned):
    layer = tuned.linear("", lambda: (noise(20, 130), noise(20)))
    frozen = noise(2, 20)
    frozen.flags.writeable = False
    for call in (
        lambda: layer(noise(2, 100)),
        lambda: layer(noise(130)[None, None]),
        lambda: layer(noise(2, 130).astype(float)),
        lambda: layer(noise(2, 260)[:, ::2]),
        lambda: layer(noise(2, 130), out=noise(3, 20)),
        lambda: layer(noise(2, 130), out=noise(2, 40)),
        lambda: layer(noise(2, 130), out=frozen),
        lambda: tuned.norm(noise(2, 8), noise(7), None, 1e-5, None),
        lambda: tuned.norm(noise(2, 8), noise(8), None, 1e-5, noise(1, 8)),
        lambda: _native.likeliest(noise(2, 8), np.zeros((1, 4), np.int64), noise(2, 4), 1),
        lambda: _native.likeliest(noise(2, 8), np.zeros((2, 4), np.int64), noise(2, 4), 0),
    ):
        with pytest.raises(ValueError, match=r"\w"):
            call()


@pytest.mark.parametrize(
    "spans",
    [
        ([0, 3], [0], [4], None),
        ([0, 2], [1], [4], None),
        ([0, 2], [-1], [2], None),
        ([0, 2], [0], [1], None),
        ([0, 2], [0], [2], [0, 4]),
        ([0, 2], [0], [3], [0, 1]),
        ([0, 9, 2], [0, 0], [4, 4], None),
        ([0, 2], [0, 0], [4], None),
    ],
)
def test_spans_that_reach_outside_are_refused(tuned, spans):
    arrays = [None if each is None else ints(each) for each in spans]
    with pytest.raises(ValueError, match="spans"):
        tuned.attend(noise(2, 8), noise(4, 16), Spans(*arrays, causal=True), 2, 1.0)
