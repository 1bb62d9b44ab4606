/* Attention in float32 over ragged groups, reading keys and values where they lie. */
#include <math.h>
#include <stdlib.h>

#include "kernel.h"
#include "simd.h"

typedef struct {
    const AttentionJob *job;
    int *out_of_memory;
} Shared;

INLINE float dot(const float *a, const float *b, ptrdiff_t size) {
    Floats even = splat(0), odd = splat(0);
    ptrdiff_t i = 0;
    for (; i + 2 * LANES <= size; i += 2 * LANES) {
        even = multiply_add(load(a + i), load(b + i), even);
        odd = multiply_add(load(a + i + LANES), load(b + i + LANES), odd);
    }
    float sum = total(add(even, odd));
    for (; i < size; i++) sum += a[i] * b[i];
    return sum;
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

/* out = the sum over j of weights[j] * entries[j][offset .. offset + size] */
INLINE void mix(float *out, const float *weights, const float **entries, ptrdiff_t count,
                ptrdiff_t offset, ptrdiff_t size) {
    ptrdiff_t i = 0;
    for (; i + 4 * LANES <= size; i += 4 * LANES) {
        Floats a = splat(0), b = a, c = a, d = a;
        for (ptrdiff_t j = 0; j < count; j++) {
            const float *value = entries[j] + offset + i;
            Floats weight = splat(weights[j]);
            a = multiply_add(weight, load(value), a);
            b = multiply_add(weight, load(value + LANES), b);
            c = multiply_add(weight, load(value + 2 * LANES), c);
            d = multiply_add(weight, load(value + 3 * LANES), d);
        }
        store(out + i, a), store(out + i + LANES, b);
        store(out + i + 2 * LANES, c), store(out + i + 3 * LANES, d);
    }
    for (; i < size; i += LANES) {
        Floats sum = splat(0);
        for (ptrdiff_t j = 0; j < count; j++)
            sum = multiply_add(splat(weights[j]), load_some(entries[j] + offset + i, size - i, 0), sum);
        store_some(out + i, size - i, sum);
    }
}

INLINE void attend_one(const AttentionJob *job, ptrdiff_t group, ptrdiff_t query,
                       const float **entries, float *scores, ptrdiff_t room) {
    ptrdiff_t width = job->queries.columns, size = width / job->heads;
    ptrdiff_t position = job->key_counts[group] - (job->query_offsets[group + 1] - query);
    ptrdiff_t count = job->causal ? position + 1 : job->key_counts[group];
    const float *q = row_of(&job->queries, query);
    for (ptrdiff_t j = 0, place = job->key_starts[group]; j < count; j++, place++) {
        entries[j] = row_of(&job->keys_values, job->key_index ? job->key_index[place] : place);
        for (ptrdiff_t head = 0; head < job->heads; head++) {
            scores[head * room + j] = job->scale * dot(q + head * size, entries[j] + head * size, size);
            for (ptrdiff_t i = 0; i < size; i += 16) PREFETCH(entries[j] + width + head * size + i);
        }
    }
    for (ptrdiff_t head = 0; head < job->heads; head++) {
        float *weights = scores + head * room;
        if (job->distance_bias.data) {
            ptrdiff_t reach = job->distance_bias.columns / 2;
            const float *bias = row_of(&job->distance_bias, head) + reach;
            for (ptrdiff_t j = 0; j < count; j++)
                weights[j] += bias[larger(-reach, smaller(reach, j - position))];
        }
        softmax(weights, count);
        mix(row_of(&job->out, query) + head * size, weights, entries, count, width + head * size, size);
        if (job->weights.data)
            memcpy(row_of(&job->weights, query * job->heads + head), weights, (size_t)count * sizeof(float));
    }
}

VECTORISED static void attend_queries(const void *argument, ptrdiff_t first, ptrdiff_t last) {
    const Shared *shared = argument;
    const AttentionJob *job = shared->job;
    ptrdiff_t room = job->most_keys + LANES, group = 0;
    const float **entries = malloc((size_t)room * (sizeof *entries + (size_t)job->heads * sizeof(float)));
    if (!entries) {
        *shared->out_of_memory = 1;
        return;
    }
    for (ptrdiff_t query = first; query < last; query++) {
        while (job->query_offsets[group + 1] <= query) group++;
        attend_one(job, group, query, entries, (float *)(entries + room), room);
    }
    free((void *)entries);
}

int run_attention(const AttentionJob *job, int threads) {
    int out_of_memory = 0;
    Shared shared = {job, &out_of_memory};
    /* Neighbouring queries share most keys, so a slice is at least a usual beam. */
    ptrdiff_t slice = larger(4, job->queries.rows / (32 * threads) * 4);
    parallel_for(attend_queries, &shared, job->queries.rows, slice, threads);
    return !out_of_memory;
}
