#include "../kernel.h"

#if defined(FOR_X86)
#define PATH avx512_path
#define PATH_NAME "AVX-512BW"
#define TARGET "avx2,fma,avx512f,avx512bw"
#define BITS 512
#include "../simd/x86.h"

#include "../operations/all.h"
#endif
