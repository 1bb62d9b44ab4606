#include "../kernel.h"

#if defined(FOR_X86)
#define PATH avx512_vnni_path
#define PATH_NAME "AVX-512 VNNI"
#define TARGET "avx2,fma,avx512f,avx512bw,avx512vnni"
#define BITS 512
#define DOT_PRODUCT _mm512_dpbusd_epi32
#define DOT_INSTRUCTION "vpdpbusd"
#include "../simd/x86.h"

#include "../operations/all.h"
#endif
