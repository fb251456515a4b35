/* The scanners for AVX2 and AVX-512. */
#include "read/csv/scan_loop.h"

#if CM_HAVE_X86_KERNELS
#include <immintrin.h>

/* A carry-less product with all ones. */
CM_TARGET_AVX2 CM_INLINE uint64_t running_parity(uint64_t bits)
{
    __m128i product = _mm_clmulepi64_si128(_mm_cvtsi64_si128((int64_t)bits), _mm_set1_epi8(-1), 0);
    return (uint64_t)_mm_cvtsi128_si64(product);
}

CM_TARGET_AVX2 CM_INLINE uint64_t top_bits(__m256i front, __m256i back)
{
    return (uint32_t)_mm256_movemask_epi8(front) | (uint64_t)(uint32_t)_mm256_movemask_epi8(back) << 32;
}

CM_TARGET_AVX2 CM_INLINE uint64_t equal(__m256i front, __m256i back, char byte)
{
    __m256i wanted = _mm256_set1_epi8(byte);
    return top_bits(_mm256_cmpeq_epi8(front, wanted), _mm256_cmpeq_epi8(back, wanted));
}

CM_TARGET_AVX2 CM_INLINE cm_scan_block classify_avx2(const char *bytes, char delimiter)
{
    __m256i front = _mm256_loadu_si256((const void *)bytes), back = _mm256_loadu_si256((const void *)(bytes + 32));
    __m256i blank = _mm256_set1_epi8(' ');
    return (cm_scan_block){.delimiters = equal(front, back, delimiter),
                           .feeds = equal(front, back, '\n'),
                           .returns = equal(front, back, '\r'),
                           .quotes = equal(front, back, '"'),
                           .low = equal(_mm256_max_epu8(front, blank), _mm256_max_epu8(back, blank), ' '),
                           .high = (uint32_t)_mm256_movemask_epi8(_mm256_or_si256(front, back))};
}

CM_TARGET_AVX2 void cm_scan_avx2(cm_scan *scan, cm_text text, size_t line_ends)
{
    cm_scan_loop((cm_scan_primitives){classify_avx2, running_parity, cm_scan_list_bits}, scan, text, line_ends);
}

CM_TARGET_AVX512 CM_INLINE cm_scan_block classify_avx512(const char *bytes, char delimiter)
{
    __m512i all = _mm512_loadu_si512(bytes);
    return (cm_scan_block){.delimiters = _mm512_cmpeq_epi8_mask(all, _mm512_set1_epi8(delimiter)),
                           .feeds = _mm512_cmpeq_epi8_mask(all, _mm512_set1_epi8('\n')),
                           .returns = _mm512_cmpeq_epi8_mask(all, _mm512_set1_epi8('\r')),
                           .quotes = _mm512_cmpeq_epi8_mask(all, _mm512_set1_epi8('"')),
                           .low = _mm512_cmple_epu8_mask(all, _mm512_set1_epi8(' ')),
                           .high = _mm512_movepi8_mask(all)};
}

CM_TARGET_AVX512 CM_INLINE void list_bits_avx512(uint64_t bits, uint32_t base, uint32_t *out)
{
    const __m512i counting = _mm512_set_epi64(0x3f3e3d3c3b3a3938, 0x3736353433323130, 0x2f2e2d2c2b2a2928,
                                              0x2726252423222120, 0x1f1e1d1c1b1a1918, 0x1716151413121110,
                                              0x0f0e0d0c0b0a0908, 0x0706050403020100);
    __m512i places = _mm512_maskz_compress_epi8(bits, counting), bases = _mm512_set1_epi32((int)base);
    int left = __builtin_popcountll(bits);
    do {
        _mm512_storeu_si512(out, _mm512_add_epi32(bases, _mm512_cvtepu8_epi32(_mm512_castsi512_si128(places))));
        places = _mm512_alignr_epi32(places, places, 4);
        out += 16;
    } while (CM_UNLIKELY((left -= 16) > 0));
}

CM_TARGET_AVX512 void cm_scan_avx512(cm_scan *scan, cm_text text, size_t line_ends)
{
    cm_scan_loop((cm_scan_primitives){classify_avx512, running_parity, list_bits_avx512}, scan, text, line_ends);
}
#endif
