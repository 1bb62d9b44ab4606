#define PATH scalar_path
#define PATH_NAME "scalar"
#include "../simd/scalar.h"

#include "../operations/all.h"
