/* Vectors of one lane in plain C. This says what each function means for every instruction set,
   and is what the tests hold the others against. */
#include <math.h>

#include "compiler.h"

enum {
    LANES = 1,       /* of 32 bits */
    TILE = 4,        /* rows that a linear layer multiplies at once, at most 8 */
    LOWEST_INPUT = 0 /* an 8-bit input is this to this + 255 */
};

typedef float Floats;
typedef int32_t Sums;
typedef struct { int16_t at[2 * LANES]; } Shorts;
typedef struct { uint8_t at[4 * LANES]; } Bytes;

INLINE Floats load(const float *p) { return *p; }
INLINE void store(float *p, Floats a) { *p = a; }
INLINE Floats splat(float value) { return value; }
INLINE Floats add(Floats a, Floats b) { return a + b; }
INLINE Floats subtract(Floats a, Floats b) { return a - b; }
INLINE Floats multiply(Floats a, Floats b) { return a * b; }
INLINE Floats divide(Floats a, Floats b) { return a / b; }
INLINE Floats maximum(Floats a, Floats b) { return a > b ? a : b; }
INLINE Floats minimum(Floats a, Floats b) { return a < b ? a : b; }
INLINE Floats multiply_add(Floats a, Floats b, Floats c) { return fmaf(a, b, c); }
/* Bit i is set if a is above b in lane i. */
INLINE unsigned lanes_above(Floats a, Floats b) { return a > b; }
INLINE float total(Floats a) { return a; }
INLINE float largest(Floats a) { return a; }
INLINE void store_totals(float *p, Floats a, Floats b, Floats c, Floats d, float scale) {
    p[0] = total(a) * scale, p[1] = total(b) * scale, p[2] = total(c) * scale, p[3] = total(d) * scale;
}

INLINE Sums no_sums(void) { return 0; }
INLINE Sums rounded(Floats a) { return fabsf(a) < 2e9f ? (Sums)rintf(a) : 0; }
INLINE Floats as_floats(Sums a) { return (Floats)a; }
INLINE Floats two_to_the(Sums n) { return ldexpf(1, n); }
INLINE int32_t total_of_sums(Sums a) { return a; }
/* The values must fit. */
INLINE void store_shorts(int16_t *p, Sums a) { *p = (int16_t)a; }
INLINE void store_bytes(uint8_t *p, Sums a) { *p = (uint8_t)a; }

INLINE Bytes load_bytes(const void *p) {
    Bytes bytes;
    memcpy(&bytes, p, sizeof bytes);
    return bytes;
}
/* The same four inputs in every lane. */
INLINE Bytes load_inputs(const uint8_t *p) { return load_bytes(p); }
/* Each lane gains the eight products of its signed weights with the inputs. The first two weights
   of a and b together, and the last two, must fit 16 bits whatever the inputs: see packing.py. */
INLINE Sums add_products(Sums sums, Bytes a, Bytes a_inputs, Bytes b, Bytes b_inputs) {
    for (int i = 0; i < 4; i++) sums += (int8_t)a.at[i] * a_inputs.at[i] + (int8_t)b.at[i] * b_inputs.at[i];
    return sums;
}

INLINE Shorts load_shorts(const int16_t *p) { return (Shorts){{p[0], p[1]}}; }
INLINE Shorts load_widened(const int8_t *p) { return (Shorts){{p[0], p[1]}}; }
/* Between them, the lanes gain every product once. */
INLINE Sums add_wide_products(Sums sums, Shorts a, Shorts b) {
    return sums + a.at[0] * b.at[0] + a.at[1] * b.at[1];
}

#define EACH_BYTE(value)                                   \
    Bytes out;                                             \
    for (int i = 0; i < 4; i++) out.at[i] = (uint8_t)(value); \
    return out
INLINE Bytes low_nibbles(Bytes a) { EACH_BYTE(a.at[i] & 15); }
INLINE Bytes high_nibbles(Bytes a) { EACH_BYTE(a.at[i] >> 4); }
INLINE Bytes add_bytes(Bytes a, Bytes b) { EACH_BYTE(a.at[i] + b.at[i]); }
INLINE Bytes look_up(const uint8_t table[16], Bytes nibbles) { EACH_BYTE(table[nibbles.at[i]]); }

/* A sum of 16 bits for each byte of a vector. */
typedef struct { uint16_t at[4 * LANES]; } Tallies;
INLINE Tallies no_tallies(void) { return (Tallies){{0}}; }
INLINE Tallies tally(Tallies tallies, Bytes a) {
    for (int i = 0; i < 4; i++) tallies.at[i] = (uint16_t)(tallies.at[i] + a.at[i]);
    return tallies;
}
/* The sums for byte `place` of each lane. */
INLINE Sums tallied(Tallies tallies, const int place) { return tallies.at[place]; }
