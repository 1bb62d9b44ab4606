/* What is written once for vectors of any width. */

/* The first `count` lanes from memory; the others hold `filler`. */
INLINE Floats load_some(const float *p, ptrdiff_t count, float filler) {
    if (count >= LANES) return load(p);
    float lanes[LANES];
    for (int i = 0; i < LANES; i++) lanes[i] = i < count ? p[i] : filler;
    return load(lanes);
}

INLINE void store_some(float *p, ptrdiff_t count, Floats a) {
    float lanes[LANES];
    store(count >= LANES ? p : lanes, a);
    for (int i = 0; count < LANES && i < count; i++) p[i] = lanes[i];
}

INLINE float least(Floats a) { return -largest(subtract(splat(0), a)); }

INLINE int count_bits(unsigned bits) { /* of the low 16 */
    bits -= bits >> 1 & 0x5555;
    bits = (bits & 0x3333) + (bits >> 2 & 0x3333);
    bits = (bits + (bits >> 4)) & 0x0F0F;
    return (int)((bits + (bits >> 8)) & 31);
}

/* Writes `step` out for rows 0 to 7. Where the number of rows is a constant, the tests on it vanish
   and each row's sums stay in registers, which no compiler promises for a loop. */
#define EACH_ROW(step) step(0) step(1) step(2) step(3) step(4) step(5) step(6) step(7)

/* e^x = 2^n e^r with |r| <= ln(2)/2, and e^r by its Taylor series: relative error below 1e-6.
   x is clamped to +-60, which keeps products with the result clear of slow subnormal numbers. */
INLINE Floats exponential(Floats x) {
    x = minimum(maximum(x, splat(-60.0f)), splat(60.0f));
    Sums n = rounded(multiply(x, splat(1.44269504f)));
    Floats r = multiply_add(as_floats(n), splat(-0.693147181f), x);
    Floats series = multiply_add(r, splat(1.0f / 720), splat(1.0f / 120));
    series = multiply_add(series, r, splat(1.0f / 24));
    series = multiply_add(series, r, splat(1.0f / 6));
    series = multiply_add(series, r, splat(0.5f));
    series = multiply_add(series, r, splat(1.0f));
    return multiply(multiply_add(series, r, splat(1.0f)), two_to_the(n));
}
