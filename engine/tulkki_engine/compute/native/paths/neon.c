#include "../kernel.h"

#if defined(FOR_ARM)
#define PATH neon_path
#define PATH_NAME "NEON"
#include "../simd/neon.h"

#include "../operations/all.h"
#endif
