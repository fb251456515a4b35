#include "time/kernel.h"

#if CM_HAVE_X86_KERNELS
#include <immintrin.h>

CM_TARGET_AVX2 static inline __m256i load(const void *from)
{
    return _mm256_loadu_si256(from);
}

/* A shuffle reaches only within its own lane, so each half of the window goes into both lanes. */
CM_TARGET_AVX2 static inline __m256i load_half(const void *from)
{
    return _mm256_broadcastsi128_si256(_mm_loadu_si128(from));
}

CM_TARGET_AVX2 static inline __m256i load_window(cm_time_window window)
{
    return _mm256_blend_epi32(load_half(window.lower), load_half(window.upper), 0xF0);
}

CM_TARGET_AVX2 static inline uint32_t find_digits(cm_time_window window)
{
    /* The addition moves the digits to the bottom of the signed range. */
    __m256i moved = _mm256_add_epi8(load_window(window), _mm256_set1_epi8(128 - '0'));
    return (uint32_t)_mm256_movemask_epi8(_mm256_cmpgt_epi8(_mm256_set1_epi8(INT8_MIN + 10), moved));
}

CM_TARGET_AVX2 static inline bool sum_digits(const cm_time_layout *layout, cm_time_window window,
                                             cm_time_sums *sums)
{
    __m256i above_lowest = _mm256_sub_epi8(load_window(window), load(layout->lowest));
    __m256i bad_bytes = _mm256_subs_epu8(above_lowest, load(layout->spread));
    __m256i picked = _mm256_or_si256(_mm256_shuffle_epi8(load_half(window.lower), load(layout->picks[0])),
                                     _mm256_shuffle_epi8(load_half(window.upper), load(layout->picks[1])));
    __m256i digits = _mm256_and_si256(picked, _mm256_set1_epi8(0x0F));
    __m256i pairs = _mm256_maddubs_epi16(digits, _mm256_set1_epi16(10 | 1 << 8));
    __m256i bad = _mm256_or_si256(bad_bytes, _mm256_subs_epu16(pairs, load(layout->limits)));
    __m256i halves = _mm256_madd_epi16(pairs, load(layout->weights));
    __m128i whole = _mm_add_epi32(_mm256_castsi256_si128(halves), _mm256_extracti128_si256(halves, 1));
    memcpy(sums, &whole, sizeof *sums);
    return _mm256_testz_si256(bad, bad);
}

CM_TARGET_AVX2 __attribute__((flatten)) size_t cm_time_kernel_avx2(const cm_time_tables *tables,
                                                                   cm_time_batch *batch, size_t first)
{
    return cm_kernel_run((cm_time_steps){find_digits, sum_digits}, tables, batch, first);
}
#endif
