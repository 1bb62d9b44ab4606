/* The kernel's operations. Callers have checked every shape and index: see module.c. */
#ifndef TULKKI_KERNEL_H
#define TULKKI_KERNEL_H

#include <stddef.h>
#include <stdint.h>

enum {
    PANEL = 16,  /* outputs stored together */
    GROUP = 128, /* inputs that share a scale; GROUP * 127 * 32767 fits in an int32 */
    MAX_THREADS = 64,
};

typedef enum { NO_ACTIVATION, RELU, SWISH } Activation;

/* Rows of contiguous floats, `stride` floats apart. */
typedef struct {
    float *data;
    ptrdiff_t rows, columns, stride;
} Matrix;

typedef struct {
    Matrix x, out;
    const int8_t *weights; /* [panels][groups][GROUP / 2][PANEL][2] */
    const float *scales;   /* [panels][groups][PANEL] */
    const float *bias;     /* [panels][PANEL] */
    ptrdiff_t panels, groups;
    Activation activation;
} LinearJob;

typedef struct {
    Matrix x, plus, out; /* plus.data may be NULL */
    const float *gain, *bias; /* without a bias it is an RMS norm */
    float epsilon;
} NormJob;

/* The fields mean what they do in backend.py's Spans and attend. */
typedef struct {
    Matrix queries, keys_values, out;
    Matrix distance_bias; /* data may be NULL */
    Matrix weights;       /* [queries * heads][most keys]; data may be NULL */
    const int64_t *query_offsets, *key_starts, *key_counts, *key_index;
    ptrdiff_t groups, heads, most_keys;
    int causal;
    float scale;
} AttentionJob;

typedef struct {
    Matrix logits, scores;
    int64_t *columns; /* shaped like scores, contiguous */
} RankJob;

/* Each returns 0 if it ran out of memory. */
int run_linear(const LinearJob *job, int threads);
int run_norm(const NormJob *job, int threads);
int run_attention(const AttentionJob *job, int threads);
int run_rank(const RankJob *job, int threads);

/* Calls task(job, first, last) on slices of at most `slice` items that cover 0..count. */
typedef void (*Task)(const void *job, ptrdiff_t first, ptrdiff_t last);
void parallel_for(Task task, const void *job, ptrdiff_t count, ptrdiff_t slice, int threads);

static inline ptrdiff_t smaller(ptrdiff_t a, ptrdiff_t b) { return a < b ? a : b; }
static inline ptrdiff_t larger(ptrdiff_t a, ptrdiff_t b) { return a > b ? a : b; }
static inline float *row_of(const Matrix *m, ptrdiff_t row) { return m->data + row * m->stride; }

#endif
