/* Logits from a table of tokens in int8, with x rounded to 16 bits. A token's weights lie together,
   so any few tokens can be scored. */

enum {
    TABLE_BLOCK = 48,    /* rows that share a pass over the table */
    TOKENS_AHEAD = 6,    /* fetched into the cache before they are needed */
};

/* A row of x, times the table's spread, is values * scale. `shift` is its product with the centre. */
typedef struct {
    int16_t *values;
    float scale, shift;
} Query;

INLINE Query round_query(const Table *table, const float *x, int16_t *values) {
    ptrdiff_t width = table->width, i;
    Floats peak = splat(1e-20f), shift = splat(0);
    for (i = 0; i < width; i += LANES) {
        Floats given = load_some(x + i, width - i, 0);
        Floats spread = multiply(given, load_some(table->spread + i, width - i, 0));
        peak = maximum(peak, maximum(spread, subtract(splat(0), spread)));
        shift = multiply_add(given, load_some(table->centre + i, width - i, 0), shift);
    }
    float limit = (float)smaller(32767, INT32_MAX / 128 / width - 1); /* so that no sum overflows */
    Floats factor = splat(limit / largest(peak));
    for (i = 0; i < width; i += LANES) {
        Floats spread = multiply(load_some(x + i, width - i, 0), load_some(table->spread + i, width - i, 0));
        store_shorts(values + i, rounded(multiply(spread, factor)));
    }
    memset(values + i, 0, (size_t)(table->stride - i) * sizeof *values);
    return (Query){values, largest(peak) / limit, total(shift)};
}

INLINE float logit(const Table *table, const Query *query, int64_t id, Sums sums) {
    const float *scale_and_bias = table->scale_and_bias + 2 * id;
    float product = (float)total_of_sums(sums) * query->scale;
    return fmaf(product, scale_and_bias[0], scale_and_bias[1]) + query->shift;
}

#define START_LOGITS(r) Sums first##r = no_sums(), second##r = no_sums();
#define ADD_TO_LOGITS(r)                                                \
    if (r < rows) {                                                     \
        Shorts x = load_shorts(queries[r].values + i);                  \
        first##r = add_wide_products(first##r, first_weights, x);       \
        second##r = add_wide_products(second##r, second_weights, x);    \
    }
#define STORE_LOGITS(r)                                                              \
    if (r < rows) {                                                                  \
        out[r * out_stride + column] = logit(table, queries + r, first, first##r);   \
        out[r * out_stride + next] = logit(table, queries + r, second, second##r);   \
    }

/* Columns `column` to `end` of `rows` rows of logits. */
INLINE void score_tokens(const Table *table, const Query *queries, const int rows, const int64_t *ids,
                         ptrdiff_t column, ptrdiff_t end, float *out, ptrdiff_t out_stride) {
    const ptrdiff_t stride = table->stride;
    for (; column < end; column += 2) {
        ptrdiff_t next = smaller(column + 1, end - 1);
        int64_t first = ids ? ids[column] : column, second = ids ? ids[next] : next;
        for (ptrdiff_t later = column + TOKENS_AHEAD; later < smaller(column + TOKENS_AHEAD + 2, end); later++) {
            int64_t id = ids ? ids[later] : later;
            PREFETCH(table->scale_and_bias + 2 * id);
            for (ptrdiff_t i = 0; i < stride; i += 64) PREFETCH(table->weights + id * stride + i);
        }
        EACH_ROW(START_LOGITS)
        for (ptrdiff_t i = 0; i < stride; i += 2 * LANES) {
            Shorts first_weights = load_widened(table->weights + first * stride + i);
            Shorts second_weights = load_widened(table->weights + second * stride + i);
            EACH_ROW(ADD_TO_LOGITS)
        }
        EACH_ROW(STORE_LOGITS)
    }
}

typedef struct {
    const TableJob *job;
    ptrdiff_t first_row, rows;
    Query queries[TABLE_BLOCK];
} QueryBlock;

#define THIS_MANY_ROWS(r)                                                                \
    if (0 < r && r <= 4 && r == smaller(4, block->rows - row))                           \
        score_tokens(&job->table, block->queries + row, r, job->ids, column, end,        \
                     row_of(&job->out, block->first_row + row), job->out.stride);

VECTORISED static int score_columns(const void *argument, ptrdiff_t first, ptrdiff_t last) {
    enum { CACHED_TOKENS = 256 };
    const QueryBlock *block = argument;
    const TableJob *job = block->job;
    for (ptrdiff_t column = first; column < last; column += CACHED_TOKENS) {
        ptrdiff_t end = smaller(column + CACHED_TOKENS, last);
        for (ptrdiff_t row = 0; row < block->rows; row += 4) {
            EACH_ROW(THIS_MANY_ROWS)
        }
    }
    return 1;
}

VECTORISED static int run_table(const TableJob *job, int threads) {
    ptrdiff_t stride = job->table.stride;
    int16_t *values = malloc((size_t)(smaller(TABLE_BLOCK, job->x.rows) * stride) * sizeof *values + 1);
    if (!values) return 0;
    for (QueryBlock block = {.job = job}; block.first_row < job->x.rows; block.first_row += block.rows) {
        block.rows = smaller(TABLE_BLOCK, job->x.rows - block.first_row);
        for (ptrdiff_t row = 0; row < block.rows; row++)
            block.queries[row] =
                round_query(&job->table, row_of(&job->x, block.first_row + row), values + row * stride);
        parallel_for(score_columns, &block, job->out.columns, 512, threads);
    }
    free(values);
    return 1;
}
