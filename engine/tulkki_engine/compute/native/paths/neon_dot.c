#include "../kernel.h"

#if defined(FOR_ARM)
#define PATH neon_dot_path
#define PATH_NAME "NEON dot"
#define DOT_PRODUCT
#if defined(__clang__) && !defined(__ARM_FEATURE_DOTPROD)
#define TARGET "dotprod"
#define ALLOW_DOT_PRODUCT ""
#else
#define ALLOW_DOT_PRODUCT ".arch armv8.2-a+dotprod\n"
#endif
#include "../simd/neon.h"

#include "../operations/all.h"
#endif
