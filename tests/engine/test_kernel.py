"""The compiled kernel against NumPy. It also runs under qemu and AddressSanitizer, with
nothing but NumPy and pytest installed: see tools/check_kernel.sh."""

from contextlib import contextmanager

import numpy as np
import pytest

from tulkki_engine.arrays import ints, offsets_of
from tulkki_engine.compute.backend import Spans
from tulkki_engine.compute.cores import Cores
from tulkki_engine.compute.exact import ExactBackend, ExactLinear
from tulkki_engine.compute.kernel import kernel_name
from tulkki_engine.compute.leaders import LEADERS
from tulkki_engine.errors import OptionError

if kernel_name() is None:
    pytest.skip("the kernel is not built", allow_module_level=True)

from tulkki_engine.compute import _native
from tulkki_engine.compute.int8 import Int8Backend

exact = ExactBackend()
random = np.random.default_rng(0)


def noise(*shape):
    return random.standard_normal(shape, np.float32)


@contextmanager
def on_path(name):
    _native.use_path(name)
    try:
        yield
    finally:
        _native.use_path(kernel_name())


@pytest.fixture(params=_native.paths())
def tuned(request):
    with on_path(request.param):
        yield Int8Backend(Cores(3), {})


def rounded_weights(layer):
    weights, scales, _, (outputs, inputs) = layer.packed
    values = weights * scales[:, :, None, 0, :, None]
    return values.transpose(0, 3, 1, 2, 4).reshape(-1, weights[0, ..., 0, :].size)[
        :outputs, :inputs
    ]


def test_a_variable_chooses_the_path(monkeypatch):
    def chosen(name):
        monkeypatch.setenv("TULKKI_KERNEL", name)
        with on_path(kernel_name()):
            return kernel_name.__wrapped__(), Int8Backend(Cores(1), {}).norm(*given)

    given = noise(9, 512), noise(512), None, 1e-5, None
    for name in _native.paths():
        with on_path(name):
            expected = Int8Backend(Cores(1), {}).norm(*given)
        assert chosen(name.lower())[0] == name
        assert np.array_equal(chosen(name)[1], expected)
    assert chosen("")[0] == _native.paths()[0]
    with pytest.raises(OptionError, match=r"TULKKI_KERNEL must be one of .*scalar"):
        chosen("MMX")


@pytest.mark.parametrize("activation", ["none", "relu", "swish"])
@pytest.mark.parametrize(
    ("rows", "outputs", "inputs"),
    [(1, 1, 1), (2, 17, 7), (3, 300, 129), (4, 512, 512), (15, 9, 200), (141, 33, 2048)],
)
def test_linear(tuned, activation, rows, outputs, inputs):
    matrix, bias, x = noise(outputs, inputs), noise(outputs), noise(rows, inputs + 3)[:, 3:]
    layer = tuned.linear("", lambda: (matrix, bias))
    rounded = rounded_weights(layer)
    assert np.abs(rounded - matrix).max() <= np.abs(matrix).max() / 63
    out = np.full((rows, outputs + 2), 7, np.float32)
    found = layer(x, activation, out[:, 1:-1])
    error = found - ExactLinear(rounded, bias)(x, activation)
    assert np.sqrt(np.mean(error**2)) < 0.01 * inputs**0.5  # what 8-bit inputs cost
    assert (out[:, [0, -1]] == 7).all()
    with on_path("scalar"):
        # An input that lies half-way between two steps may be rounded either way.
        assert np.mean(np.isclose(found, layer(x, activation), atol=1e-4 * inputs**0.5)) > 0.95


def test_a_row_depends_on_neither_its_neighbours_nor_the_threads(tuned):
    matrix, bias, x = noise(300, 260), noise(300), noise(41, 260)
    for make in ("linear", "table"):
        together = getattr(tuned, make)(make, lambda: (matrix, bias))(x)
        alone = getattr(Int8Backend(Cores(1), {}), make)(make, lambda: (matrix, bias))
        for rows in range(1, 10):
            assert np.array_equal(alone(x[-rows:]), together[-rows:])


def test_the_largest_products_do_not_saturate(tuned):
    patterns = np.array([[(n >> bit & 1) for bit in range(8)] for n in range(1, 256)], np.float32)
    matrix = np.tile(np.concatenate([patterns, -patterns, 2 * patterns - 1]), 64)
    x = np.tile(np.concatenate([np.ones((1, 8), np.float32), patterns[::9], -patterns[::9]]), 64)
    for make in (tuned.linear, tuned.table):
        layer = make(make.__name__, lambda: (matrix, np.zeros(len(matrix), np.float32)))
        assert np.allclose(layer(x), x @ matrix.T, rtol=0.02, atol=2)
    wide = np.repeat(np.array([[1], [-1]], np.float32), 4096, axis=1)
    table = tuned.table("wide", lambda: (wide, np.zeros(2, np.float32)))
    assert np.allclose(table(wide), wide @ wide.T)


@pytest.mark.parametrize(("rows", "tokens", "width"), [(1, 1, 1), (7, 33, 36), (53, 1100, 192)])
def test_table(tuned, rows, tokens, width):
    matrix, bias, x = noise(tokens, width), noise(tokens), noise(rows, width)
    matrix[:, 0], x[:, 0] = 5 + matrix[:, 0] / 100, x[:, 0] * 100  # as in a T5
    table = tuned.table("", lambda: (matrix, bias))
    assert np.allclose(table.rows(np.arange(tokens)), matrix, atol=0.03)
    assert np.allclose(table(x), x @ matrix.T + bias, atol=0.05 * width**0.5)
    found, some = table(x), random.integers(0, tokens, 19)
    assert np.array_equal(table.subset(some)(x), found[:, some])
    assert np.array_equal(table.subset(some).rows(ints([3])), table.rows(some[3:4]))
    with on_path("scalar"):
        assert np.allclose(found, table(x), atol=1e-3)


def test_leaders(tuned):
    matrix, bias, listed = (
        noise(2500, 136) * np.linspace(0.1, 2, 136, dtype="f4"),
        noise(2500),
        2300,
    )
    table, _ = tuned.output("", lambda: (matrix, bias), lambda: range(listed))
    meant = random.integers(0, listed, (7, 3))
    x = matrix[meant].sum(axis=1) / 10
    own = ints([[meant[row, 0], 2400 + row, -1] for row in range(7)])
    ids, logits = tuned.leaders(x, own)
    whole = table(x)
    with on_path("scalar"):
        scalar_ids, _ = tuned.leaders(x, own)
    for row in range(7):
        found = ids[row][ids[row] >= 0]
        assert LEADERS - 8 <= len(found) == len(set(found)) <= LEADERS + 2
        assert {*whole[row, :listed].argsort()[-3:], *own[row, :2]} <= set(found)
        assert set(found[found >= listed]) == {2400 + row}
        assert np.array_equal(logits[row, 1 : 1 + len(found)], whole[row, found])
        assert (logits[row, 1 + len(found) :] == -np.inf).all()
        assert len(set(found) - set(scalar_ids[row])) <= 4


def test_the_leaders_come_with_an_estimate_of_the_rest(tuned):
    table, _ = tuned.output("", lambda: (noise(4000, 128) + 1, noise(4000) / 2), lambda: None)
    x = noise(5, 128) / 14
    ids, logits = tuned.leaders(x, np.zeros((5, 0), np.int64))
    rest = table(x)
    for row in range(5):
        rest[row, ids[row][ids[row] >= 0]] = -np.inf
    assert np.allclose(logits[:, 0], np.logaddexp.reduce(rest, axis=1), atol=0.3)


def test_leaders_of_inputs_that_are_not_numbers_are_still_tokens(tuned):
    tuned.output("", lambda: (noise(2100, 64), noise(2100)), lambda: None)
    x = np.repeat(np.array([[np.nan], [np.inf], [0]], np.float32), 64, axis=1)
    ids, _ = tuned.leaders(x, np.zeros((3, 1), np.int64))
    assert ((ids >= -1) & (ids < 2100)).all()
    assert (ids == 0).any(axis=1).all()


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
    table, _ = tuned.output("table", lambda: (noise(2048, 64), noise(2048)), lambda: None)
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
        lambda: table(noise(2, 65)),
        lambda: table(noise(2, 64), out=noise(2, 2049)),
        lambda: table.subset(ints([2048]))(noise(2, 64)),
        lambda: table.subset(ints([-1]))(noise(2, 64)),
        lambda: tuned.leaders(noise(2, 64), ints([[0], [2048]])),
        lambda: tuned.leaders(noise(2, 64), ints([[0], [1], [2]])),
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
