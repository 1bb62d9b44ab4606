/* As clang-cl, immintrin.h leaves out what the command line has not enabled. The order matters. */
#include <immintrin.h>

#include <smmintrin.h>
#include <avxintrin.h>
#include <avx2intrin.h>
#include <fmaintrin.h>
#include <avx512fintrin.h>
#include <avx512bwintrin.h>
#include <avx512vnniintrin.h>
#ifdef COMPILES_AVX_VNNI
#include <avxvnniintrin.h>
#endif
