/* What compilers spell differently. */
#include <stddef.h>
#include <stdint.h>
#include <string.h>

/* Only functions marked VECTORISED use the path's instructions, so the module loads anywhere. */
#if defined(TARGET) && !defined(TULKKI_EMULATED) && (defined(__GNUC__) || defined(__clang__))
#define VECTORISED __attribute__((target(TARGET)))
#else
#define VECTORISED
#endif

#if defined(__GNUC__) || defined(__clang__)
#define INLINE static inline __attribute__((always_inline, unused)) VECTORISED
#define PREFETCH(address) __builtin_prefetch((const void *)(address), 0, 2)
#else
#define INLINE static __forceinline
#include <intrin.h>
#ifdef _M_X64
#define PREFETCH(address) _mm_prefetch((const char *)(address), _MM_HINT_T1)
#else
#define PREFETCH(address) __prefetch((const void *)(address))
#endif
#endif
