/* The kernel's operations. Callers have checked every shape and index: see module.c.

   operations/ has each of them once, written over the vectors of simd/. Each file of paths/
   compiles them all for one instruction set, and processor.c says which of those can run. */
#ifndef TULKKI_KERNEL_H
#define TULKKI_KERNEL_H

#include <stddef.h>
#include <stdint.h>

/* With TULKKI_EMULATED, the x86 paths are built on SIMDe and run anywhere. That is for tests. */
#if defined(TULKKI_EMULATED) || defined(__x86_64__) || defined(_M_X64)
#define FOR_X86
#elif defined(__aarch64__) || defined(_M_ARM64)
#define FOR_ARM
#else
#error "The kernel needs x86-64 or 64-bit ARM. Tulkki runs in NumPy without it."
#endif

enum {
    PANEL = 16,      /* outputs of a linear layer that are stored together */
    GROUP = 128,     /* its inputs that share a scale */
    TABLE_STEP = 32, /* a table's rows are padded to a multiple of this */
    SIGN_BLOCK = 64, /* tokens whose signs are stored together */
    SIGN_STEP = 16,  /* a token has a multiple of this many signs */
    MOST_SIGNS = 4096,
    MAX_THREADS = 64,
};

typedef enum { NO_ACTIVATION, RELU, SWISH } Activation;

/* Rows of contiguous floats, `stride` floats apart. */
typedef struct {
    float *data;
    ptrdiff_t rows, columns, stride;
} Matrix;

/* The fields mean what they do in packing.py. There is an even number of panels. */
typedef struct {
    Matrix x, out;
    const int8_t *weights; /* [panels][groups][GROUP / 4][PANEL][4] */
    const float *scales;   /* [panels][groups][2][PANEL] */
    const float *bias;     /* [panels][PANEL] */
    ptrdiff_t panels, groups;
    Activation activation;
} LinearJob;

/* The fields mean what they do in table.py. */
typedef struct {
    const int8_t *weights;      /* [tokens][stride] */
    const float *scale_and_bias; /* [tokens][2] */
    const float *spread, *centre; /* [width] */
    ptrdiff_t tokens, width, stride;
} Table;

typedef struct {
    Table table;
    Matrix x, out;
    const int64_t *ids; /* the token of each column of out; NULL is all in order */
} TableJob;

/* The fields mean what they do in leaders.py. */
typedef struct {
    Table table;
    Matrix x, turned, out;
    const uint8_t *signs;        /* [blocks][turned.columns / 8][SIGN_BLOCK] */
    const float *scale_and_bias; /* [blocks][2][SIGN_BLOCK] */
    const int64_t *covered;      /* [blocks][SIGN_BLOCK] */
    const int64_t *own;          /* [rows][own_count] */
    int64_t *ids;                /* shaped like out, contiguous */
    ptrdiff_t blocks, own_count;
} LeadersJob;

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

/* The operations for one instruction set. Each returns 0 if it ran out of memory. */
typedef struct {
    const char *name;
    int (*linear)(const LinearJob *job, int threads);
    int (*table)(const TableJob *job, int threads);
    int (*leaders)(const LeadersJob *job, int threads);
    int (*norm)(const NormJob *job, int threads);
    int (*attention)(const AttentionJob *job, int threads);
    int (*rank)(const RankJob *job, int threads);
} Path;

enum { MOST_PATHS = 5 };
extern const Path scalar_path, avx2_path, avx_vnni_path, avx512_path, avx512_vnni_path;
extern const Path neon_path, neon_dot_path;

/* Lists the paths that this processor can run, quickest first, and returns how many. */
int find_paths(const Path *paths[MOST_PATHS]);

/* AVX-VNNI came with GCC 11, clang 12 (Apple's 13) and Visual Studio 2022. */
#if defined(TULKKI_EMULATED) || __GNUC__ >= 11 || __clang_major__ >= 13 || \
    (_MSC_VER >= 1930 && !defined(__clang__))
#define COMPILES_AVX_VNNI
#endif

/* Calls task(job, first, last) on slices of at most `slice` items that cover 0..count.
   A task, and then this, returns 0 if it ran out of memory. */
typedef int (*Task)(const void *job, ptrdiff_t first, ptrdiff_t last);
int parallel_for(Task task, const void *job, ptrdiff_t count, ptrdiff_t slice, int threads);

static inline ptrdiff_t smaller(ptrdiff_t a, ptrdiff_t b) { return a < b ? a : b; }
static inline ptrdiff_t larger(ptrdiff_t a, ptrdiff_t b) { return a > b ? a : b; }
static inline ptrdiff_t parts_of(ptrdiff_t count, ptrdiff_t part) { return (count + part - 1) / part; }
static inline float *row_of(const Matrix *m, ptrdiff_t row) { return m->data + row * m->stride; }

#endif
