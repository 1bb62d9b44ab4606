/* out = activation(x W' + bias), with W in int8 and x rounded to int16.

   On AVX2 a 16-bit multiply-add does as many products per cycle as an 8-bit one that must not
   saturate, so inputs keep 16 bits, and their outliers cost no quality. */
#include <stdlib.h>

#include "kernel.h"
#include "simd.h"

enum {
    TILE = 6,                 /* rows multiplied at once: 12 of AVX2's 16 registers hold sums */
    BLOCK_BYTES = 256 * 1024, /* of rounded inputs, so that they stay in the L2 cache */
    SKEW = 32,                /* keeps the rows of a tile in different cache sets */
    SLICE_PRODUCTS = 1 << 18, /* the least work worth handing to a thread */
    PREFETCH_BYTES = 4096,
};

/* Some rows of the job's input, rounded. */
typedef struct {
    const LinearJob *job;
    ptrdiff_t first_row, rows, stride;
    int16_t *values;
    float *scales;
} Block;

VECTORISED static void round_rows(const void *argument, ptrdiff_t first, ptrdiff_t last) {
    const Block *block = argument;
    ptrdiff_t width = block->job->x.columns, padded = block->job->groups * GROUP;
    for (ptrdiff_t row = first; row < last; row++) {
        const float *x = row_of(&block->job->x, block->first_row + row);
        Floats high = splat(1e-20f), low = splat(0);
        for (ptrdiff_t i = 0; i < width; i += LANES) {
            Floats values = load_some(x + i, width - i, 0);
            high = maximum(high, values), low = minimum(low, values);
        }
        float peak = largest(maximum(high, subtract(splat(0), low)));
        block->scales[row] = peak / 32767;
        int16_t *out = block->values + row * block->stride;
        ptrdiff_t i = 0;
        for (; i < width; i += LANES)
            store_int16(out + i, rounded(multiply(load_some(x + i, width - i, 0), splat(32767 / peak))));
        memset(out + i, 0, (size_t)(padded - i) * sizeof *out);
    }
}

INLINE Floats activate(Floats y, Activation activation) {
    if (activation == RELU) return maximum(y, splat(0));
    if (activation == SWISH) return divide(y, add(splat(1), exponential(subtract(splat(0), y))));
    return y;
}

/* `rows` is a constant at each call, so these tests vanish and the sums stay in registers. */
#define EACH_ROW(step) step(0) step(1) step(2) step(3) step(4) step(5)
#define START(r) Sums left##r = no_sums(), right##r = no_sums();
#define ACCUMULATE(r)                                            \
    if (r < rows) {                                              \
        left##r = accumulate(left##r, left, x + r * stride);     \
        right##r = accumulate(right##r, right, x + r * stride);  \
    }
#define RESCALE(r)                                                                       \
    if (r < rows) {                                                                      \
        sums[r][0] = multiply_add(as_floats(left##r), load(scales), sums[r][0]);         \
        sums[r][1] = multiply_add(as_floats(right##r), load(scales + LANES), sums[r][1]); \
    }

INLINE void multiply_tile(const Block *block, ptrdiff_t panel, ptrdiff_t row, const int rows) {
    const LinearJob *job = block->job;
    const int8_t *weights = job->weights + panel * job->groups * GROUP * PANEL;
    const float *scales = job->scales + panel * job->groups * PANEL;
    const ptrdiff_t stride = block->stride;
    const int16_t *x = block->values + row * stride;
    Floats sums[TILE][2];
    for (int r = 0; r < rows; r++) sums[r][0] = sums[r][1] = splat(0);

    for (ptrdiff_t group = 0; group < job->groups; group++, scales += PANEL) {
        EACH_ROW(START)
        for (const int16_t *end = x + GROUP; x < end; x += 2, weights += 2 * PANEL) {
            PREFETCH((uintptr_t)weights + PREFETCH_BYTES);
            Pairs left = load_weights(weights), right = load_weights(weights + PANEL);
            EACH_ROW(ACCUMULATE)
        }
        EACH_ROW(RESCALE)
    }

    for (int r = 0; r < rows; r++) {
        float *out = row_of(&job->out, block->first_row + row + r);
        for (ptrdiff_t half = 0, column = panel * PANEL; half < 2; half++, column += LANES) {
            if (column >= job->out.columns) break;
            Floats y = multiply_add(sums[r][half], splat(block->scales[row + r]), load(job->bias + column));
            store_some(out + column, job->out.columns - column, activate(y, job->activation));
        }
    }
}

VECTORISED static void multiply_panels(const void *argument, ptrdiff_t first, ptrdiff_t last) {
    const Block *block = argument;
    for (ptrdiff_t panel = first; panel < last; panel++) {
        for (ptrdiff_t row = 0; row < block->rows; row += TILE) {
            switch (block->rows - row) {
            case 1: multiply_tile(block, panel, row, 1); break;
            case 2: multiply_tile(block, panel, row, 2); break;
            case 3: multiply_tile(block, panel, row, 3); break;
            case 4: multiply_tile(block, panel, row, 4); break;
            case 5: multiply_tile(block, panel, row, 5); break;
            default: multiply_tile(block, panel, row, TILE);
            }
        }
    }
}

int run_linear(const LinearJob *job, int threads) {
    ptrdiff_t inputs = job->groups * GROUP;
    ptrdiff_t most_rows = smaller(job->x.rows, larger(1, BLOCK_BYTES / (2 * inputs) / TILE) * TILE);
    Block block = {.job = job, .stride = inputs + SKEW};
    block.scales = malloc((size_t)most_rows * (sizeof(float) + (size_t)block.stride * 2) + 1);
    if (!block.scales) return 0;
    block.values = (int16_t *)(block.scales + most_rows);
    for (; block.first_row < job->x.rows; block.first_row += block.rows) {
        block.rows = smaller(most_rows, job->x.rows - block.first_row);
        parallel_for(round_rows, &block, block.rows, 16, threads);
        ptrdiff_t least = 1 + SLICE_PRODUCTS / (larger(block.rows, 4) * inputs * PANEL);
        ptrdiff_t slice = larger(least, job->panels / (16 * threads));
        parallel_for(multiply_panels, &block, job->panels, slice, threads);
    }
    free(block.scales);
    return 1;
}
