/* The output layer in two stages: every token roughly, from its signs, and then the leaders from
   the table. leaders.py says what the signs are.

   Four signs choose one of 16 sums, so one byte shuffle stands for four products per token. */

enum {
    ROUGH_ROWS = 4,    /* that share a pass over the signs */
    LARGEST_SUM = 31,  /* stored as 0 to 62, so that four add up within a byte */
    BUCKETS = 1024,    /* whose maxima give a first bar for the leaders; a multiple of SIGN_BLOCK */
    HALVINGS = 14,
};

/* One row's work. */
typedef struct {
    uint8_t sums[MOST_SIGNS / 4][16];
    float maxima[BUCKETS];
    float unit, zero; /* a tally t stands for t * unit + zero */
    float *logits;
} Rough;

INLINE void tabulate(Rough *rough, const float *turned, ptrdiff_t count) {
    static const float signs[4][16] = {
        {-1, 1, -1, 1, -1, 1, -1, 1, -1, 1, -1, 1, -1, 1, -1, 1},
        {-1, -1, 1, 1, -1, -1, 1, 1, -1, -1, 1, 1, -1, -1, 1, 1},
        {-1, -1, -1, -1, 1, 1, 1, 1, -1, -1, -1, -1, 1, 1, 1, 1},
        {-1, -1, -1, -1, -1, -1, -1, -1, 1, 1, 1, 1, 1, 1, 1, 1},
    };
    float peak = 1e-20f;
    for (const float *x = turned; x < turned + count; x += 4) {
        float most = fabsf(x[0]) + fabsf(x[1]) + fabsf(x[2]) + fabsf(x[3]);
        peak = most > peak ? most : peak;
    }
    for (ptrdiff_t four = 0; four < count / 4; four++) {
        for (int entry = 0; entry < 16; entry += LANES) {
            Floats sum = splat(0);
            for (int i = 0; i < 4; i++) sum = multiply_add(splat(turned[4 * four + i]), load(signs[i] + entry), sum);
            Floats stored = multiply_add(sum, splat(LARGEST_SUM / peak), splat(LARGEST_SUM));
            store_bytes(rough->sums[four] + entry, rounded(stored));
        }
    }
    rough->unit = peak / LARGEST_SUM, rough->zero = -peak * (float)(count / 4);
    for (int i = 0; i < BUCKETS; i += LANES) store(rough->maxima + i, splat(-INFINITY));
}

/* Byte 4 * i + place of a block belongs to its token 16 * place + i. */
INLINE void store_rough(Rough *rough, const LeadersJob *job, ptrdiff_t block, ptrdiff_t lane, Sums tallies,
                        int place) {
    ptrdiff_t within = 16 * place + lane, token = block * SIGN_BLOCK + within;
    const float *scale = job->scale_and_bias + 2 * block * SIGN_BLOCK + within;
    Floats sum = multiply_add(as_floats(tallies), splat(rough->unit), splat(rough->zero));
    Floats logits = multiply_add(sum, load(scale), load(scale + SIGN_BLOCK));
    float *bucket = rough->maxima + (size_t)token % BUCKETS;
    store(rough->logits + token, logits);
    store(bucket, maximum(logits, load(bucket)));
}

#define START_TALLIES(r) Tallies tallies##r = no_tallies();
#define ADD_TO_TALLIES(r)                                                        \
    if (r < rows) {                                                              \
        uint8_t(*sums)[16] = rough[r].sums + four;                               \
        Bytes two = add_bytes(look_up(sums[0], a), look_up(sums[1], b));         \
        tallies##r = tally(tallies##r, add_bytes(add_bytes(two, look_up(sums[2], c)), look_up(sums[3], d))); \
    }
#define STORE_TALLIES(r)                                                     \
    if (r < rows) {                                                          \
        store_rough(rough + r, job, block, lane, tallied(tallies##r, 0), 0); \
        store_rough(rough + r, job, block, lane, tallied(tallies##r, 1), 1); \
        store_rough(rough + r, job, block, lane, tallied(tallies##r, 2), 2); \
        store_rough(rough + r, job, block, lane, tallied(tallies##r, 3), 3); \
    }

INLINE void score_roughly(const LeadersJob *job, Rough *rough, const int rows) {
    const ptrdiff_t fours = job->turned.columns / 4;
    for (ptrdiff_t block = 0; block < job->blocks; block++) {
        PREFETCH((uintptr_t)job->scale_and_bias + (uintptr_t)(block + 1) * SIGN_BLOCK * 8);
        for (ptrdiff_t lane = 0; lane < SIGN_BLOCK / 4; lane += LANES) {
            const uint8_t *signs = job->signs + block * SIGN_BLOCK * fours / 2 + 4 * lane;
            EACH_ROW(START_TALLIES)
            for (ptrdiff_t four = 0; four < fours; four += 4, signs += 2 * SIGN_BLOCK) {
                PREFETCH((uintptr_t)signs + 4096);
                PREFETCH((uintptr_t)signs + 4096 + SIGN_BLOCK);
                Bytes first = load_bytes(signs), second = load_bytes(signs + SIGN_BLOCK);
                Bytes a = low_nibbles(first), b = high_nibbles(first);
                Bytes c = low_nibbles(second), d = high_nibbles(second);
                EACH_ROW(ADD_TO_TALLIES)
            }
            EACH_ROW(STORE_TALLIES)
        }
    }
}

INLINE ptrdiff_t count_above(const float *values, ptrdiff_t count, float bar) {
    ptrdiff_t above = 0;
    for (ptrdiff_t i = 0; i < count; i += LANES)
        above += count_bits(lanes_above(load_some(values + i, count - i, -INFINITY), splat(bar)));
    return above;
}

/* A bar that at most `wanted` values are above, and nearly that many unless they tie. */
INLINE float bar_for(const float *values, ptrdiff_t count, ptrdiff_t wanted) {
    Floats highest = splat(-INFINITY), lowest = splat(INFINITY);
    for (ptrdiff_t i = 0; i < count; i += LANES) {
        highest = maximum(highest, load_some(values + i, count - i, -INFINITY));
        lowest = minimum(lowest, load_some(values + i, count - i, INFINITY));
    }
    float high = largest(highest), low = least(lowest);
    for (int i = 0; i < HALVINGS; i++) {
        float middle = (high + low) / 2;
        if (count_above(values, count, middle) > wanted) low = middle;
        else high = middle;
    }
    return high;
}

/* e^x as the nearest power of two, which over many terms is 2% too much. */
INLINE Floats nearest_power(Floats x) {
    return two_to_the(rounded(multiply(minimum(maximum(x, splat(-60)), splat(60)), splat(1.44269504f))));
}

/* The logarithm of the sum of e^logit over the tokens left below the bar. */
INLINE float rest_below(const float *logits, ptrdiff_t tokens, float bar) {
    Floats sum = splat(0);
    for (ptrdiff_t i = 0; i < tokens; i += LANES) sum = add(sum, nearest_power(subtract(load(logits + i), splat(bar))));
    return bar + logf(total(sum));
}

/* Moves at most `wanted` leaders from the rough logits to `ids`, in the order of `covered`, and
   returns how many. `bar` receives what the others stay below. */
INLINE ptrdiff_t pick_leaders(const LeadersJob *job, Rough *rough, int32_t *places, int64_t *ids, ptrdiff_t wanted,
                              float *bar) {
    ptrdiff_t tokens = job->blocks * SIGN_BLOCK, found = 0, kept = 0;
    float *logits = rough->logits, *values = (float *)(places + tokens);
    Floats first_bar = splat(*bar = bar_for(rough->maxima, smaller(BUCKETS, tokens), wanted));
    for (ptrdiff_t start = 0; start < tokens; start += LANES) {
        for (unsigned above = lanes_above(load(logits + start), first_bar); above; above &= above - 1) {
            ptrdiff_t place = start + count_bits(~above & (above - 1));
            values[found] = logits[place], places[found++] = (int32_t)place;
        }
    }
    if (found > wanted) *bar = bar_for(values, found, wanted); /* some shared a bucket */
    for (ptrdiff_t i = 0; i < found && kept < wanted; i++) {
        int64_t id = job->covered[places[i]];
        if (values[i] > *bar && 0 <= id && id < job->table.tokens) ids[kept++] = id, logits[places[i]] = -INFINITY;
    }
    return kept;
}

/* Column 0 stands for all the rest. Then come the leaders, and the row's own tokens. */
INLINE void score_leaders(const LeadersJob *job, ptrdiff_t row, Rough *rough, int32_t *places, int16_t *values) {
    const int64_t *own = job->own + row * job->own_count;
    int64_t *ids = job->ids + row * job->out.columns;
    float bar, *out = row_of(&job->out, row);
    ptrdiff_t picked = 1 + pick_leaders(job, rough, places, ids + 1, job->out.columns - job->own_count - 1, &bar);
    ptrdiff_t count = picked;
    for (ptrdiff_t i = 0, at = 1; i < job->own_count && own[i] >= 0; i++) { /* both lists ascend */
        while (at < picked && ids[at] < own[i]) at++;
        if (at == picked || ids[at] != own[i]) ids[count++] = own[i];
    }
    Query query = round_query(&job->table, row_of(&job->x, row), values);
    score_tokens(&job->table, &query, 1, ids, 1, count, out, 0);
    ids[0] = -1, out[0] = rest_below(rough->logits, job->blocks * SIGN_BLOCK, bar) + query.shift;
    for (; count < job->out.columns; count++) ids[count] = -1, out[count] = -INFINITY;
}

#define THIS_MANY_ROUGH(r) \
    if (0 < r && r <= ROUGH_ROWS && r == rows) score_roughly(job, rough, r);

VECTORISED static int find_leaders(const void *argument, ptrdiff_t first, ptrdiff_t last) {
    const LeadersJob *job = argument;
    ptrdiff_t tokens = job->blocks * SIGN_BLOCK, most = smaller(ROUGH_ROWS, last - first);
    Rough *rough = malloc((size_t)most * sizeof(Rough) + (size_t)((most + 2) * tokens * 4 + job->table.stride * 2));
    if (!rough) return 0;
    float *logits = (float *)(rough + most);
    int32_t *places = (int32_t *)(logits + most * tokens);
    for (ptrdiff_t row = first; row < last; row += ROUGH_ROWS) {
        ptrdiff_t rows = smaller(ROUGH_ROWS, last - row);
        for (ptrdiff_t r = 0; r < rows; r++) {
            rough[r].logits = logits + r * tokens;
            tabulate(rough + r, row_of(&job->turned, row + r), job->turned.columns);
        }
        EACH_ROW(THIS_MANY_ROUGH)
        for (ptrdiff_t r = 0; r < rows; r++)
            score_leaders(job, row + r, rough + r, places, (int16_t *)(places + 2 * tokens));
    }
    free(rough);
    return 1;
}

static int run_leaders(const LeadersJob *job, int threads) {
    if (!job->x.rows) return 1;
    return parallel_for(find_leaders, job, job->x.rows, smaller(ROUGH_ROWS, parts_of(job->x.rows, threads)), threads);
}
