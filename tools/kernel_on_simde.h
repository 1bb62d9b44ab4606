/* Included first by `check_kernel.sh simde`, so that every x86 path runs on a processor with AVX2. */
#define TULKKI_EMULATED
#define SIMDE_ENABLE_NATIVE_ALIASES
#include <simde/x86/avx512.h>

#define _mm256_dpbusd_avx_epi32 simde_mm256_dpbusd_epi32

/* Version 0.7 gives this one the wrong arguments, and lacks the three below. */
#undef _mm512_madd_epi16
#define _mm512_madd_epi16 simde_mm512_madd_epi16

#define LANE_BY_LANE(name, Result, to, From, from, value)  \
    static inline Result name(From vector) {               \
        union { From all; from at[16]; } a = {vector};     \
        union { Result all; to at[16]; } result;           \
        for (int i = 0; i < 16; i++) result.at[i] = value; \
        return result.all;                                 \
    }
LANE_BY_LANE(low_bytes, simde__m128i, int8_t, simde__m512i, int32_t, (int8_t)a.at[i])
LANE_BY_LANE(to_floats, simde__m512, float, simde__m512i, int32_t, (float)a.at[i])
LANE_BY_LANE(to_integers, simde__m512i, int32_t, simde__m512, float, _mm_cvtss_si32(_mm_set_ss(a.at[i])))
#define _mm512_cvtepi32_epi8 low_bytes
#define _mm512_cvtepi32_ps to_floats
#define _mm512_cvtps_epi32 to_integers
