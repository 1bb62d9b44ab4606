#include "../kernel.h"

#if defined(FOR_X86) && defined(COMPILES_AVX_VNNI)
#define PATH avx_vnni_path
#define PATH_NAME "AVX-VNNI"
#define TARGET "avx2,fma,avxvnni"
#define BITS 256
#define DOT_PRODUCT _mm256_dpbusd_avx_epi32
#define DOT_INSTRUCTION "%{vex%} vpdpbusd"
#include "../simd/x86.h"

#include "../operations/all.h"
#endif
