/* out = activation(x W' + bias), with W in int8 and x rounded to 8 bits.

   Each GROUP of a row's inputs is rounded over its own range, so an outlier coarsens only its group,
   inputs that are never negative waste no bit, and no row depends on another. */

enum {
    BLOCK_BYTES = 256 * 1024, /* of rounded inputs, so that they stay in the L2 cache */
    SLICE_PRODUCTS = 1 << 18, /* the least work worth handing to a thread */
    STEP_BYTES = 4 * PANEL,   /* a panel's weights for four inputs */
};

/* A group of inputs of a tile of rows. An input is its value * scale + offset. */
typedef struct {
    uint8_t values[TILE][GROUP];
    float scale[8], offset[8];
} Rounded;

/* Some rows of the job's input. */
typedef struct {
    const LinearJob *job;
    ptrdiff_t first_row, rows;
    Rounded *tiles; /* [tiles][groups] */
} Block;

INLINE void round_group(Rounded *out, ptrdiff_t row, const float *x) {
    Floats high = splat(0), low = splat(0);
    for (int i = 0; i < GROUP; i += LANES) high = maximum(high, load(x + i)), low = minimum(low, load(x + i));
    float lowest = least(low), scale = (largest(high) - lowest + 1e-20f) * (1.0f / 255);
    Floats factor = splat(1 / scale);
    for (int i = 0; i < GROUP; i += LANES) {
        Floats above_lowest = subtract(load(x + i), splat(lowest));
        store_bytes(out->values[row] + i, rounded(multiply_add(above_lowest, factor, splat(LOWEST_INPUT))));
    }
    out->scale[row] = scale, out->offset[row] = lowest - LOWEST_INPUT * scale;
}

VECTORISED static int round_rows(const void *argument, ptrdiff_t first, ptrdiff_t last) {
    const Block *block = argument;
    ptrdiff_t width = block->job->x.columns;
    for (ptrdiff_t row = first; row < last; row++) {
        const float *x = row_of(&block->job->x, block->first_row + row);
        Rounded *out = block->tiles + row / TILE * block->job->groups;
        for (ptrdiff_t i = 0; i + GROUP <= width; i += GROUP) round_group(out++, row % TILE, x + i);
        if (width % GROUP) {
            float padded[GROUP] = {0};
            memcpy(padded, x + width - width % GROUP, (size_t)(width % GROUP) * sizeof *x);
            round_group(out, row % TILE, padded);
        }
    }
    return 1;
}

INLINE Floats activate(Floats y, Activation activation) {
    if (activation == RELU) return maximum(y, splat(0));
    if (activation == SWISH) return divide(y, add(splat(1), exponential(subtract(splat(0), y))));
    return y;
}

/* Where the weights and the scales of a vector of outputs start. */
INLINE const int8_t *weights_of(const LinearJob *job, ptrdiff_t column) {
    return job->weights + column / PANEL * job->groups * GROUP * PANEL + column % PANEL * 4;
}
INLINE const float *scales_of(const LinearJob *job, ptrdiff_t column) {
    return job->scales + column / PANEL * job->groups * 2 * PANEL + column % PANEL;
}

INLINE void add_group(Floats *y, Sums sums, const Rounded *x, int row, const float *scales) {
    Floats offset = multiply(splat(x->offset[row]), load(scales + PANEL));
    *y = multiply_add(multiply_add(as_floats(sums), splat(x->scale[row]), offset), load(scales), *y);
}

#define START(r) Sums left##r = no_sums(), right##r = no_sums();
#define ACCUMULATE(r)                                                                       \
    if (r < rows) {                                                                         \
        const uint8_t *inputs = x->values[r % TILE] + i;                                    \
        Bytes four = load_inputs(inputs), next_four = load_inputs(inputs + 4);              \
        left##r = add_products(left##r, left, four, next_left, next_four);                  \
        right##r = add_products(right##r, right, four, next_right, next_four);              \
    }
#define RESCALE(r)                                                  \
    if (r < rows) {                                                 \
        add_group(&y[r][0], left##r, x, r, scales);                 \
        add_group(&y[r][1], right##r, x, r, scales + right_scales); \
    }

/* Two vectors of outputs for a tile of rows. Meanwhile it fetches `ahead` into the cache, `lines` at
   each step. */
INLINE void multiply_tile(const Block *block, ptrdiff_t column, ptrdiff_t row, const int rows,
                          uintptr_t ahead, const int lines) {
    const LinearJob *job = block->job;
    const int8_t *weights = weights_of(job, column);
    const float *scales = scales_of(job, column);
    const ptrdiff_t right_weights = weights_of(job, column + LANES) - weights;
    const ptrdiff_t right_scales = scales_of(job, column + LANES) - scales;
    const Rounded *x = block->tiles + row / TILE * job->groups;
    Floats y[8][2];
    for (int r = 0; r < rows; r++) {
        y[r][0] = load(job->bias + column), y[r][1] = load(job->bias + column + LANES);
        uintptr_t out = (uintptr_t)row_of(&job->out, block->first_row + row + r) + (uintptr_t)column * sizeof(float);
        for (int byte = 0; byte <= 8 * LANES; byte += 64) PREFETCH(out + (uintptr_t)byte);
    }

    for (ptrdiff_t to_go = job->x.columns; to_go > 0; to_go -= GROUP, x++, scales += 2 * PANEL) {
        EACH_ROW(START)
        for (ptrdiff_t i = 0, end = smaller(to_go, GROUP); i < end; i += 8, weights += 2 * STEP_BYTES) {
            for (int line = 0; line < lines; line++, ahead += 64) PREFETCH(ahead);
            Bytes left = load_bytes(weights), right = load_bytes(weights + right_weights);
            Bytes next_left = load_bytes(weights + STEP_BYTES);
            Bytes next_right = load_bytes(weights + right_weights + STEP_BYTES);
            EACH_ROW(ACCUMULATE)
        }
        EACH_ROW(RESCALE)
    }

    for (int r = 0; r < rows; r++) {
        float *out = row_of(&job->out, block->first_row + row + r);
        for (ptrdiff_t half = 0, at = column; half < 2 && at < job->out.columns; half++, at += LANES)
            store_some(out + at, job->out.columns - at, activate(y[r][half], job->activation));
    }
}

/* The lines of the cache that a tile's step reads. */
#define ALL_LINES (LANES >= 4 ? LANES / 4 : 1)
#define FEWER_ROWS(r) \
    if (0 < r && r < TILE && rows == r) multiply_tile(block, column, row, r, next, ALL_LINES);

/* The items are pairs of panels. */
VECTORISED static int multiply_panels(const void *argument, ptrdiff_t first, ptrdiff_t last) {
    const Block *block = argument;
    const ptrdiff_t column_bytes = block->job->groups * GROUP, tiles = block->rows / TILE;
    for (ptrdiff_t column = first * 2 * PANEL; column < last * 2 * PANEL; column += 2 * LANES) {
        uintptr_t next = (uintptr_t)block->job->weights + (uintptr_t)((column + 2 * LANES) * column_bytes);
        ptrdiff_t row = 0, rows = block->rows % TILE;
        for (ptrdiff_t tile = 0; tile < tiles; tile++, row += TILE) {
            /* Enough tiles share out the fetching of the next weights, so that none waits for memory. */
            uintptr_t share = next + (uintptr_t)(tile * ALL_LINES / tiles * 8 * column_bytes);
            if (tiles < ALL_LINES) multiply_tile(block, column, row, TILE, next, ALL_LINES);
            else multiply_tile(block, column, row, TILE, share, 1);
        }
        EACH_ROW(FEWER_ROWS)
    }
    return 1;
}

static int run_linear(const LinearJob *job, int threads) {
    ptrdiff_t inputs = job->groups * GROUP, pairs = job->panels / 2;
    ptrdiff_t blocks = parts_of(job->x.rows * inputs + 1, BLOCK_BYTES);
    ptrdiff_t tiles = parts_of(parts_of(job->x.rows, TILE), blocks);
    Block block = {.job = job, .tiles = malloc((size_t)(tiles * job->groups) * sizeof(Rounded) + 1)};
    if (!block.tiles) return 0;
    for (; block.first_row < job->x.rows; block.first_row += block.rows) {
        block.rows = smaller(tiles * TILE, job->x.rows - block.first_row);
        parallel_for(round_rows, &block, block.rows, 16, threads);
        ptrdiff_t least_pairs = 1 + SLICE_PRODUCTS / (larger(block.rows, 4) * inputs * 2 * PANEL);
        parallel_for(multiply_panels, &block, pairs, larger(least_pairs, pairs / (2 * threads)), threads);
    }
    free(block.tiles);
    return 1;
}
