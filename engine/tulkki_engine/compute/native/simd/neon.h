/* The vectors of scalar.h in NEON, with the dot product instruction if DOT_PRODUCT is defined. */
#include <arm_neon.h>

#include "compiler.h"

enum { LANES = 4, TILE = 8, LOWEST_INPUT = -128 };

typedef float32x4_t Floats;
typedef int32x4_t Sums;
typedef int16x8_t Shorts;
typedef uint8x16_t Bytes;

INLINE Floats load(const float *p) { return vld1q_f32(p); }
INLINE void store(float *p, Floats a) { vst1q_f32(p, a); }
INLINE Floats splat(float value) { return vdupq_n_f32(value); }
INLINE Floats add(Floats a, Floats b) { return vaddq_f32(a, b); }
INLINE Floats subtract(Floats a, Floats b) { return vsubq_f32(a, b); }
INLINE Floats multiply(Floats a, Floats b) { return vmulq_f32(a, b); }
INLINE Floats divide(Floats a, Floats b) { return vdivq_f32(a, b); }
INLINE Floats maximum(Floats a, Floats b) { return vmaxnmq_f32(a, b); }
INLINE Floats minimum(Floats a, Floats b) { return vminnmq_f32(a, b); }
INLINE Floats multiply_add(Floats a, Floats b, Floats c) { return vfmaq_f32(c, a, b); }
INLINE unsigned lanes_above(Floats a, Floats b) {
    static const uint32_t bits[LANES] = {1, 2, 4, 8};
    return vaddvq_u32(vandq_u32(vcgtq_f32(a, b), vld1q_u32(bits)));
}
INLINE float total(Floats a) { return vaddvq_f32(a); }
INLINE float largest(Floats a) { return vmaxnmvq_f32(a); }
INLINE void store_totals(float *p, Floats a, Floats b, Floats c, Floats d, float scale) {
    store(p, multiply(vpaddq_f32(vpaddq_f32(a, b), vpaddq_f32(c, d)), splat(scale)));
}

INLINE Sums no_sums(void) { return vdupq_n_s32(0); }
INLINE Sums rounded(Floats a) { return vcvtnq_s32_f32(a); }
INLINE Floats as_floats(Sums a) { return vcvtq_f32_s32(a); }
INLINE Floats two_to_the(Sums n) {
    return vreinterpretq_f32_s32(vshlq_n_s32(vaddq_s32(n, vdupq_n_s32(127)), 23));
}
INLINE int32_t total_of_sums(Sums a) { return vaddvq_s32(a); }
INLINE void store_shorts(int16_t *p, Sums a) { vst1_s16(p, vmovn_s32(a)); }
INLINE void store_bytes(uint8_t *p, Sums a) {
    int8x8_t bytes = vmovn_s16(vcombine_s16(vmovn_s32(a), vmovn_s32(a)));
    int32_t four = vget_lane_s32(vreinterpret_s32_s8(bytes), 0);
    memcpy(p, &four, sizeof four);
}

INLINE Bytes load_bytes(const void *p) { return vld1q_u8((const uint8_t *)p); }
INLINE Bytes load_inputs(const uint8_t *p) {
    uint32_t four;
    memcpy(&four, p, sizeof four);
    return vreinterpretq_u8_u32(vdupq_n_u32(four));
}

#ifdef DOT_PRODUCT
INLINE Sums dot(Sums sums, Bytes a, Bytes b) {
#if defined(__ARM_FEATURE_DOTPROD) || !(defined(__GNUC__) || defined(__clang__))
    return vdotq_s32(sums, vreinterpretq_s8_u8(a), vreinterpretq_s8_u8(b));
#else
    /* Before version 16, clang has the intrinsic only if the whole build may use it. */
    __asm__(ALLOW_DOT_PRODUCT "sdot %0.4s, %1.16b, %2.16b" : "+w"(sums) : "w"(a), "w"(b));
    return sums;
#endif
}
INLINE Sums add_products(Sums sums, Bytes a, Bytes a_inputs, Bytes b, Bytes b_inputs) {
    return dot(dot(sums, a, a_inputs), b, b_inputs);
}
#else
INLINE Sums add_products(Sums sums, Bytes a, Bytes a_inputs, Bytes b, Bytes b_inputs) {
    int8x16_t v = vreinterpretq_s8_u8(a), x = vreinterpretq_s8_u8(a_inputs);
    int8x16_t w = vreinterpretq_s8_u8(b), y = vreinterpretq_s8_u8(b_inputs);
    Shorts low = vmlal_s8(vmull_s8(vget_low_s8(v), vget_low_s8(x)), vget_low_s8(w), vget_low_s8(y));
    Shorts high = vmlal_high_s8(vmull_high_s8(v, x), w, y);
    return vpadalq_s16(sums, vpaddq_s16(low, high));
}
#endif

INLINE Shorts load_shorts(const int16_t *p) { return vld1q_s16(p); }
INLINE Shorts load_widened(const int8_t *p) { return vmovl_s8(vld1_s8(p)); }
INLINE Sums add_wide_products(Sums sums, Shorts a, Shorts b) {
    return vmlal_high_s16(vmlal_s16(sums, vget_low_s16(a), vget_low_s16(b)), a, b);
}

INLINE Bytes low_nibbles(Bytes a) { return vandq_u8(a, vdupq_n_u8(15)); }
INLINE Bytes high_nibbles(Bytes a) { return vshrq_n_u8(a, 4); }
INLINE Bytes add_bytes(Bytes a, Bytes b) { return vaddq_u8(a, b); }
INLINE Bytes look_up(const uint8_t table[16], Bytes nibbles) { return vqtbl1q_u8(vld1q_u8(table), nibbles); }

/* Pairs of bytes are added as they are, and the odd bytes' share is taken out at the end. */
typedef struct { uint16x8_t pairs, odd; } Tallies;
INLINE Tallies no_tallies(void) { return (Tallies){vdupq_n_u16(0), vdupq_n_u16(0)}; }
INLINE Tallies tally(Tallies tallies, Bytes a) {
    uint16x8_t pairs = vreinterpretq_u16_u8(a);
    return (Tallies){vaddq_u16(tallies.pairs, pairs), vsraq_n_u16(tallies.odd, pairs, 8)};
}
INLINE Sums tallied(Tallies tallies, const int place) {
    uint16x8_t even = vsubq_u16(tallies.pairs, vshlq_n_u16(tallies.odd, 8));
    uint32x4_t two = vreinterpretq_u32_u16(place % 2 ? tallies.odd : even);
    return vreinterpretq_s32_u32(place / 2 ? vshrq_n_u32(two, 16) : vandq_u32(two, vdupq_n_u32(0xFFFF)));
}
