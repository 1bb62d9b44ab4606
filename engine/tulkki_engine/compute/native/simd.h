/* Eight lanes of float or int32, in AVX2 or NEON. The operations are written once, over these. */
#ifndef TULKKI_SIMD_H
#define TULKKI_SIMD_H

#include <stddef.h>
#include <stdint.h>
#include <string.h>

enum { LANES = 8 };

/* Only functions marked VECTORISED use AVX2, so the module loads on any x86-64 processor. */
#if defined(__x86_64__) && (defined(__GNUC__) || defined(__clang__))
#define VECTORISED __attribute__((target("avx2,fma")))
#else
#define VECTORISED
#endif

#if defined(__GNUC__) || defined(__clang__)
#define INLINE static inline __attribute__((always_inline)) VECTORISED
#define PREFETCH(address) __builtin_prefetch((const void *)(address))
#else
#define INLINE static __forceinline
#include <intrin.h>
#ifdef _M_X64
#define PREFETCH(address) _mm_prefetch((const char *)(address), _MM_HINT_T0)
#else
#define PREFETCH(address) __prefetch((const void *)(address))
#endif
#endif

#if defined(__x86_64__) || defined(_M_X64)
#include <immintrin.h>
#if defined(__clang__) && defined(_MSC_VER)
/* As clang-cl, immintrin.h leaves out what the command line has not enabled. The order matters. */
#include <smmintrin.h>
#include <avxintrin.h>
#include <avx2intrin.h>
#include <fmaintrin.h>
#endif

typedef __m256 Floats;
typedef __m256i Sums;  /* int32 */
typedef __m256i Pairs; /* two int16 per lane */

INLINE Floats load(const float *p) { return _mm256_loadu_ps(p); }
INLINE void store(float *p, Floats a) { _mm256_storeu_ps(p, a); }
INLINE Floats splat(float value) { return _mm256_set1_ps(value); }
INLINE Floats add(Floats a, Floats b) { return _mm256_add_ps(a, b); }
INLINE Floats subtract(Floats a, Floats b) { return _mm256_sub_ps(a, b); }
INLINE Floats multiply(Floats a, Floats b) { return _mm256_mul_ps(a, b); }
INLINE Floats divide(Floats a, Floats b) { return _mm256_div_ps(a, b); }
INLINE Floats maximum(Floats a, Floats b) { return _mm256_max_ps(a, b); }
INLINE Floats minimum(Floats a, Floats b) { return _mm256_min_ps(a, b); }
INLINE Floats multiply_add(Floats a, Floats b, Floats c) { return _mm256_fmadd_ps(a, b, c); }
INLINE int any_above(Floats a, Floats b) {
    return _mm256_movemask_ps(_mm256_cmp_ps(a, b, _CMP_GT_OQ));
}
INLINE float total(Floats a) {
    __m128 half = _mm_add_ps(_mm256_castps256_ps128(a), _mm256_extractf128_ps(a, 1));
    half = _mm_add_ps(half, _mm_movehl_ps(half, half));
    return _mm_cvtss_f32(_mm_add_ss(half, _mm_movehdup_ps(half)));
}
INLINE Sums rounded(Floats a) { return _mm256_cvtps_epi32(a); }
INLINE Floats as_floats(Sums a) { return _mm256_cvtepi32_ps(a); }
INLINE Floats two_to_the(Sums n) {
    return _mm256_castsi256_ps(_mm256_slli_epi32(_mm256_add_epi32(n, _mm256_set1_epi32(127)), 23));
}
INLINE void store_int16(int16_t *p, Sums a) {
    __m128i packed = _mm_packs_epi32(_mm256_castsi256_si128(a), _mm256_extracti128_si256(a, 1));
    _mm_storeu_si128((__m128i *)p, packed);
}
INLINE Sums no_sums(void) { return _mm256_setzero_si256(); }
INLINE Pairs load_weights(const int8_t *p) {
    return _mm256_cvtepi8_epi16(_mm_loadu_si128((const __m128i *)p));
}
/* Each lane gains its two weights times inputs[0] and inputs[1]. Nothing can saturate. */
INLINE Sums accumulate(Sums sums, Pairs weights, const int16_t *inputs) {
    int32_t both;
    memcpy(&both, inputs, sizeof both);
    Sums products = _mm256_madd_epi16(weights, _mm256_set1_epi32(both));
#ifdef __GNUC__
    /* Given the intrinsic, GCC multiplies everything first and spills the sums: 40% slower. */
    __asm__ volatile("vpaddd %1, %0, %0" : "+x"(sums) : "x"(products));
    return sums;
#else
    return _mm256_add_epi32(sums, products);
#endif
}

#elif defined(__aarch64__) || defined(_M_ARM64)
#include <arm_neon.h>

typedef struct { float32x4_t low, high; } Floats;
typedef struct { int32x4_t low, high; } Sums;
typedef struct { int16x8_t first, second; } Pairs;

#define EACH_HALF(name, operation)                                        \
    INLINE Floats name(Floats a, Floats b) {                              \
        return (Floats){operation(a.low, b.low), operation(a.high, b.high)}; \
    }
EACH_HALF(add, vaddq_f32)
EACH_HALF(subtract, vsubq_f32)
EACH_HALF(multiply, vmulq_f32)
EACH_HALF(divide, vdivq_f32)
EACH_HALF(maximum, vmaxnmq_f32)
EACH_HALF(minimum, vminnmq_f32)

INLINE Floats load(const float *p) { return (Floats){vld1q_f32(p), vld1q_f32(p + 4)}; }
INLINE void store(float *p, Floats a) { vst1q_f32(p, a.low), vst1q_f32(p + 4, a.high); }
INLINE Floats splat(float value) { return (Floats){vdupq_n_f32(value), vdupq_n_f32(value)}; }
INLINE Floats multiply_add(Floats a, Floats b, Floats c) {
    return (Floats){vfmaq_f32(c.low, a.low, b.low), vfmaq_f32(c.high, a.high, b.high)};
}
INLINE int any_above(Floats a, Floats b) {
    return vmaxvq_u32(vorrq_u32(vcgtq_f32(a.low, b.low), vcgtq_f32(a.high, b.high))) != 0;
}
INLINE float total(Floats a) { return vaddvq_f32(vaddq_f32(a.low, a.high)); }
INLINE Sums rounded(Floats a) { return (Sums){vcvtnq_s32_f32(a.low), vcvtnq_s32_f32(a.high)}; }
INLINE Floats as_floats(Sums a) { return (Floats){vcvtq_f32_s32(a.low), vcvtq_f32_s32(a.high)}; }
INLINE float32x4_t as_exponent(int32x4_t n) {
    return vreinterpretq_f32_s32(vshlq_n_s32(vaddq_s32(n, vdupq_n_s32(127)), 23));
}
INLINE Floats two_to_the(Sums n) { return (Floats){as_exponent(n.low), as_exponent(n.high)}; }
INLINE void store_int16(int16_t *p, Sums a) {
    vst1q_s16(p, vcombine_s16(vqmovn_s32(a.low), vqmovn_s32(a.high)));
}
INLINE Sums no_sums(void) { return (Sums){vdupq_n_s32(0), vdupq_n_s32(0)}; }
INLINE Pairs load_weights(const int8_t *p) {
    int8x8x2_t both = vld2_s8(p);
    return (Pairs){vmovl_s8(both.val[0]), vmovl_s8(both.val[1])};
}
INLINE Sums accumulate(Sums sums, Pairs weights, const int16_t *inputs) {
    uint32_t packed;
    memcpy(&packed, inputs, sizeof packed);
    int16x4_t both = vreinterpret_s16_u32(vdup_n_u32(packed));
    sums.low = vmlal_lane_s16(sums.low, vget_low_s16(weights.first), both, 0);
    sums.high = vmlal_high_lane_s16(sums.high, weights.first, both, 0);
    sums.low = vmlal_lane_s16(sums.low, vget_low_s16(weights.second), both, 1);
    sums.high = vmlal_high_lane_s16(sums.high, weights.second, both, 1);
    return sums;
}

#else
#error "The kernel needs x86-64 or 64-bit ARM. Tulkki runs in NumPy without it."
#endif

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

INLINE float largest(Floats a) {
    float lanes[LANES];
    store(lanes, a);
    for (int i = 1; i < LANES; i++) lanes[0] = lanes[i] > lanes[0] ? lanes[i] : lanes[0];
    return lanes[0];
}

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

#endif
