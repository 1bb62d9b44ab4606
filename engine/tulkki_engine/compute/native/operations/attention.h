/* Attention in float32 over ragged groups, reading keys and values where they lie. */

/* Four keys at once share the query's loads, and keep four streams from memory busy. */
INLINE void dot_four(float *scores, const float *query, const float **keys, ptrdiff_t first,
                     ptrdiff_t size, float scale) {
    Floats a = splat(0), b = a, c = a, d = a;
    ptrdiff_t i = first;
    for (; i + LANES <= first + size; i += LANES) {
        Floats q = load(query + i);
        a = multiply_add(q, load(keys[0] + i), a), b = multiply_add(q, load(keys[1] + i), b);
        c = multiply_add(q, load(keys[2] + i), c), d = multiply_add(q, load(keys[3] + i), d);
    }
    store_totals(scores, a, b, c, d, scale);
    for (; i < first + size; i++)
        for (int j = 0; j < 4; j++) scores[j] += scale * query[i] * keys[j][i];
}

/* `scores` has room to the next whole vector. */
INLINE void softmax(float *scores, ptrdiff_t count) {
    for (ptrdiff_t i = count; i % LANES; i++) scores[i] = -INFINITY;
    Floats peak = splat(-INFINITY), sum = splat(0);
    for (ptrdiff_t i = 0; i < count; i += LANES) peak = maximum(peak, load(scores + i));
    peak = splat(largest(peak));
    for (ptrdiff_t i = 0; i < count; i += LANES) {
        store(scores + i, exponential(subtract(load(scores + i), peak)));
        sum = add(sum, load(scores + i));
    }
    Floats share = splat(1 / total(sum));
    for (ptrdiff_t i = 0; i < count; i += LANES) store(scores + i, multiply(load(scores + i), share));
}

/* out += each head's weighted sum of the values of four entries. Whole entries are
   read in order: they lie a power of two apart, so going down a column would thrash the cache. */
INLINE void mix_four(float *out, const AttentionJob *job, const float **entries, const float *weights,
                     ptrdiff_t room) {
    ptrdiff_t width = job->out.columns, size = width / job->heads;
    const float *a = entries[0] + width, *b = entries[1] + width;
    const float *c = entries[2] + width, *d = entries[3] + width;
    for (ptrdiff_t i = 0, end = size; i < width; end += size, weights += room) {
        Floats wa = splat(weights[0]), wb = splat(weights[1]);
        Floats wc = splat(weights[2]), wd = splat(weights[3]);
        for (; i + LANES <= end; i += LANES) {
            Floats sum = multiply_add(wb, load(b + i), multiply_add(wa, load(a + i), load(out + i)));
            store(out + i, multiply_add(wd, load(d + i), multiply_add(wc, load(c + i), sum)));
        }
        for (; i < end; i++)
            out[i] += weights[0] * a[i] + weights[1] * b[i] + weights[2] * c[i] + weights[3] * d[i];
    }
}

INLINE void attend_one(const AttentionJob *job, ptrdiff_t group, ptrdiff_t query,
                       const float **entries, float *scores, ptrdiff_t room) {
    ptrdiff_t width = job->queries.columns, size = width / job->heads;
    ptrdiff_t position = job->key_counts[group] - (job->query_offsets[group + 1] - query);
    ptrdiff_t count = job->causal ? position + 1 : job->key_counts[group];
    const float *q = row_of(&job->queries, query);
    float *out = row_of(&job->out, query);
    /* Keys are taken four at a time; the last is repeated to fill up, and gets no weight. */
    for (ptrdiff_t j = 0; j < count + 3; j++) {
        ptrdiff_t place = job->key_starts[group] + smaller(j, count - 1);
        entries[j] = row_of(&job->keys_values, job->key_index ? job->key_index[place] : place);
    }
    for (ptrdiff_t j = 0; j < count; j += 4)
        for (ptrdiff_t head = 0; head < job->heads; head++)
            dot_four(scores + head * room + j, q, entries + j, head * size, size, job->scale);
    for (ptrdiff_t head = 0; head < job->heads; head++) {
        float *weights = scores + head * room;
        if (job->distance_bias.data) {
            ptrdiff_t reach = job->distance_bias.columns / 2;
            const float *bias = row_of(&job->distance_bias, head) + reach;
            for (ptrdiff_t j = 0; j < count; j++)
                weights[j] += bias[larger(-reach, smaller(reach, j - position))];
        }
        softmax(weights, count);
        for (ptrdiff_t j = count; j % 4; j++) weights[j] = 0;
        if (job->weights.data)
            memcpy(row_of(&job->weights, query * job->heads + head), weights, (size_t)count * sizeof(float));
    }
    memset(out, 0, (size_t)width * sizeof *out);
    for (ptrdiff_t j = 0; j < count; j += 4) mix_four(out, job, entries + j, scores + j, room);
}

VECTORISED static int attend_queries(const void *argument, ptrdiff_t first, ptrdiff_t last) {
    const AttentionJob *job = argument;
    ptrdiff_t room = job->most_keys + LANES + 4, group = 0;
    const float **entries = malloc((size_t)room * (sizeof *entries + (size_t)job->heads * sizeof(float)));
    if (!entries) return 0;
    for (ptrdiff_t query = first; query < last; query++) {
        while (job->query_offsets[group + 1] <= query) group++;
        attend_one(job, group, query, entries, (float *)(entries + room), room);
    }
    free((void *)entries);
    return 1;
}

static int run_attention(const AttentionJob *job, int threads) {
    /* Neighbouring queries share most keys, so a slice is at least a usual beam. */
    ptrdiff_t slice = larger(4, job->queries.rows / (32 * threads) * 4);
    return parallel_for(attend_queries, job, job->queries.rows, slice, threads);
}
