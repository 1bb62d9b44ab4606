/* Which instruction sets this processor and its operating system offer. */
#include "kernel.h"

#ifdef FOR_X86
typedef struct {
    int avx2, avx_vnni, avx512, avx512_vnni;
} Features;

#ifdef TULKKI_EMULATED
static Features features(void) { return (Features){1, 1, 1, 1}; }
#else
typedef struct {
    unsigned a, b, c, d;
} Answer;

#if defined(__GNUC__) || defined(__clang__)
static Answer ask(unsigned leaf, unsigned part) {
    Answer r;
    __asm__("cpuid" : "=a"(r.a), "=b"(r.b), "=c"(r.c), "=d"(r.d) : "a"(leaf), "c"(part));
    return r;
}
static unsigned saved_registers(void) {
    unsigned low, high;
    __asm__ volatile("xgetbv" : "=a"(low), "=d"(high) : "c"(0));
    return low;
}
#else
#include <intrin.h>
static Answer ask(unsigned leaf, unsigned part) {
    int r[4];
    __cpuidex(r, (int)leaf, (int)part);
    return (Answer){(unsigned)r[0], (unsigned)r[1], (unsigned)r[2], (unsigned)r[3]};
}
static unsigned saved_registers(void) { return (unsigned)_xgetbv(0); }
#endif

static int has(unsigned bits, unsigned wanted) { return (bits & wanted) == wanted; }

static Features features(void) {
    enum { FMA = 1 << 12, SAVES_STATE = 1 << 27, YMM = 0x06, ZMM = 0xE6 };
    enum { AVX2 = 1 << 5, AVX512F = 1 << 16, AVX512BW = 1 << 30, AVX512_VNNI = 1 << 11, AVX_VNNI = 1 << 4 };
    Features found = {0, 0, 0, 0};
    if (ask(0, 0).a < 7 || !has(ask(1, 0).c, FMA | SAVES_STATE)) return found;
    Answer extended = ask(7, 0);
    found.avx2 = has(saved_registers(), YMM) && has(extended.b, AVX2);
    found.avx_vnni = found.avx2 && extended.a >= 1 && has(ask(7, 1).a, AVX_VNNI);
    found.avx512 = found.avx2 && has(saved_registers(), ZMM) && has(extended.b, AVX512F | AVX512BW);
    found.avx512_vnni = found.avx512 && has(extended.c, AVX512_VNNI);
    return found;
}
#endif

int find_paths(const Path *paths[MOST_PATHS]) {
    Features found = features();
    int count = 0;
    if (found.avx512_vnni) paths[count++] = &avx512_vnni_path;
    if (found.avx512) paths[count++] = &avx512_path;
#ifdef COMPILES_AVX_VNNI
    if (found.avx_vnni) paths[count++] = &avx_vnni_path;
#endif
    if (found.avx2) paths[count++] = &avx2_path;
    paths[count++] = &scalar_path;
    return count;
}

#else
#if defined(__APPLE__)
static int has_dot_product(void) { return 1; }
#elif defined(_WIN32)
#include <windows.h>
static int has_dot_product(void) { return IsProcessorFeaturePresent(43); /* PF_ARM_V82_DP_... */ }
#elif defined(__linux__)
#include <sys/auxv.h>
static int has_dot_product(void) { return getauxval(AT_HWCAP) >> 20 & 1; /* HWCAP_ASIMDDP */ }
#else
static int has_dot_product(void) { return 0; }
#endif

int find_paths(const Path *paths[MOST_PATHS]) {
    int count = 0;
    if (has_dot_product()) paths[count++] = &neon_dot_path;
    paths[count++] = &neon_path;
    paths[count++] = &scalar_path;
    return count;
}
#endif
