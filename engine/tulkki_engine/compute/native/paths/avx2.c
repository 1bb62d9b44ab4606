#include "../kernel.h"

#if defined(FOR_X86)
#define PATH avx2_path
#define PATH_NAME "AVX2"
#define TARGET "avx2,fma"
#define BITS 256
#include "../simd/x86.h"

#include "../operations/all.h"
#endif
