/* The vectors of scalar.h in AVX2 or AVX-512, by BITS, and with VNNI if there is a DOT_PRODUCT. */
#include "compiler.h"

#ifndef TULKKI_EMULATED
#if defined(__clang__) && defined(_MSC_VER)
#include "clang_cl.h"
#endif
#include <immintrin.h>
#endif

#if BITS == 512
#define V(name) _mm512_##name
#define WHOLE(name) _mm512_##name##_si512
typedef __m512 Floats;
typedef __m512i Sums;
enum { LANES = 16, TILE = 8, LOWEST_INPUT = 0 };
#else
#define V(name) _mm256_##name
#define WHOLE(name) _mm256_##name##_si256
typedef __m256 Floats;
typedef __m256i Sums;
enum { LANES = 8, TILE = 4, LOWEST_INPUT = 0 };
#endif
typedef Sums Shorts, Bytes;

/* Given the intrinsics, GCC regroups runs of additions, and then copies or spills the sums. */
#if defined(__GNUC__) && !defined(__clang__) && !defined(TULKKI_EMULATED)
#define ADD_IN_PLACE(name, intrinsic, sums, more) __asm__ volatile(name " %1, %0, %0" : "+v"(sums) : "v"(more))
#define DOT_IN_PLACE(sums, x, w) __asm__ volatile(DOT_INSTRUCTION " %2, %1, %0" : "+v"(sums) : "v"(x), "v"(w))
#else
#define ADD_IN_PLACE(name, intrinsic, sums, more) sums = V(intrinsic)(sums, more)
#define DOT_IN_PLACE(sums, x, w) sums = DOT_PRODUCT(sums, x, w)
#endif

#if BITS == 512
INLINE __m256 low_half(Floats a) { return _mm512_castps512_ps256(a); }
INLINE __m256 high_half(Floats a) { return _mm256_castpd_ps(_mm512_extractf64x4_pd(_mm512_castps_pd(a), 1)); }
#define TO_EIGHT(operation, a) _mm256_##operation(low_half(a), high_half(a))
INLINE __m256i to_eight_sums(Sums a) {
    return _mm256_add_epi32(_mm512_castsi512_si256(a), _mm512_extracti64x4_epi64(a, 1));
}
INLINE unsigned lanes_above(Floats a, Floats b) { return _mm512_cmp_ps_mask(a, b, _CMP_GT_OQ); }
INLINE Floats from_bits(Sums a) { return _mm512_castsi512_ps(a); }
INLINE void store_shorts(int16_t *p, Sums a) { _mm256_storeu_si256((__m256i *)p, _mm512_cvtsepi32_epi16(a)); }
INLINE void store_bytes(uint8_t *p, Sums a) { _mm_storeu_si128((__m128i *)p, _mm512_cvtepi32_epi8(a)); }
INLINE Shorts load_widened(const int8_t *p) { return V(cvtepi8_epi16)(_mm256_loadu_si256((const __m256i *)p)); }
INLINE Bytes repeated(__m128i a) { return _mm512_broadcast_i32x4(a); }
#else
#define TO_EIGHT(operation, a) (a)
INLINE __m256i to_eight_sums(Sums a) { return a; }
INLINE unsigned lanes_above(Floats a, Floats b) {
    return (unsigned)_mm256_movemask_ps(_mm256_cmp_ps(a, b, _CMP_GT_OQ));
}
INLINE Floats from_bits(Sums a) { return _mm256_castsi256_ps(a); }
INLINE __m128i as_shorts(Sums a) {
    return _mm_packs_epi32(_mm256_castsi256_si128(a), _mm256_extracti128_si256(a, 1));
}
INLINE void store_shorts(int16_t *p, Sums a) { _mm_storeu_si128((__m128i *)p, as_shorts(a)); }
INLINE void store_bytes(uint8_t *p, Sums a) {
    _mm_storel_epi64((__m128i *)p, _mm_packus_epi16(as_shorts(a), as_shorts(a)));
}
INLINE Shorts load_widened(const int8_t *p) { return V(cvtepi8_epi16)(_mm_loadu_si128((const __m128i *)p)); }
INLINE Bytes repeated(__m128i a) { return _mm256_broadcastsi128_si256(a); }
#endif

INLINE Floats load(const float *p) { return V(loadu_ps)(p); }
INLINE void store(float *p, Floats a) { V(storeu_ps)(p, a); }
INLINE Floats splat(float value) { return V(set1_ps)(value); }
INLINE Floats add(Floats a, Floats b) { return V(add_ps)(a, b); }
INLINE Floats subtract(Floats a, Floats b) { return V(sub_ps)(a, b); }
INLINE Floats multiply(Floats a, Floats b) { return V(mul_ps)(a, b); }
INLINE Floats divide(Floats a, Floats b) { return V(div_ps)(a, b); }
INLINE Floats maximum(Floats a, Floats b) { return V(max_ps)(a, b); }
INLINE Floats minimum(Floats a, Floats b) { return V(min_ps)(a, b); }
INLINE Floats multiply_add(Floats a, Floats b, Floats c) { return V(fmadd_ps)(a, b, c); }

#define ACROSS_LANES(name, operation)                                                          \
    INLINE float name(Floats a) {                                                              \
        __m256 eight = TO_EIGHT(operation, a);                                                 \
        __m128 four = _mm_##operation(_mm256_castps256_ps128(eight), _mm256_extractf128_ps(eight, 1)); \
        __m128 two = _mm_##operation(four, _mm_movehl_ps(four, four));                         \
        return _mm_cvtss_f32(_mm_##operation(two, _mm_movehdup_ps(two)));                      \
    }
ACROSS_LANES(total, add_ps)
ACROSS_LANES(largest, max_ps)
INLINE void store_totals(float *p, Floats a, Floats b, Floats c, Floats d, float scale) {
    __m256 ab = _mm256_hadd_ps(TO_EIGHT(add_ps, a), TO_EIGHT(add_ps, b));
    __m256 all = _mm256_hadd_ps(ab, _mm256_hadd_ps(TO_EIGHT(add_ps, c), TO_EIGHT(add_ps, d)));
    __m128 four = _mm_add_ps(_mm256_castps256_ps128(all), _mm256_extractf128_ps(all, 1));
    _mm_storeu_ps(p, _mm_mul_ps(four, _mm_set1_ps(scale)));
}

INLINE Sums no_sums(void) { return WHOLE(setzero)(); }
INLINE Sums rounded(Floats a) { return V(cvtps_epi32)(a); }
INLINE Floats as_floats(Sums a) { return V(cvtepi32_ps)(a); }
INLINE Floats two_to_the(Sums n) { return from_bits(V(slli_epi32)(V(add_epi32)(n, V(set1_epi32)(127)), 23)); }
INLINE int32_t total_of_sums(Sums a) {
    __m256i eight = to_eight_sums(a);
    __m128i four = _mm_add_epi32(_mm256_castsi256_si128(eight), _mm256_extracti128_si256(eight, 1));
    __m128i two = _mm_add_epi32(four, _mm_unpackhi_epi64(four, four));
    return _mm_cvtsi128_si32(_mm_add_epi32(two, _mm_srli_epi64(two, 32)));
}

INLINE Bytes load_bytes(const void *p) { return WHOLE(loadu)((const Bytes *)p); }
INLINE Bytes load_inputs(const uint8_t *p) {
    int32_t four;
    memcpy(&four, p, sizeof four);
    return V(set1_epi32)(four);
}
INLINE Sums add_products(Sums sums, Bytes a, Bytes a_inputs, Bytes b, Bytes b_inputs) {
#ifdef DOT_PRODUCT
    DOT_IN_PLACE(sums, a_inputs, a);
    DOT_IN_PLACE(sums, b_inputs, b);
#else
    Shorts fours = V(add_epi16)(V(maddubs_epi16)(a_inputs, a), V(maddubs_epi16)(b_inputs, b));
    ADD_IN_PLACE("vpaddd", add_epi32, sums, V(madd_epi16)(fours, V(set1_epi16)(1)));
#endif
    return sums;
}

INLINE Shorts load_shorts(const int16_t *p) { return load_bytes(p); }
INLINE Sums add_wide_products(Sums sums, Shorts a, Shorts b) {
    ADD_IN_PLACE("vpaddd", add_epi32, sums, V(madd_epi16)(a, b));
    return sums;
}

INLINE Bytes low_nibbles(Bytes a) { return WHOLE(and)(a, V(set1_epi8)(15)); }
INLINE Bytes high_nibbles(Bytes a) { return low_nibbles(V(srli_epi16)(a, 4)); }
INLINE Bytes add_bytes(Bytes a, Bytes b) { return V(add_epi8)(a, b); }
INLINE Bytes look_up(const uint8_t table[16], Bytes nibbles) {
    return V(shuffle_epi8)(repeated(_mm_loadu_si128((const __m128i *)table)), nibbles);
}

/* Pairs of bytes are added as they are, and the odd bytes' share is taken out at the end. */
typedef struct { Shorts pairs, odd; } Tallies;
INLINE Tallies no_tallies(void) { return (Tallies){no_sums(), no_sums()}; }
INLINE Tallies tally(Tallies tallies, Bytes a) {
    ADD_IN_PLACE("vpaddw", add_epi16, tallies.pairs, a);
    ADD_IN_PLACE("vpaddw", add_epi16, tallies.odd, V(srli_epi16)(a, 8));
    return tallies;
}
INLINE Sums tallied(Tallies tallies, const int place) {
    Shorts two = place % 2 ? tallies.odd : V(sub_epi16)(tallies.pairs, V(slli_epi16)(tallies.odd, 8));
    return place / 2 ? V(srli_epi32)(two, 16) : WHOLE(and)(two, V(set1_epi32)(0xFFFF));
}
