#include "../kernel.h"

#if defined(FOR_ARM)
#define PATH neon_dot_path
#define PATH_NAME "NEON dot"
#define DOT_PRODUCT
#include "../simd/neon.h"

#include "../operations/all.h"
#endif
